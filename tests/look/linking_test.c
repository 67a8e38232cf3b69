// What a look leaves in the kernels, and what it asks of the plan.

#include "plan/inputs.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define BALL "#include <isomarch/look.glsl>\nfloat sdf(vec3 p) { return length(p) - 1.0; }\n"
#define LOOK(body) "void isomarch_look(inout IsomarchLook look) {" body "}"
#define MATERIAL(body) "void isomarch_material(vec3 p, vec3 n, inout IsomarchMaterial m) {" body "}"
#define SHADE(value) "vec3 isomarch_shade(IsomarchHit hit) { return vec3(" value "); }"

static Planner *link_scene(Arena *arena, const char *source) {
    Planner *planner = ARENA_NEW(arena, Planner, 1);
    IsomarchError error;
    if (!plan_link(planner, arena, &(IsomarchSceneOptions){.source = source}, ISOMARCH_DEVICE_CPU, &error))
        fail_msg("%s", error.message);
    return planner;
}

static const IrFunction *shading_of(Arena *arena, const char *source) {
    return plan_simplify(plan_renderer_function(link_scene(arena, source), "probe_shading"));
}

static void test_the_default_shading_is_arithmetic_alone(void **) {
    Arena arena = {};
    const IrFunction *shading = shading_of(&arena, BALL);
    assert_false(ir_contains(shading, IR_LOOP) || ir_contains(shading, IR_CALL));
    arena_free(&arena);
}

static void test_constant_settings_add_no_code(void **) {
    Arena arena = {};
    const IrFunction *bare = shading_of(&arena, BALL);
    const IrFunction *painted = shading_of(&arena, BALL MATERIAL("m.color = vec3(0.1, 0.2, 0.3);")
                                                       LOOK("look.bounces = 9;") SHADE("hit.color"));
    // The one call is of isomarch_shade.
    assert_false(ir_contains(painted, IR_LOOP));
    assert_in_range(painted->count, 1, bare->count + 8);
    arena_free(&arena);
}

static void test_needs_follow_what_is_read(void **) {
    static const struct {
        const char *source;
        bool plain_march, shadow, uses_time;
    } CASES[] = {
        {BALL, false, true, false},
        {BALL LOOK("look.glow = vec3(iTime);"), false, true, true},
        {BALL LOOK("look.step_occlusion = 0.1;"), true, true, false},
        {BALL LOOK("look.path_traced = true;"), false, false, false},
        {BALL MATERIAL("m.metal = p.x * iTime;"), false, true, true},
        {BALL SHADE("hit.normal"), false, false, false},
        {BALL SHADE("hit.closest"), true, false, false},
        {BALL SHADE("hit.steps, hit.shadow, 0"), true, true, false},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Arena arena = {};
        Planner *planner = link_scene(&arena, CASES[i].source);
        LookNeeds needs = look_needs(planner);
        if (needs.plain_march != CASES[i].plain_march || needs.visibility[0] != CASES[i].shadow ||
            plan_uses_time(planner) != CASES[i].uses_time)
            fail_msg("%s", CASES[i].source);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_default_shading_is_arithmetic_alone),
        cmocka_unit_test(test_constant_settings_add_no_code),
        cmocka_unit_test(test_needs_follow_what_is_read),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
