// Intervals of seeded random programs contain every sampled value, and are tight where mathematics says so.

#include "ir/interpreter.h"
#include "passes/interval.h"
#include "support/compile.h"
#include "support/random_field.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_between(float value, float low, float high, float slack, int program) {
    if (!(value >= low - slack && value <= high + slack))
        fail_msg("program %d: %.9g is not from %.9g to %.9g", program, value, low, high);
}

// Returns whether anything was known.
static bool check_box(const IrFunction *field, const IrBatch *batch, int lane, const IrWord *uniform,
                      uint32_t *random, int program) {
    Interval interval = interval_from_batch(batch, lane);
    if (isinf(interval.low)) return false;
    for (int sample = 0; sample < 8; sample++) {
        IrWord point[3], value;
        float plane = 0, size = 1 + fabsf(interval.rest_low) + fabsf(interval.rest_high);
        for (int axis = 0; axis < 3; axis++) {
            float u = fmaxf(-1, fminf(random_between(random, -1.5F, 1.5F), 1));
            point[axis].f = batch->arguments[INTERVAL_CENTRE + axis].words[lane].f +
                            u * batch->arguments[INTERVAL_HALF_SIZE + axis].words[lane].f;
            plane += u * interval.slopes[axis];
            size += fabsf(interval.slopes[axis]);
        }
        ir_interpret(field, &(IrEnvironment){.uniforms = uniform}, point, &value);
        assert_between(value.f, interval.low, interval.high, 1e-3F * (1 + fabsf(value.f)), program);
        assert_between(value.f - plane, interval.rest_low, interval.rest_high, 1e-3F * size, program);
    }
    return true;
}

static void intervals_contain_every_sampled_value(void **state) {
    enum { PROGRAMS = 600 };
    uint32_t random = 1;
    int known = 0;
    for (int program = 0; program < PROGRAMS; program++) {
        const IrFunction *field = random_field(ir_module_create(*state), &random);
        IrWord uniform = {random_between(&random, -2, 2)};
        IrBatch batch = ir_batch_create(*state, pass_enclose(field, program % 4 ? &uniform : nullptr));
        for (int i = 0; i < 3 * IR_BATCH_LANES; i++) {
            batch.arguments[INTERVAL_CENTRE + i % 3].words[i / 3].f = random_between(&random, -2, 2);
            batch.arguments[INTERVAL_HALF_SIZE + i % 3].words[i / 3].f =
                exp2f(random_between(&random, -8, 1));
        }
        ir_batch_run(&batch);
        for (int lane = 0; lane < IR_BATCH_LANES; lane++)
            known += check_box(field, &batch, lane, &uniform, &random, program);
        arena_free(*state);
    }
    assert_true(known > PROGRAMS * IR_BATCH_LANES / 2);
}

static Interval enclose(Arena *arena, const char *body, float x, float half) {
    const char *text = arena_format(arena, "float f(vec3 p) { %s }", body);
    IrWord box[] = {{x}, {0}, {0}, {half}, {half}, {half}}, found[7];
    ir_interpret(pass_enclose(compile_text(arena, text), nullptr), &(IrEnvironment){}, box, found);
    return (Interval){found[0].f, found[1].f, found[2].f, found[3].f, {found[4].f, found[5].f, found[6].f}};
}

static void a_rotation_and_its_inverse_widen_nothing(void **state) {
    Interval x = enclose(*state, "mat2 m = mat2(0.6, 0.8, -0.8, 0.6); return ((m * p.xy) * m).x;", 3, 1);
    assert_float_equal(x.low, 2, 1e-5);
    assert_float_equal(x.high, 4, 1e-5);
}

static void a_sphere_is_nearly_a_plane_in_a_small_box(void **state) {
    Interval sphere = enclose(*state, "return length(p) - 1.0;", 2, 0.01F);
    assert_float_equal(sphere.slopes[0], 0.01, 1e-5);
    assert_true(sphere.rest_high - sphere.rest_low < 2e-4);
}

static void repetition_stays_in_its_period(void **state) {
    Interval cell = enclose(*state, "return mod(p.x, 2.0);", 5, 30);
    assert_float_equal(cell.low, 0, 1e-5);
    assert_float_equal(cell.high, 2, 1e-5);
}

static void branches_are_joined_and_loops_are_unknown(void **state) {
    const char *branch = "if (p.x > 0.0) return 5.0 + sin(p.y); return -5.0 + cos(p.z);";
    assert_true(enclose(*state, branch, 2, 1).low >= 4);
    assert_true(enclose(*state, branch, 0, 1).low <= -4 && enclose(*state, branch, 0, 1).high >= 5);
    assert_true(isinf(enclose(*state, "while (p.x < 9.0) p.x *= 2.0; return p.x;", 2, 1).low));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(intervals_contain_every_sampled_value),
        ARENA_TEST(a_rotation_and_its_inverse_widen_nothing),
        ARENA_TEST(a_sphere_is_nearly_a_plane_in_a_small_box),
        ARENA_TEST(repetition_stays_in_its_period),
        ARENA_TEST(branches_are_joined_and_loops_are_unknown),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
