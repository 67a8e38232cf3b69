// What the IR means, as one suite that runs on the interpreter, on the JIT at each vector width, and on
// Vulkan under its validation layer. ir_compute is the oracle for arithmetic, and is itself held to answers
// written out by hand.

#include "ir/interpreter.h"
#include "plan/lower.h"
#include "support/fuzz.h"
#include "support/interpreter_device.h"
#include "support/random_kernel.h"
#include "support/rig.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// ---- The cases that GLSL leaves undefined ----

typedef struct Answer {
    IrOp op;
    IrWord a, b, result;
} Answer;

static const Answer ANSWERS[] = {
    {IR_MIN, {NAN}, {2}, {2}},
    {IR_MIN, {2}, {NAN}, {2}},
    {IR_MAX, {NAN}, {-2}, {-2}},
    {IR_MAX, {-2}, {NAN}, {-2}},
    {IR_DIV, {-1}, {0}, {-INFINITY}},
    {IR_DIV, {0}, {0}, {NAN}},
    {IR_SQRT, {-1}, {0}, {NAN}},
    {IR_ROUND, {2.5F}, {0}, {2}},
    {IR_ROUND, {-1.5F}, {0}, {-2}},
    {IR_ASIN, {2}, {0}, {NAN}},
    {IR_ATAN, {0}, {0}, {0}},
    {IR_ATAN, {-0.0F}, {-1}, {(float)M_PI}},
    {IR_LOG2, {0}, {0}, {-INFINITY}},
    {IR_POW, {-2}, {3}, {-8}},
    {IR_POW, {-2}, {2}, {4}},
    {IR_POW, {-2}, {0.5F}, {NAN}},
    {IR_POW, {0}, {0}, {1}},
    {IR_LESS_EQUAL, {NAN}, {NAN}, {.u = 0}},
    {IR_EQUAL, {-0.0F}, {0}, {.u = 1}},
    {IR_IADD, {.i = INT32_MAX}, {.i = 1}, {.i = INT32_MIN}},
    {IR_IDIV, {.i = -7}, {.i = 2}, {.i = -3}},
    {IR_IDIV, {.i = -7}, {.i = 0}, {.i = 0}},
    {IR_IDIV, {.i = INT32_MIN}, {.i = -1}, {.i = INT32_MIN}},
    {IR_UDIV, {.i = -1}, {.i = 0}, {.i = 0}},
    {IR_SHL, {.i = 1}, {.i = 33}, {.i = 2}},
    {IR_ISHR, {.i = -7}, {.i = 1}, {.i = -4}},
    {IR_USHR, {.i = -1}, {.i = 31}, {.i = 1}},
    {IR_ULESS, {.i = 1}, {.i = -1}, {.u = 1}},
    {IR_FLOAT_TO_INT, {NAN}, {0}, {.i = 0}},
    {IR_FLOAT_TO_INT, {-1.5F}, {0}, {.i = -1}},
    {IR_FLOAT_TO_INT, {-INFINITY}, {0}, {.i = INT32_MIN}},
    {IR_FLOAT_TO_UINT, {-1}, {0}, {.u = 0}},
    {IR_FLOAT_TO_UINT, {INFINITY}, {0}, {.u = 4294967040U}},
    {IR_UINT_TO_FLOAT, {.i = -1}, {0}, {4294967296.0F}},
};

static void the_oracle_gives_the_written_answers(void **) {
    for (size_t i = 0; i < COUNT_OF(ANSWERS); i++) {
        const Answer *answer = &ANSWERS[i];
        IrWord result = ir_compute(answer->op, answer->a, answer->b, (IrWord){});
        bool both_nan = ir_ops[answer->op].signature[0] == 'f' && isnan(result.f) && isnan(answer->result.f);
        if (result.u != answer->result.u && !both_nan) fail_msg("answer %zu is %08x", i, result.u);
    }
}

// ---- Arithmetic ----

// Each op meets every pair of operands: the edges below, then random ones. The first few are also tried as
// constants, which the builder, the passes and the devices' compilers each treat in their own ways.
enum { OPERANDS = 40, CONSTANTS = 8, UNIFORM_RUNS = 6 };

static const float FLOAT_EDGES[] = {
    0,     1,    -1,    2,           0.5F,   NAN,   INFINITY, -0.0F, -INFINITY,  -2,    3,    -3, -0.5F, 1.5F,
    -1.5F, 2.5F, 1e-6F, 0.49999997F, 1e-18F, 1e18F, -1e18F,   3e9F,  8388609.0F, -3e9F, 5e9F, 100};
static const int32_t INT_EDGES[] = {0, 1, -1, 2, INT32_MIN, INT32_MAX, 32, -7, 7, 31, 33, -32, 16777217};

static IrType operand_type(IrOp op) {
    return op == IR_SELECT ? IR_FLOAT : ir_signature_type(ir_ops[op].signature[2]);
}

static void choose_operands(IrType type, IrWord operands[OPERANDS]) {
    uint32_t random = 1;
    for (size_t i = 0; i < OPERANDS; i++) {
        uint32_t bits = random_next(&random);
        float fraction = (float)(int32_t)bits * 0x1p-31F;
        if (type == IR_BOOL) operands[i].u = i & 1;
        if (type == IR_INT) operands[i].i = i < COUNT_OF(INT_EDGES) ? INT_EDGES[i] : (int32_t)bits >> i % 32;
        if (type == IR_FLOAT)
            operands[i].f = i < COUNT_OF(FLOAT_EDGES) ? FLOAT_EDGES[i] : fraction * (i & 1 ? 1.0F : 20.0F);
    }
}

// A select is tried as a < b ? a : b, so that every op has at most two operands.
static IrValue apply(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    if (op == IR_SELECT) return ir_select(builder, ir_binary(builder, IR_LESS, a, b), a, b);
    IrValue result = ir_binary(builder, op, a, ir_ops[op].signature[3] ? b : 0);
    if (ir_type(builder, result) != IR_BOOL) return result;
    return ir_select(builder, result, ir_int(builder, 1), ir_int(builder, 0));
}

static IrValue look_up(IrBuilder *builder, IrType type, uint32_t table, IrValue index) {
    if (type != IR_BOOL) return ir_table(builder, type, table, index);
    return ir_binary(builder, IR_IEQUAL, ir_table(builder, IR_INT, table, index), ir_int(builder, 1));
}

typedef enum Form { BOTH_VARY, CONSTANT_RIGHT, CONSTANT_LEFT, BOTH_UNIFORM, FORMS } Form;

// Pixel (x, y) has a channel for each form, of operands x and y or of the two uniforms.
static const IrFunction *arithmetic_kernel(Rig *rig, IrOp op, const IrWord *operands) {
    IrValue x, y;
    IrBuilder kernel = rig_begin_kernel(rig->module, &x, &y), *builder = &kernel;
    IrType type = operand_type(op);
    uint32_t table = ir_module_add_table(rig->module, operands, OPERANDS);
    IrValue a = look_up(builder, type, table, x), b = look_up(builder, type, table, y);
    IrValue varying = apply(builder, op, a, b);
    IrValue outputs[FORMS] = {varying, varying, varying,
                              apply(builder, op, ir_uniform(builder, type, 0), ir_uniform(builder, type, 1))};
    for (int i = 0; i < CONSTANTS && ir_ops[op].signature[3]; i++) {
        IrValue constant = ir_constant(builder, type, operands[i]), index = ir_int(builder, i);
        outputs[CONSTANT_RIGHT] = ir_select(builder, ir_binary(builder, IR_IEQUAL, y, index),
                                            apply(builder, op, a, constant), outputs[CONSTANT_RIGHT]);
        outputs[CONSTANT_LEFT] = ir_select(builder, ir_binary(builder, IR_IEQUAL, x, index),
                                           apply(builder, op, constant, b), outputs[CONSTANT_LEFT]);
    }
    return ir_finish(builder, ir_ops[op].name, outputs, FORMS);
}

// How far from the exact result a device may be. A GPU's own sine is the least accurate of its functions.
static double allowed_error(const Device *device, IrOp op, float a, float exact) {
    double size = fabsf(exact);
    switch (op) {
    case IR_DIV:
    case IR_SQRT: return 4e-7 * size;
    case IR_SIN:
    case IR_COS: return (device->kind == ISOMARCH_DEVICE_GPU ? 5e-4 : 1e-6) + 2e-7 * fabsf(a);
    case IR_ASIN:
    case IR_ACOS:
    case IR_ATAN: return 2e-6;
    case IR_LOG2: return 5e-7 * fmax(size, 1);
    case IR_EXP2:
    case IR_POW: return 1e-6 * size * fmax(fabs(log2(size)), 1) + FLT_MIN;
    default: return 0;
    }
}

// The IR gives no meaning to these, since a test for them would slow every use of the op.
static bool is_unspecified(IrOp op, float a, float b) {
    if (op == IR_SIN || op == IR_COS) return fabsf(a) > 1e5F;
    if (op == IR_POW) return isinf(a) || !isfinite(b) || (a == 0 && b < 0);
    return op == IR_ATAN && isinf(a) && isinf(b);
}

// As in GLSL compilers, a product with the constant zero is zero whatever the other factor is.
static bool is_absorbed(IrOp op, Form form, float a, float b) {
    if (form == CONSTANT_LEFT) return (op == IR_MUL || op == IR_DIV || op == IR_ATAN) && a == 0;
    return form == CONSTANT_RIGHT && (op == IR_MUL ? b == 0 : op == IR_DIV && isinf(b));
}

// Zeros of either sign are equal, as are all NaNs.
static bool conforms(const Device *device, IrOp op, Form form, IrWord a, IrWord b, IrWord result) {
    IrWord exact = op == IR_SELECT ? (a.f < b.f ? a : b) : ir_compute(op, a, b, (IrWord){});
    bool right = result.u == exact.u;
    if (!right && (op == IR_SELECT || ir_ops[op].signature[0] == 'f'))
        right = result.f == exact.f || (isnan(result.f) && isnan(exact.f)) || is_unspecified(op, a.f, b.f) ||
                (result.f == 0 && is_absorbed(op, form, a.f, b.f)) ||
                (isfinite(exact.f) &&
                 fabs((double)result.f - exact.f) <= allowed_error(device, op, a.f, exact.f));
    if (!right)
        print_error("%s(%.9g = %08x, %.9g = %08x) is %.9g = %08x, not %.9g = %08x\n", ir_ops[op].name, a.f,
                    a.u, b.f, b.u, result.f, result.u, exact.f, exact.u);
    return right;
}

static int count_wrong_results(Rig *rig, PlanLowering *lowering, IrOp op) {
    IrWord operands[OPERANDS], uniforms[2];
    choose_operands(operand_type(op), operands);
    DeviceDispatch dispatch = {
        rig_compile(rig, plan_lower_kernel(lowering, arithmetic_kernel(rig, op, operands))),
        rig_image(rig, OPERANDS, OPERANDS, FORMS, nullptr),
        {0}};
    const IrWord *pixels = nullptr;
    int wrong = 0;
    for (int run = 0; run < UNIFORM_RUNS; run++) {
        uniforms[0] = operands[(5 * run + 4) % OPERANDS], uniforms[1] = operands[(run + 2) % UNIFORM_RUNS];
        rig_run(rig, &(DeviceRun){&dispatch, 1, .uniforms = uniforms, .uniform_count = 2});
        pixels = rig_read(rig, dispatch.output, OPERANDS * OPERANDS * FORMS);
        wrong += !conforms(rig->device, op, BOTH_UNIFORM, uniforms[0], uniforms[1], pixels[BOTH_UNIFORM]);
    }
    int rows = ir_ops[op].signature[3] ? OPERANDS : 1;
    for (int i = 0; i < rows * OPERANDS; i++)
        for (Form form = BOTH_VARY; form < BOTH_UNIFORM; form++)
            wrong += !conforms(rig->device, op, form, operands[i % OPERANDS], operands[i / OPERANDS],
                               pixels[i * FORMS + form]);
    return wrong;
}

static void every_op_has_one_meaning(void **state) {
    Rig *rig = *state;
    PlanLowering lowering = {.module = rig->module, .target = rig->device->kind};
    int wrong = 0;
    for (IrOp op = IR_SELECT; op < IR_OP_COUNT; op++) wrong += count_wrong_results(rig, &lowering, op);
    assert_int_equal(wrong, 0);
}

// ---- Control flow, calls and memory ----

enum { WIDTH = 19, HEIGHT = 11, PIXELS = WIDTH * HEIGHT }; // no whole number of any device's tiles

typedef struct Outcome {
    const IrWord *pixels;
    IrSiteId fault;
} Outcome;

// `run` supplies the uniforms, and `source` is every image.
static Outcome run_kernel(Rig *rig, const IrFunction *kernel, DeviceRun run, DeviceImage *source) {
    DeviceDispatch dispatch = {.kernel = rig_compile(rig, kernel),
                               .output = rig_image(rig, WIDTH, HEIGHT, (int)kernel->output_count, nullptr)};
    for (int i = 0; i < IR_MAX_IMAGES; i++) dispatch.images[i] = source;
    run.dispatches = &dispatch, run.dispatch_count = 1;
    IrSiteId fault = rig_run(rig, &run).fault;
    return (Outcome){rig_read(rig, dispatch.output, PIXELS * kernel->output_count), fault};
}

static IrValue add(IrBuilder *builder, IrValue value, int32_t amount) {
    return ir_binary(builder, IR_IADD, value, ir_int(builder, amount));
}

// Each lane goes round x + 1 times, swapping one pair of carries and stepping Fibonacci's with another.
static void lanes_leave_a_loop_with_their_own_values(void **state) {
    Rig *rig = *state;
    IrValue x, y;
    IrBuilder kernel = rig_begin_kernel(rig->module, &x, &y), *builder = &kernel;
    IrValue zero = ir_int(builder, 0), one = ir_int(builder, 1), loop = ir_loop(builder);
    IrValue round = ir_carry(builder, zero), left = ir_carry(builder, x), right = ir_carry(builder, y);
    IrValue low = ir_carry(builder, zero), high = ir_carry(builder, one);
    IrValue sum = ir_binary(builder, IR_IADD, low, high), next = add(builder, round, 1);
    IrValue again = ir_binary(builder, IR_ILESS, round, x);
    ir_next(builder, round, next);
    ir_next(builder, left, right);
    ir_next(builder, right, left);
    ir_next(builder, low, high);
    ir_next(builder, high, sum);
    ir_end_loop(builder, loop, again);
    IrValue outputs[3];
    outputs[0] = ir_result(builder, loop, next);
    outputs[1] = ir_result(builder, loop, left);
    outputs[2] = ir_result(builder, loop, low);
    const IrWord *pixel =
        run_kernel(rig, ir_finish(builder, "loop", outputs, 3), (DeviceRun){}, nullptr).pixels;
    for (int i = 0; i < PIXELS; i++, pixel += 3) {
        int column = i % WIDTH;
        assert_int_equal(pixel[0].i, column + 1);
        assert_int_equal(pixel[1].i, column % 2 ? i / WIDTH : column);
        assert_int_equal(pixel[2].i, lround(pow((1 + sqrt(5)) / 2, column) / sqrt(5)));
    }
}

// Counts to `rounds`, or for ever if that is below 1, at `fuel` a round.
static uint32_t add_counter(Rig *rig, uint32_t fuel, IrSiteId site) {
    IrBuilder function = ir_begin(rig->module), *builder = &function;
    builder->site = site;
    IrValue rounds = ir_parameter(builder, IR_INT), zero = ir_int(builder, 0), loop = ir_loop(builder);
    IrValue round = ir_carry(builder, zero), next = add(builder, round, 1);
    IrValue unfinished = ir_unary(builder, IR_NOT, ir_binary(builder, IR_IEQUAL, next, rounds));
    IrValue again = ir_binary(builder, IR_AND, unfinished, ir_burn(builder, fuel));
    ir_next(builder, round, next);
    ir_end_loop(builder, loop, again);
    IrValue count = ir_result(builder, loop, next);
    return ir_module_add_callee(rig->module, ir_finish(builder, "counter", &count, 1));
}

// Columns past uniform 0 count to x twice; the others give -1. So column 0 is endless if it gets that far.
static const IrFunction *guarded_calls(Rig *rig, uint32_t counter) {
    IrValue x, y, first, second;
    IrBuilder kernel = rig_begin_kernel(rig->module, &x, &y), *builder = &kernel;
    IrValue skipped = ir_int(builder, -1);
    IrValue branch = ir_if(builder, ir_binary(builder, IR_ILESS, ir_uniform(builder, IR_INT, 0), x));
    ir_call(builder, counter, &x, &first);
    ir_call(builder, counter, &first, &second);
    ir_else(builder, branch);
    ir_end_if(builder, branch);
    IrValue result = ir_merge(builder, branch, second, skipped);
    return ir_finish(builder, "guarded", &result, 1);
}

static Outcome count_columns(Rig *rig, uint32_t fuel, IrSiteId site, int32_t last_skipped) {
    return run_kernel(rig, guarded_calls(rig, add_counter(rig, fuel, site)),
                      (DeviceRun){.uniforms = &(IrWord){.i = last_skipped}, .uniform_count = 1}, nullptr);
}

// The last column needs nearly all of a call's fuel. Lanes that are idle, or beyond the image, would need
// more.
static void each_call_has_its_own_fuel_and_idle_lanes_burn_none(void **state) {
    Rig *rig = *state;
    Outcome outcome = count_columns(rig, IR_FUEL / (WIDTH - 1), rig_new_site(rig->module), 0);
    assert_int_equal(outcome.fault, 0);
    for (int i = 0; i < PIXELS; i++) assert_int_equal(outcome.pixels[i].i, i % WIDTH ? i % WIDTH : -1);
}

static void running_out_of_fuel_is_a_fault_at_its_site(void **state) {
    Rig *rig = *state;
    IrSiteId site = rig_new_site(rig->module);
    assert_int_equal(count_columns(rig, IR_FUEL / (WIDTH - 1) + 1, site, 0).fault, site);
    assert_int_equal(count_columns(rig, 1, site, -1).fault, site);
}

static int clamp_index(int index, int count) { return index < 0 ? 0 : index < count ? index : count - 1; }

static void indices_out_of_range_mean_the_nearest_element(void **state) {
    Rig *rig = *state;
    enum { COLUMNS = 5, ROWS = 3, CHANNELS = 3, IMAGE = IR_MAX_IMAGES - 1 };
    IrWord words[COLUMNS * ROWS * CHANNELS];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i].f = (float)i;
    uint32_t table = ir_module_add_table(rig->module, words, COLUMNS);
    IrValue x, y;
    IrBuilder kernel = rig_begin_kernel(rig->module, &x, &y), *builder = &kernel;
    IrValue extreme =
        ir_binary(builder, IR_ISUB, ir_int(builder, INT32_MIN), x); // the least, then the greatest
    IrValue outputs[] = {ir_load(builder, ir_load_source(IMAGE, 2), add(builder, x, -4), add(builder, y, -2)),
                         ir_load(builder, ir_load_source(IMAGE, 0), x, y),
                         ir_table(builder, IR_FLOAT, table, add(builder, x, -4)),
                         ir_table(builder, IR_FLOAT, table, extreme)};
    DeviceImage *source = rig_image(rig, COLUMNS, ROWS, CHANNELS, words);
    const IrWord *pixel =
        run_kernel(rig, ir_finish(builder, "indices", outputs, 4), (DeviceRun){}, source).pixels;
    for (int i = 0; i < PIXELS; i++, pixel += 4) {
        int column = i % WIDTH, row = i / WIDTH;
        assert_int_equal(
            pixel[0].f,
            (clamp_index(row - 2, ROWS) * COLUMNS + clamp_index(column - 4, COLUMNS)) * CHANNELS + 2);
        assert_int_equal(pixel[1].f,
                         (clamp_index(row, ROWS) * COLUMNS + clamp_index(column, COLUMNS)) * CHANNELS);
        assert_int_equal(pixel[2].f, clamp_index(column - 4, COLUMNS));
        assert_int_equal(pixel[3].f, column ? COLUMNS - 1 : 0);
    }
}

// The JIT reads these as whole rows, but for the last, whose row would end outside the table.
static void masked_indices_read_the_right_words(void **state) {
    enum { MASK = 15, COUNT = 25 };
    static const int OFFSETS[] = {0, 1, 6, 3, 7, 4, 2, 9};
    Rig *rig = *state;
    IrWord words[COUNT];
    for (int i = 0; i < COUNT; i++) words[i].f = (float)i;
    uint32_t table = ir_module_add_table(rig->module, words, COUNT);
    for (const int *offsets = OFFSETS; offsets < OFFSETS + COUNT_OF(OFFSETS); offsets += 4) {
        IrValue x, y, outputs[4];
        IrBuilder kernel = rig_begin_kernel(rig->module, &x, &y), *builder = &kernel;
        IrValue mixed = ir_binary(builder, IR_ISUB, y, ir_binary(builder, IR_IMUL, x, ir_int(builder, 7)));
        IrValue place = ir_binary(builder, IR_IAND, mixed, ir_int(builder, MASK));
        for (int i = 0; i < 4; i++)
            outputs[i] = ir_table(builder, IR_FLOAT, table, add(builder, place, offsets[i]));
        const IrWord *found =
            run_kernel(rig, ir_finish(builder, "rows", outputs, 4), (DeviceRun){}, nullptr).pixels;
        for (int i = 0; i < 4 * PIXELS; i++)
            assert_int_equal(found[i].f, ((i / 4 / WIDTH - i / 4 % WIDTH * 7) & MASK) + offsets[i % 4]);
    }
}

// The JIT reads these without a gather. The image is too small, so that they are clamped too.
static void a_kernel_reads_its_neighbours_and_a_coarser_image(void **state) {
    Rig *rig = *state;
    enum { COLUMNS = 5, ROWS = 3, WAYS = 8 };
    float words[COLUMNS * ROWS];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = (float)i;
    IrValue x, y, outputs[WAYS];
    IrBuilder kernel = rig_begin_kernel(rig->module, &x, &y), *builder = &kernel;
    for (int way = 0; way < WAYS; way++) {
        IrValue shift = ir_int(builder, way / 4);
        outputs[way] = ir_load(builder, 0, ir_binary(builder, IR_ISHR, add(builder, x, way % 2), shift),
                               ir_binary(builder, IR_ISHR, add(builder, y, way / 2 % 2), shift));
    }
    DeviceImage *source = rig_image(rig, COLUMNS, ROWS, 1, words);
    const IrWord *pixel =
        run_kernel(rig, ir_finish(builder, "nearby", outputs, WAYS), (DeviceRun){}, source).pixels;
    for (int i = 0; i < PIXELS * WAYS; i++) {
        int way = i % WAYS, column = (i / WAYS % WIDTH + way % 2) >> way / 4,
            row = (i / WAYS / WIDTH + way / 2 % 2) >> way / 4;
        assert_int_equal(pixel[i].f, clamp_index(row, ROWS) * COLUMNS + clamp_index(column, COLUMNS));
    }
}

// Doubles image 0 in place, and then mirrors it into image 1, at every shape of image.
static void a_dispatch_sees_what_earlier_ones_wrote(void **state) {
    Rig *rig = *state;
    static const int shapes[][3] = {{1, 1, 1},  {300, 1, 2}, {1, 70, 3},
                                    {67, 3, 4}, {9, 9, 6},   {8, 8, IR_MAX_CHANNELS}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        int width = shapes[shape][0], height = shapes[shape][1], channels = shapes[shape][2];
        IrValue x, y, doubled[IR_MAX_CHANNELS], mirrored[IR_MAX_CHANNELS];
        IrBuilder doubler = rig_begin_kernel(rig->module, &x, &y),
                  mirror = rig_begin_kernel(rig->module, &x, &y);
        IrValue opposite = ir_binary(&mirror, IR_ISUB, ir_int(&mirror, width - 1), x);
        for (int i = 0; i < channels; i++) {
            IrValue own = ir_load(&doubler, ir_load_source(0, i), x, y);
            doubled[i] = ir_binary(&doubler, IR_ADD, own, own);
            mirrored[i] = ir_load(&mirror, ir_load_source(0, i), opposite, y);
        }
        int count = width * height * channels;
        float *words = ARENA_NEW(&rig->arena, float, count);
        for (int i = 0; i < count; i++) words[i] = (float)i;
        DeviceImage *first = rig_image(rig, width, height, channels, words);
        DeviceImage *second = rig_image(rig, width, height, channels, nullptr);
        DeviceDispatch twice = {
            rig_compile(rig, ir_finish(&doubler, "doubler", doubled, channels)), first, {first}};
        DeviceDispatch dispatches[] = {
            twice,
            twice,
            {rig_compile(rig, ir_finish(&mirror, "mirror", mirrored, channels)), second, {first}}};
        rig_run(rig, &(DeviceRun){.dispatches = dispatches, .dispatch_count = COUNT_OF(dispatches)});
        const IrWord *results = rig_read(rig, second, count);
        for (int i = 0; i < count; i++)
            assert_int_equal(results[i].f, 4 * (i + (width - 1 - 2 * (i / channels % width)) * channels));
    }
}

// More than a GPU's uniform buffer holds.
static void a_kernel_may_have_very_many_uniforms(void **state) {
    Rig *rig = *state;
    enum { COUNT = 20000 };
    IrWord *uniforms = ARENA_NEW(&rig->arena, IrWord, COUNT);
    for (int i = 0; i < COUNT; i++) uniforms[i].i = 3 * i;
    IrValue x, y;
    IrBuilder builder = rig_begin_kernel(rig->module, &x, &y);
    IrValue outputs[] = {ir_uniform(&builder, IR_INT, 5), ir_uniform(&builder, IR_INT, COUNT - 1)};
    Outcome outcome = run_kernel(rig, ir_finish(&builder, "uniforms", outputs, 2),
                                 (DeviceRun){.uniforms = uniforms, .uniform_count = COUNT}, nullptr);
    assert_int_equal(outcome.pixels[0].i, 15);
    assert_int_equal(outcome.pixels[2 * PIXELS - 1].i, 3 * (COUNT - 1));
}

// Odd seeds go through the passes first.
static void random_programs_agree_with_the_interpreter(void **state) {
    Rig *rig = *state;
    enum { SEEDS = 12, SIDE = 8 };
    float source[SIDE * SIDE * 2];
    for (size_t i = 0; i < COUNT_OF(source); i++) source[i] = (float)(i * 7 % 23) - 9;
    const IrWord uniforms[RANDOM_KERNEL_UNIFORMS] = {{.i = 3}, {.i = -2}, {.i = 0}, {.i = 10}};
    IrEnvironment environment = {.uniforms = uniforms, .images = &(IrImage){source, SIDE, SIDE, 2}};
    DeviceImage *image = rig_image(rig, SIDE, SIDE, 2, source);
    DeviceRun run = {.uniforms = uniforms, .uniform_count = COUNT_OF(uniforms)};
    PlanLowering lowering = {.module = rig->module, .target = rig->device->kind};
    for (uint32_t seed = fuzz_seeds(SEEDS).first; seed < fuzz_seeds(SEEDS).end; seed++) {
        const IrFunction *kernel = random_kernel(rig->module, seed);
        const IrWord *pixel =
            run_kernel(rig, seed % 2 ? plan_lower_kernel(&lowering, kernel) : kernel, run, image).pixels;
        for (int i = 0; i < PIXELS; i++, pixel += kernel->output_count) {
            IrWord exact[IR_MAX_CHANNELS];
            ir_interpret(kernel, &environment, (IrWord[]){{.i = i % WIDTH}, {.i = i / WIDTH}}, exact);
            if (pixel[0].i != exact[0].i || pixel[1].f != exact[1].f || pixel[2].i != exact[2].i ||
                pixel[3].f != exact[3].f)
                fail_msg("seed %u differs at pixel %d", seed, i);
        }
    }
}

// ---- Devices ----

static int open_interpreter(void **state) {
    Rig *rig = *state = rig_create();
    rig->device = interpreter_device_create(&rig->arena);
    return 0;
}

static int open_128_bits(void **state) { return rig_open_cpu(state, 128); }
static int open_256_bits(void **state) { return rig_open_cpu(state, 256); }
static int open_512_bits(void **state) { return rig_open_cpu(state, 512); }

// cmocka overlooks a group's teardown that fails, so the verdict of the validation layer is a test.
static void the_device_closes_in_silence(void **state) { assert_int_equal(rig_close(state), 0); }

int main(void) {
    const struct CMUnitTest oracle[] = {cmocka_unit_test(the_oracle_gives_the_written_answers)};
    const struct CMUnitTest suite[] = {
        cmocka_unit_test(every_op_has_one_meaning),
        cmocka_unit_test(lanes_leave_a_loop_with_their_own_values),
        cmocka_unit_test(each_call_has_its_own_fuel_and_idle_lanes_burn_none),
        cmocka_unit_test(running_out_of_fuel_is_a_fault_at_its_site),
        cmocka_unit_test(masked_indices_read_the_right_words),
        cmocka_unit_test(indices_out_of_range_mean_the_nearest_element),
        cmocka_unit_test(a_kernel_reads_its_neighbours_and_a_coarser_image),
        cmocka_unit_test(a_dispatch_sees_what_earlier_ones_wrote),
        cmocka_unit_test(a_kernel_may_have_very_many_uniforms),
        cmocka_unit_test(random_programs_agree_with_the_interpreter),
        cmocka_unit_test(the_device_closes_in_silence),
    };
    int failures = cmocka_run_group_tests(oracle, nullptr, nullptr);
    failures += cmocka_run_group_tests_name("interpreter", suite, open_interpreter, nullptr);
    failures += cmocka_run_group_tests_name("JIT, 128 bits", suite, open_128_bits, nullptr);
    failures += cmocka_run_group_tests_name("JIT, 256 bits", suite, open_256_bits, nullptr);
    failures += cmocka_run_group_tests_name("JIT, 512 bits", suite, open_512_bits, nullptr);
    failures += cmocka_run_group_tests_name("Vulkan", suite, rig_open_vulkan, nullptr);
    return failures;
}
