// Links the look into the renderer, and answers the host's questions about it.

#include "ir/copy.h"
#include "ir/interpreter.h"
#include "plan/look_hooks.h"
#include "plan/plan.h"

#include <string.h>

bool look_link_call(Planner *planner, IrBuilder *builder, const char *name, const IrValue *arguments,
                    IrValue *results) {
    const Look *look = &planner->look;
    const IrFunction *hook = look_hooks_find_link(look, name);
    if (hook)
        ir_inline(builder, hook, arguments, results);
    else if (!strcmp(name, "scene_has_background"))
        *results = ir_bool(builder, look->hooks[LOOK_BACKGROUND].whole);
    else if (!strcmp(name, "scene_has_shade"))
        *results = ir_bool(builder, look->hooks[LOOK_SHADE].whole);
    else if (!strcmp(name, "chosen_shading"))
        *results = ir_int(builder, (int32_t)look->style.shading);
    else if (!strcmp(name, "chosen_projection"))
        *results = ir_int(builder, (int32_t)look->style.projection);
    else if (!strcmp(name, "chosen_transparency"))
        *results = ir_bool(builder, look->style.transparent);
    else if (!strcmp(name, "chosen_patches"))
        *results = ir_bool(builder, look_has_patches(look));
    else
        return false;
    return true;
}

LookNeeds look_needs(Planner *planner) {
    enum { STEPS, CLOSEST, SHADOWS, OCCLUSION = SHADOWS + 3 };
    const bool *used =
        look_hooks_used_parameters(plan_simplify(plan_renderer_function(planner, "probe_shading")));
    LookNeeds needs = {.plain_march = used[STEPS] || used[CLOSEST]};
    for (int i = SHADOWS; i <= OCCLUSION; i++) needs.visibility[i - SHADOWS] = used[i];
    return needs;
}

LookChoices look_read_choices(const Planner *planner) {
    IrWord choices[2] = {};
    if (planner->look.choices)
        ir_interpret(planner->look.choices, &(IrEnvironment){.uniforms = planner->uniforms.items}, nullptr,
                     choices);
    return (LookChoices){choices[0].u, choices[1].u};
}

// Returns where it ran out of fuel, or 0.
static IrSiteId run_camera_function(const Planner *planner, IsomarchCamera *camera) {
    IrWord before[15], after[COUNT_OF(before)];
    static_assert(sizeof *camera == sizeof before, "shaders/isomarch/look.glsl has the same struct");
    const IrFunction *function = planner->look.hooks[LOOK_CAMERA].linked;
    if (!function) return 0;
    IrEnvironment environment = {.uniforms = planner->uniforms.items};
    memcpy(before, camera, sizeof before);
    ir_interpret(function, &environment, before, after);
    memcpy(camera, after, sizeof after);
    return environment.fault;
}

void look_adjust_camera(const Planner *planner, IsomarchCamera *camera) {
    run_camera_function(planner, camera);
}

bool look_check(const Planner *planner, const IsomarchCamera *camera, IsomarchError *error) {
    Arena arena = {};
    IsomarchCamera moved = *camera;
    IrEnvironment environment = {.uniforms = planner->uniforms.items,
                                 .fault = run_camera_function(planner, &moved)};
    for (size_t i = 0; i < planner->lowering.preludes.count; i++) {
        const IrFunction *prelude = planner->lowering.preludes.items[i].function;
        ir_interpret(prelude, &environment, nullptr, ARENA_NEW(&arena, IrWord, prelude->output_count));
    }
    arena_free(&arena);
    const IrSite *site = &planner->lowering.module->sites.items[environment.fault];
    return !environment.fault || error_at(error, site->file, site->line, "this loop does not end");
}
