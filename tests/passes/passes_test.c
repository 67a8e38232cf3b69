// Each pass does its job, and keeps the interpreter's results.

#include "ir/copy.h"
#include "ir/interpreter.h"
#include "passes/passes.h"
#include "support/compile.h"
#include "support/random_field.h"
#include "support/random_kernel.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const IrFunction *copy_plainly(const IrFunction *function) {
    return ir_rewrite(function, nullptr, nullptr);
}

static void assert_same_results(const IrFunction *before, const IrFunction *after, const IrFunction *prelude,
                                uint32_t seed) {
    static const float pixels[] = {3, -1, 4, 1, -5, 9, 2, 6};
    IrWord *uniforms = ARENA_NEW(before->module->arena, IrWord, RANDOM_KERNEL_UNIFORMS + before->count);
    IrEnvironment environment = {.uniforms = uniforms, .images = &(IrImage){pixels, 2, 2, 2}};
    for (int i = 0; i < RANDOM_KERNEL_UNIFORMS; i++) uniforms[i].i = (int32_t)(random_next(&seed) % 12) - 2;
    if (prelude) ir_interpret(prelude, &environment, nullptr, &uniforms[RANDOM_KERNEL_UNIFORMS]);
    for (int pixel = 0; pixel < 9; pixel++) {
        IrWord arguments[] = {{.i = 4 * (pixel % 3)}, {.i = 3 * (pixel / 3)}}, wanted[4], found[4];
        ir_interpret(before, &environment, arguments, wanted);
        ir_interpret(after, &environment, arguments, found);
        for (int i = 0; i < 4; i++)
            assert_true(i % 2 ? found[i].f == wanted[i].f : found[i].i == wanted[i].i);
    }
}

static void passes_keep_the_results_of_random_kernels(void **state) {
    const IrFunction *(*const passes[])(const IrFunction *) = {
        copy_plainly, pass_unroll, pass_flatten, pass_add_fuel, pass_use_comparisons, pass_move_invariants};
    for (uint32_t seed = 1; seed <= 100; seed++) {
        const IrFunction *kernel = random_kernel(ir_module_create(*state), seed), *prelude;
        for (size_t i = 0; i < COUNT_OF(passes); i++)
            assert_same_results(kernel, passes[i](kernel), nullptr, seed);
        const IrFunction *hoisted = pass_hoist(kernel, RANDOM_KERNEL_UNIFORMS, &prelude);
        assert_same_results(kernel, hoisted, prelude, seed);
    }
}

static const IrFunction *of_body(void **state, const char *body) {
    return copy_plainly(compile_text(
        *state, arena_format(*state, "uniform float u; float f(float x, float y, float z) { %s }", body)));
}

static void only_short_fixed_loops_unroll(void **state) {
    const IrFunction *fixed = pass_unroll(of_body(state, "for (int i = 0; i < 4; i++) x += y; return x;"));
    assert_int_equal(compile_count(fixed, IR_LOOP), 0);
    assert_int_equal(compile_count(fixed, IR_ADD), 4);
    assert_true(ir_contains(pass_unroll(of_body(state, "for (int i = 0; i < 9999; i++) x += y; return x;")),
                            IR_LOOP));
    assert_true(ir_contains(
        pass_unroll(of_body(state, "for (int i = 0; i < 4 && x < z; i++) x += y; return x;")), IR_LOOP));
}

static void unrolling_again_does_not_multiply_a_nest(void **state) {
    const IrFunction *nest = of_body(state, "for (int i = 0; i < 15; i++) for (int j = 0; j < 15; j++)"
                                            "for (int k = 0; k < 15; k++) x = sin(x); return x;");
    for (int i = 0; i < 4; i++) nest = pass_unroll(nest);
    assert_in_range(compile_count(nest, IR_SIN), 15, 15 * 15);
}

static void a_loop_that_may_leave_early_still_has_a_known_bound(void **state) {
    static const char *const exits[] = {"if (x > y) break;", "if (x > y) return z;",
                                        "if (x > y) break; if (x < z) continue; if (x > 9.0) return y;"};
    for (size_t i = 0; i < COUNT_OF(exits); i++) {
        const char *body =
            arena_format(*state, "for (int i = 0; i < 99; i++) { %s x += 1.0; } return x;", exits[i]);
        const IrFunction *function = pass_flatten(of_body(state, body));
        function = pass_add_fuel(pass_flatten(function));
        assert_false(ir_contains(function, IR_BURN));
        assert_true(compile_run(function, 0, 2.5F, -1) == (i == 1 ? -1 : 3));
    }
}

static void costly_invariants_leave_their_loop(void **state) {
    const IrFunction *function =
        pass_move_invariants(of_body(state, "while (x < 9.0) x += sin(y + z) * cos(x); return x;"));
    IrValue loop = 1;
    for (int sines = 0; function->instructions[loop].op != IR_LOOP || !sines; loop++) {
        assert_true(function->instructions[loop].op != IR_LOOP && function->instructions[loop].op != IR_COS);
        sines += function->instructions[loop].op == IR_SIN;
    }
    assert_int_equal(compile_count(function, IR_SIN), 1);
}

static void only_cheap_branches_flatten(void **state) {
    assert_false(ir_contains(pass_flatten(of_body(state, "if (x < y) x *= z; return x;")), IR_IF));
    assert_true(ir_contains(pass_flatten(of_body(state, "if (x < y) x = pow(x, z); return x;")), IR_IF));
}

static void fuel_ends_an_endless_loop_and_names_it(void **state) {
    assert_false(ir_contains(pass_add_fuel(of_body(state, "for (int i = 0; i < 99; i++) x += y; return x;")),
                             IR_BURN));
    const IrFunction *endless = pass_add_fuel(of_body(state, "\n\nwhile (x < 1.0) x *= y; return x;"));
    IrEnvironment environment = {};
    ir_interpret(endless, &environment, (IrWord[]){{0}, {0}, {0}}, &(IrWord){});
    assert_int_equal(endless->module->sites.items[environment.fault].line, 3);
}

static void work_on_uniforms_is_hoisted(void **state) {
    const IrFunction *prelude, *rest = pass_hoist(of_body(state, "return x * sin(2.0 * u);"), 1, &prelude);
    assert_true(ir_contains(prelude, IR_SIN));
    assert_false(ir_contains(rest, IR_SIN));
}

static void a_rounded_quotient_stays_exact(void **state) {
    assert_false(ir_contains(pass_use_reciprocals(of_body(state, "return x / 41.0;")), IR_DIV));
    assert_true(compile_run(pass_use_reciprocals(of_body(state, "return mod(x, 41.0);")), 41, 0, 0) == 0);
}

static void comparisons_still_ignore_nan(void **state) {
    const IrFunction *function =
        pass_use_comparisons(of_body(state, "return min(sqrt(x), y) + max(z, log(x));"));
    assert_false(ir_contains(function, IR_MIN));
    assert_true(compile_run(function, -1, 2, 3) == 5);
}

static void derivatives_match_differences(void **state) {
    static const char *const bodies[] = {
        "return length(vec3(x, y, z)) / (1.0 + x) - abs(y - 2.0);",
        "return sin(x * y) + cos(z) * tan(0.5 * x) + tanh(y);",
        "return asin(0.5 * x) + acos(0.5 * y) + atan(z, x - 2.0);",
        "return exp(x) * log(y) + pow(z, x) + inversesqrt(y);",
        "return min(x, y + 2.0) * max(y - 2.0, z) + smoothstep(0.0, 2.0, x) + mix(x, y, z) + mod(x, 3.0);",
        "for (int i = 0; i < 99; i++) { if (i > 2) break; if (x > -9.0) x = sin(x) + y * z; } return x;",
    };
    const float step = 1.0F / 512;
    uint32_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const IrFunction *function = of_body(state, bodies[i]), *gradient = pass_differentiate(function);
        for (int trial = 0; trial < 60; trial++) {
            IrWord p[3], found[4];
            for (int k = 0; k < 3; k++) p[k].f = 0.3F + (float)(random_next(&seed) % 1000) / 1000;
            ir_interpret(gradient, &(IrEnvironment){}, p, found);
            float d[3] = {};
            d[trial % 3] = step;
            float rise = compile_run(function, p[0].f + d[0], p[1].f + d[1], p[2].f + d[2]) -
                         compile_run(function, p[0].f - d[0], p[1].f - d[1], p[2].f - d[2]);
            assert_true(fabsf(found[1 + trial % 3].f - rise / (2 * step)) < 2e-3F);
        }
    }
}

// The slope along an axis by differences, or NaN where steps of several sizes disagree, as at a crease or a
// pole.
static float steady_difference(const IrFunction *field, IrEnvironment *environment, const IrWord *point,
                               int axis) {
    static const float STEPS[] = {0x1p-7F, -0x1p-7F, 0x1.8p-9F, -0x1.8p-9F};
    IrWord here, there, moved[] = {point[0], point[1], point[2]};
    ir_interpret(field, environment, point, &here);
    float slopes[COUNT_OF(STEPS)];
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        moved[axis].f = point[axis].f + STEPS[i];
        ir_interpret(field, environment, moved, &there);
        slopes[i] = (there.f - here.f) / STEPS[i];
        if (!(fabsf(slopes[i] - slopes[0]) < 0.02F * fabsf(slopes[0]) + 1e-3F && fabsf(here.f) < 20))
            return NAN;
    }
    return (slopes[2] + slopes[3]) / 2;
}

static void derivatives_of_random_programs_match_differences(void **state) {
    enum { PROGRAMS = 2000, POINTS = 12 };
    uint32_t random = 1;
    int sloping = 0, lost = 0;
    for (int program = 0; program < PROGRAMS; program++) {
        const IrFunction *field = random_field(ir_module_create(*state), &random),
                         *gradient = pass_differentiate(field);
        for (int i = 0; i < POINTS; i++) {
            IrWord numbers[4], found[4];
            for (size_t j = 0; j < COUNT_OF(numbers); j++) numbers[j].f = random_between(&random, -2, 2);
            IrEnvironment environment = {.uniforms = &numbers[3]};
            float wanted = steady_difference(field, &environment, numbers, i % 3);
            if (isnan(wanted)) continue;
            ir_interpret(gradient, &environment, numbers, found);
            // A value can get over a division by zero, as exp2(-1 / 0) does, but its slope cannot.
            if (isnan(found[1 + i % 3].f) && ir_contains(field, IR_DIV)) {
                lost++;
                continue;
            }
            if (!(fabsf(found[1 + i % 3].f - wanted) < 2e-3F * (1 + fabsf(wanted))))
                fail_msg("program %d: slope %g is not %g", program, found[1 + i % 3].f, wanted);
            sloping += wanted != 0;
        }
        arena_free(*state);
    }
    assert_in_range(sloping, PROGRAMS, PROGRAMS * POINTS);
    assert_in_range(lost, 0, sloping / 100);
}

static void the_slope_of_length_is_finite_at_the_origin(void **state) {
    IrWord found[4];
    ir_interpret(pass_differentiate(of_body(state, "return length(max(vec2(x, y), 0.0)) + z;")),
                 &(IrEnvironment){}, (IrWord[]){{-1}, {-1}, {0}}, found);
    assert_true(found[1].f == 0 && found[2].f == 0 && found[3].f == 1);
}

static void planes_are_parted_from_a_union(void **state) {
    static const char *const unions[] = {
        "min(length(p) - 1.0, p.y + 2.0)",
        "min(min(p.y + 2.0, length(p) - 1.0), min(length(p) + 7.0, dot(p, vec3(0.6, 0, 0.8)) / 2.0 + 9.0))",
        "p.y + 2.0 < length(p) - 1.0 ? p.y + 2.0 : length(p) - 1.0"};
    for (size_t i = 0; i < COUNT_OF(unions); i++) {
        const char *text = arena_format(*state, "float f(vec3 p) { return %s; }", unions[i]);
        GroundSplit split = pass_split_ground(compile_text(*state, text));
        assert_true(compile_run(split.ground, 0, 3, 4) == 5 && compile_run(split.figure, 0, 3, 4) == 4);
    }
    static const char *const others[] = {"min(p.x, p.y)", "max(length(p), p.y)", "min(length(p), p.x * p.y)",
                                         "min(length(p), 5.0)", "min(length(p), 1.0 / p.y)"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *text = arena_format(*state, "float f(vec3 p) { return %s; }", others[i]);
        assert_null(pass_split_ground(compile_text(*state, text)).figure);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(passes_keep_the_results_of_random_kernels),
        ARENA_TEST(only_short_fixed_loops_unroll),
        ARENA_TEST(unrolling_again_does_not_multiply_a_nest),
        ARENA_TEST(a_loop_that_may_leave_early_still_has_a_known_bound),
        ARENA_TEST(costly_invariants_leave_their_loop),
        ARENA_TEST(only_cheap_branches_flatten),
        ARENA_TEST(fuel_ends_an_endless_loop_and_names_it),
        ARENA_TEST(planes_are_parted_from_a_union),
        ARENA_TEST(work_on_uniforms_is_hoisted),
        ARENA_TEST(a_rounded_quotient_stays_exact),
        ARENA_TEST(comparisons_still_ignore_nan),
        ARENA_TEST(derivatives_match_differences),
        ARENA_TEST(derivatives_of_random_programs_match_differences),
        ARENA_TEST(the_slope_of_length_is_finite_at_the_origin),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
