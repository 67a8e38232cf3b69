// The emitted text: that it is valid in both dialects, and what comes with it. Its meaning is the business of
// device/conformance_test.c.

#include "emit/expressions.h"
#include "emit/glsl.h"
#include "support/random_kernel.h"
#include "support/rig.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define MODULE_TEST(test) cmocka_unit_test_setup_teardown(test, open_module, rig_close)

// The accessors as a WebGL2 fragment shader could supply them.
static const char WRAPPER[] =
    "precision highp float; precision highp int;\n"
    "uniform uvec4 uniforms[4]; uniform highp usampler2D tables; uniform highp sampler2D image_0;\n"
    "float least(float a, float b) { return a < b || isnan(b) ? a : b; }\n"
    "float greatest(float a, float b) { return a > b || isnan(b) ? a : b; }\n"
    "uint read_uniform(int slot) { return uniforms[slot / 4][slot % 4]; }\n"
    "uint read_table(int index) { return texelFetch(tables, ivec2(index, 0), 0).x; }\n"
    "float load_0(int x, int y, int channel) {\n"
    "    return texelFetch(image_0, clamp(ivec2(x, y), ivec2(0), textureSize(image_0, 0) - 1), 0)[channel];\n"
    "}\n"
    "int fault = 0;\n"
    "int starting_fuel() { return fault == 0 ? 1 << 20 : 0; }\n"
    "void note_fuel(int fuel, int site) { if (fuel < 0 && fault == 0) fault = site; }\n";

static const char MAIN[] =
    "out uvec4 bits;\n"
    "void main() { bits = run_kernel(int(gl_FragCoord.x), int(gl_FragCoord.y))[0]; }\n";

static int open_module(void **state) {
    *state = rig_create();
    return 0;
}

static void assert_valid(Rig *rig, const IrFunction *kernel) {
    static const char *const versions[] = {"300 es", "450"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const char *text = emit_kernel(&rig->arena, kernel, EMIT_LOADS).text;
        glslang_input_t input = {
            .language = GLSLANG_SOURCE_GLSL,
            .stage = GLSLANG_STAGE_FRAGMENT,
            .code = arena_format(&rig->arena, "#version %s\n%s%s%s", versions[i], WRAPPER, text, MAIN),
            .default_version = 100,
            .resource = glslang_default_resource()};
        glslang_shader_t *shader = glslang_shader_create(&input);
        if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
            fail_msg("%s\n%s", input.code, glslang_shader_get_info_log(shader));
        glslang_shader_delete(shader);
    }
}

// Negative and non-finite constants go in each position, where a careless spelling would give `a--1` or
// `inf`.
static void every_op_is_valid_in_both_dialects(void **state) {
    Rig *rig = *state;
    static const IrWord constants[] = {{.f = -3}, {.f = -INFINITY}, {.i = INT32_MIN}, {.i = -7}};
    for (IrOp op = IR_SELECT; op < IR_OP_COUNT; op++) {
        IrValue x, y, outputs[COUNT_OF(constants)];
        IrBuilder builder = rig_begin_kernel(rig->module, &x, &y);
        const char *letters = ir_ops[op].signature + 2;
        for (size_t channel = 0; channel < COUNT_OF(constants); channel++) {
            IrValue operands[3] = {};
            for (uint32_t i = 0; letters[i]; i++) {
                IrType type = letters[i] == 't' ? IR_FLOAT : ir_signature_type(letters[i]);
                bool constant = letters[1] && i == channel % 2 && type != IR_BOOL;
                operands[i] = constant ? ir_constant(&builder, type, constants[channel])
                                       : ir_uniform(&builder, type, i);
            }
            outputs[channel] = ir_apply(&builder, op, operands[0], operands[1], operands[2]);
        }
        assert_valid(rig, ir_finish(&builder, "op", outputs, COUNT_OF(outputs)));
    }
}

static void random_programs_are_valid_in_both_dialects(void **state) {
    Rig *rig = *state;
    for (uint32_t seed = 0; seed < 20; seed++) assert_valid(rig, random_kernel(rig->module, seed));
}

static void literals_keep_their_bits(void **state) {
    Rig *rig = *state;
    assert_string_equal(emit_literal(&rig->arena, IR_FLOAT, (IrWord){.f = 0.1F}), "0.1");
    assert_string_equal(emit_literal(&rig->arena, IR_FLOAT, (IrWord){.f = -2}), "-2.0");
    assert_null(emit_literal(&rig->arena, IR_FLOAT, (IrWord){.f = -0.0F}));
    uint32_t random = 1;
    for (int i = 0; i < 20000; i++) {
        IrWord word = {.u = random_next(&random)};
        const char *literal = emit_literal(&rig->arena, IR_FLOAT, word);
        assert_int_equal(literal != nullptr, isnormal(word.f) != 0);
        if (literal) assert_true(strchr(literal, '.') && strtof(literal, nullptr) == word.f);
    }
}

static void a_kernel_comes_with_just_what_it_uses(void **state) {
    Rig *rig = *state;
    ir_module_add_table(rig->module, (IrWord[]){{.i = 1}, {.i = 2}}, 2);
    uint32_t table = ir_module_add_table(rig->module, (IrWord[]){{.i = 7}, {.i = 8}, {.i = 9}}, 3);
    ir_module_add_callee(rig->module, random_kernel(rig->module, 1));
    IrValue x, y;
    IrBuilder builder = rig_begin_kernel(rig->module, &x, &y);
    IrValue outputs[] = {ir_table(&builder, IR_INT, table, x), ir_table(&builder, IR_INT, table, y),
                         ir_load(&builder, ir_load_source(5, 1), x, y), ir_uniform(&builder, IR_FLOAT, 41)};
    EmittedKernel kernel = emit_kernel(&rig->arena, ir_finish(&builder, "kernel", outputs, 4), EMIT_LOADS);
    assert_int_equal(kernel.tables.count, 3);
    assert_int_equal(kernel.tables.words[2].i, 9);
    assert_int_equal(kernel.uniform_count, 42);
    for (int i = 0; i < IR_MAX_IMAGES; i++) assert_int_equal(kernel.loads[i], i == 5);
    assert_false(kernel.burns);
    assert_null(strstr(kernel.text, "function_"));
    assert_null(strstr(kernel.text, "power"));
}

static void a_burn_in_a_callee_counts(void **state) {
    Rig *rig = *state;
    IrBuilder builder = ir_begin(rig->module);
    IrValue x, y, burnt = ir_burn(&builder, UINT32_MAX);
    uint32_t callee = ir_module_add_callee(rig->module, ir_finish(&builder, "burner", &burnt, 1));
    builder = rig_begin_kernel(rig->module, &x, &y);
    ir_call(&builder, callee, nullptr, &burnt);
    const IrFunction *kernel = ir_finish(&builder, "kernel", &burnt, 1);
    assert_true(emit_kernel(&rig->arena, kernel, EMIT_LOADS).burns);
    assert_valid(rig, kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODULE_TEST(every_op_is_valid_in_both_dialects),
        MODULE_TEST(random_programs_are_valid_in_both_dialects),
        MODULE_TEST(literals_keep_their_bits),
        MODULE_TEST(a_kernel_comes_with_just_what_it_uses),
        MODULE_TEST(a_burn_in_a_callee_counts),
    };
    glslang_initialize_process();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    glslang_finalize_process();
    return failures;
}
