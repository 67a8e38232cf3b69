// On seeded random scenes, a union that is pruned to the parts of a cell equals the whole union inside that
// cell.

#include "ir/copy.h"
#include "ir/interpreter.h"
#include "passes/passes.h"
#include "plan/lower.h"
#include "support/compile.h"
#include "support/random_field.h"
#include "support/random_kernel.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { PARTS = 100, POINTS = 1500 };

static const char SHAPES[] =
    "uniform float time;\n"
    "vec3 turn(vec3 p, float a) { mat2 m = mat2(cos(a), sin(a), -sin(a), cos(a)); p.xy *= m; p.yz *= m; "
    "return p; }\n"
    "float ball(vec3 p, float a) { return length(p) - 0.03 - 0.01 * a; }\n"
    "float box(vec3 p, float a) { vec3 d = abs(turn(p, a)) - vec3(0.08, 0.03, 0.05);\n"
    "    return length(max(d, 0.0)) + min(max(d.x, max(d.y, d.z)), 0.0); }\n"
    "float bobbing(vec3 p, float a) { return ball(p + 0.05 * sin(time + a), a); }\n"
    "float bumpy(vec3 p, float a) { if (p.y > 0.0) return ball(p, a) + 0.01 * sin(40.0 * p.x) * sin(40.0 * "
    "p.z);\n"
    "    return 0.7 * box(p, a); }\n"
    "vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }\n"
    "float quadratic(float a, float b, float k) { float h = max(k - abs(a - b), 0.0) / k;\n"
    "    return min(a, b) - 0.25 * k * h * h; }\n"
    "float mixed(float a, float b, float k) { float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);\n"
    "    return mix(b, a, h) - k * h * (1.0 - h); }\n";

// `join` is a statement that joins the part `e` onto `d`.
static const IrFunction *scene(Arena *arena, uint32_t seed, const char *start, const char *join,
                               const char *end) {
    static const char *const KINDS[] = {"ball", "box", "bobbing", "bumpy"};
    Text text = {.arena = arena};
    text_format(&text, "%sfloat f(vec3 p) { float e, d = %s;\n", SHAPES, start);
    for (int i = 0; i < PARTS; i++) {
        float numbers[4];
        for (size_t j = 0; j < COUNT_OF(numbers); j++) numbers[j] = random_between(&seed, -1, 1);
        text_format(&text, "e = %s(p - vec3(%f, %f, %f), %f); %s;\n",
                    KINDS[random_next(&seed) % COUNT_OF(KINDS)], numbers[0], numbers[1], numbers[2],
                    3 * numbers[3] + 3, join);
    }
    text_format(&text, "return %s; }", end);
    return plan_simplify(compile_text(arena, text.chars));
}

static void assert_agree(const IrFunction *whole, const IrFunction *indexed, float tolerance) {
    const float reach = 0.2F;
    uint32_t random = 7;
    for (int i = 0; i < POINTS; i++) {
        float span = i % 10 ? 1.2F : exp2f(random_between(&random, 0, 10));
        IrWord arguments[4] = {}, time = {random_between(&random, 0, 7)}, wanted, exact, near;
        for (int axis = 0; axis < 3; axis++) arguments[axis].f = random_between(&random, -span, span);
        IrEnvironment environment = {.uniforms = &time};
        ir_interpret(whole, &environment, arguments, &wanted);
        ir_interpret(indexed, &environment, arguments, &exact);
        arguments[3].f = reach;
        ir_interpret(indexed, &environment, arguments, &near);
        float slack = tolerance * fmaxf(1, span);
        if (!(fabsf(exact.f - wanted.f) <= slack))
            fail_msg("point %d: %.9g is not %.9g", i, exact.f, wanted.f);
        if (near.f == exact.f) continue;
        if (!(near.f >= 0.999F * reach && near.f <= 1.01F * wanted.f))
            fail_msg("point %d: %g is no safe step for %g", i, near.f, wanted.f);
    }
}

static void assert_indexed(const IrFunction *whole, float tolerance) {
    const IrFunction *indexed = pass_index_unions(whole);
    assert_int_equal(compile_count(indexed, IR_LOOP), 2);
    assert_in_range(indexed->count, 1, 1000);
    assert_agree(whole, indexed, tolerance);
}

static void unions_are_exact_however_they_are_written(void **state) {
    assert_indexed(scene(*state, 1, "p.y + 1.0", "d = min(d, e)", "d"), 0);
    assert_indexed(scene(*state, 2, "1e9", "d = nearer(vec2(e, 1), vec2(d, 2)).x", "min(d, p.y + 1.0)"), 0);
    assert_indexed(scene(*state, 3, "1e9", "if (e <= d) d = e", "0.5 * d - 0.01"), 0);
}

// A ball somewhere, whose surface is raised by a function of the way to its centre.
static IrValue place_part(IrBuilder *builder, const IrValue *point, const IrFunction *ball,
                          const IrFunction *relief, uint32_t *random) {
    IrValue arguments[4], distance;
    for (int axis = 0; axis < 3; axis++)
        arguments[axis] =
            ir_binary(builder, IR_SUB, point[axis], ir_float(builder, random_between(random, -1, 1)));
    ir_inline(builder, relief, arguments, &arguments[3]);
    ir_inline(builder, ball, arguments, &distance);
    return distance;
}

static void unions_of_random_programs_are_exact(void **state) {
    enum { PROGRAMS = 12 };
    uint32_t random = 1;
    int pruned = 0;
    for (int program = 0; program < PROGRAMS; program++) {
        const IrFunction *ball = compile_text(
            *state, "float f(vec3 p, float h) { return length(p) - 0.05 - 0.02 * clamp(h, -1.0, 1.0); }");
        const IrFunction *relief = random_field(ball->module, &random);
        IrBuilder builder = ir_begin(ball->module);
        IrValue point[3], distance = 0;
        for (int axis = 0; axis < 3; axis++) point[axis] = ir_parameter(&builder, IR_FLOAT);
        for (int i = 0; i < PARTS; i++) {
            IrValue part = place_part(&builder, point, ball, relief, &random);
            distance = i ? ir_binary(&builder, IR_MIN, distance, part) : part;
        }
        const IrFunction *whole = ir_finish(&builder, "random", &distance, 1),
                         *indexed = pass_index_unions(whole);
        if (indexed == whole) continue;
        pruned++;
        assert_agree(whole, indexed, 0);
    }
    assert_in_range(pruned, PROGRAMS / 3, PROGRAMS);
}

static void holes_are_exact(void **state) {
    assert_indexed(scene(*state, 4, "length(p) - 1.2", "d = max(d, -e)", "d"), 0);
}

static void a_union_that_is_used_oddly_stays_exact_far_away(void **state) {
    assert_indexed(scene(*state, 5, "1e9", "d = min(d, e)", "abs(d - 0.6)"), 0);
    assert_indexed(scene(*state, 6, "1e9", "d = min(d, e)", "quadratic(d, p.y + 1.0, 0.3)"), 1e-6F);
}

static void smooth_unions_are_within_a_thousandth_of_their_blend(void **state) {
    assert_indexed(scene(*state, 7, "p.y + 1.0", "d = quadratic(d, e, 0.1)", "d"), 1e-4F);
    assert_indexed(scene(*state, 8, "50.0", "d = mixed(e, d, 0.05)", "mixed(d, p.y + 1.0, 0.05)"), 5e-5F);
}

static void a_part_that_reappears_far_away_is_kept(void **state) {
    assert_indexed(scene(*state, 9, "ball(mod(p + 20.0, 40.0) - 20.0, 500.0)", "d = min(d, e)", "d"), 0);
}

static void a_loop_over_parts_is_indexed(void **state) {
    const char *text = "float f(vec3 p) { float d = p.y + 1.0; for (int i = 1; i < 400; i++)"
                       "    d = min(d, length(p - sin(float(i) * vec3(1.1, 2.3, 3.7))) - 0.04); return d; }";
    assert_indexed(plan_simplify(compile_text(*state, text)), 0);
}

static void what_would_not_gain_is_left_alone(void **state) {
    const char *texts[] = {"float f(vec3 p) { return min(length(p) - 1.0, p.y); }",
                           // Planes, parts that could be anywhere, and a sum.
                           "float f(vec3 p) { float d = 9.0; for (int i = 0; i < 400; i++) d = min(d, dot(p, "
                           "sin(float(i) * vec3(1, 2, 3))) + 1.0); return d; }",
                           "uniform float r; float f(vec3 p) { float d = 9.0; for (int i = 0; i < 400; i++) "
                           "d = min(d, length(p - float(i)) - r); return d; }",
                           "float f(vec3 p) { float d = 0.0; for (int i = 0; i < 400; i++) d += length(p - "
                           "float(i)); return d; }"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const IrFunction *function = plan_simplify(compile_text(*state, texts[i]));
        assert_ptr_equal(pass_index_unions(function), function);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(unions_are_exact_however_they_are_written),
        ARENA_TEST(unions_of_random_programs_are_exact),
        ARENA_TEST(holes_are_exact),
        ARENA_TEST(a_union_that_is_used_oddly_stays_exact_far_away),
        ARENA_TEST(smooth_unions_are_within_a_thousandth_of_their_blend),
        ARENA_TEST(a_part_that_reappears_far_away_is_kept),
        ARENA_TEST(a_loop_over_parts_is_indexed),
        ARENA_TEST(what_would_not_gain_is_left_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
