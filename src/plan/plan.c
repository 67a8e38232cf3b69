// Links the renderer's kernels to a scene, in the IR, so that their names can never meet.

#include "plan/plan.h"

#include "passes/passes.h"
#include "plan/shaders.h"

#include <string.h>

static const char *const KERNELS[PLAN_PRODUCT_COUNT] = {"color", "depth",    "normal",
                                                        "steps", "distance", "gradient"};
static const char *const LOADERS[PLAN_IMAGE_COUNT] = {
    [PLAN_RESULT] = "load_result", [PLAN_POINTS] = "load_points"};

static void make_room_for_uniforms(Planner *planner) {
    planner->uniforms.count = planner->lowering.slot_count;
    ARRAY_RESERVE(planner->lowering.module->arena, &planner->uniforms, planner->uniforms.count);
}

bool plan_link(Planner *planner, Arena *arena, const IsomarchSceneOptions *options, IsomarchDeviceKind target,
               IsomarchError *error) {
    *planner = (Planner){.lowering = {.module = ir_module_create(arena), .target = target},
                         .scene = front_compile(arena, options, error),
                         .renderer = shaders_load_renderer(arena)};
    if (!planner->scene) return false;
    const FrontUniforms *own = front_uniforms(planner->scene);
    planner->scene_slot = (uint32_t)front_uniforms(planner->renderer)->initial.count;
    planner->lowering.slot_count = planner->scene_slot + (uint32_t)own->initial.count;
    make_room_for_uniforms(planner);
    for (size_t i = 0; i < own->initial.count; i++)
        planner->uniforms.items[planner->scene_slot + i] = own->initial.items[i];
    FrontLinks links = {.module = planner->lowering.module, .first_slot = planner->scene_slot};
    return field_extract(planner->scene, options->entry, &links, planner->uniforms.items, &planner->field,
                         error) &&
           look_extract(planner, error);
}

uint32_t plan_add_callee(Planner *planner, const IrFunction *function) {
    function = plan_lower(&planner->lowering, function);
    make_room_for_uniforms(planner);
    return ir_module_add_callee(planner->lowering.module, function);
}

uint32_t plan_add_prelude(Planner *planner, const IrFunction *function) {
    PlanLowering *lowering = &planner->lowering;
    PlanPrelude prelude = {pass_add_fuel(function), lowering->slot_count};
    ARRAY_PUSH(lowering->module->arena, &lowering->preludes, prelude);
    lowering->slot_count += function->output_count;
    make_room_for_uniforms(planner);
    return prelude.first_slot;
}

// The field stays a call: inlining it at each use would multiply compile time, and run no faster.
static uint32_t field_callee(Planner *planner, bool gradient) {
    if (!planner->callees[gradient]) {
        const IrFunction *function =
            gradient ? pass_differentiate(planner->field.function) : planner->field.function;
        planner->callees[gradient] = 1 + plan_add_callee(planner, function);
    }
    return planner->callees[gradient] - 1;
}

static bool link_call(void *context, IrBuilder *builder, const char *name, const IrValue *arguments,
                      IrValue *results) {
    bool gradient = !strcmp(name, "scene_gradient");
    if (gradient || !strcmp(name, "scene_distance")) {
        ir_call(builder, field_callee(context, gradient), arguments, results);
        return true;
    }
    for (uint32_t image = 0; image < PLAN_IMAGE_COUNT; image++) {
        if (!LOADERS[image] || strcmp(name, LOADERS[image]) != 0) continue;
        for (uint32_t i = 0; i < IR_MAX_CHANNELS; i++)
            results[i] = ir_load(builder, ir_load_source(image, i), arguments[0], arguments[1]);
        return true;
    }
    return look_link_call(context, builder, name, arguments, results);
}

const IrFunction *plan_renderer_function(Planner *planner, const char *name) {
    FrontLinks links = {.module = planner->lowering.module, .hook = link_call, .context = planner};
    return shaders_lower(planner->renderer, name, &links);
}

static void add_step(Planner *planner, Plan *plan, PlanStage stage, const char *name, PlanImage output) {
    IrFunction linked = *plan_renderer_function(planner, name);
    if (!strcmp(name, "kernel_color")) linked.output_count = look_channels(&planner->look);
    const IrFunction *kernel = plan_lower_kernel(&planner->lowering, &linked);
    plan->channels[output] = (int)kernel->output_count;
    plan->steps[plan->step_count++] = (PlanStep){stage, kernel, output};
}

Plan plan_create(Planner *planner, PlanProduct product) {
    Arena *arena = planner->lowering.module->arena;
    Plan plan = {0};
    add_step(planner, &plan, PLAN_SAMPLE, arena_format(arena, "kernel_%s", KERNELS[product]), PLAN_RESULT);
    if (product >= PLAN_DISTANCES)
        plan.channels[PLAN_POINTS] = 3;
    else
        add_step(planner, &plan, PLAN_SHOW, arena_format(arena, "kernel_show_%s", KERNELS[product]),
                 PLAN_DISPLAY);
    return plan;
}
