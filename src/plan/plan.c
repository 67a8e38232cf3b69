// Links the renderer's kernels to a scene, in the IR, so that their names can never meet.

#include "plan/plan.h"

#include "ir/copy.h"
#include "passes/passes.h"
#include "plan/document.h"
#include "plan/shaders.h"

#include <string.h>

static const char *const KERNELS[PLAN_PRODUCT_COUNT] = {"color", "depth",    "normal",   "steps",
                                                        "slice", "distance", "gradient", "material"};
// The renderer's functions that load from an image, by the number that it has in a kernel.
static const struct {
    const char *name;
    uint32_t channels;
} LOADERS[] = {
    {"load_result", 4},
    {"load_points", 4},
    {"load_coarser", IR_MAX_CHANNELS},
    {"load_corner_sample", IR_MAX_CHANNELS},
    {"load_corner", 8},
    {"load_filling", 1},
    {"load_lender", 4},
};

static void make_room_for_uniforms(Planner *planner) {
    planner->uniforms.count = planner->lowering.slot_count;
    ARRAY_RESERVE(planner->lowering.module->arena, &planner->uniforms, planner->uniforms.count);
}

bool plan_link(Planner *planner, Arena *arena, const IsomarchSceneOptions *options, IsomarchDeviceKind target,
               IsomarchError *error) {
    *planner = (Planner){.lowering = {.module = ir_module_create(arena), .target = target},
                         .renderer = shaders_load_renderer(arena)};
    Document document;
    if (!document_compile(&document, &planner->lowering, options, error)) return false;
    planner->scene = document.program;
    planner->textures = document.textures;
    planner->is_fragmentarium = document.is_fragmentarium;
    const FrontUniforms *own = front_uniforms(planner->scene);
    planner->scene_slot = (uint32_t)front_uniforms(planner->renderer)->initial.count;
    planner->lowering.slot_count = planner->scene_slot + (uint32_t)own->initial.count;
    make_room_for_uniforms(planner);
    for (size_t i = 0; i < own->initial.count; i++)
        planner->uniforms.items[planner->scene_slot + i] = own->initial.items[i];
    FrontLinks links = {.module = planner->lowering.module,
                        .first_slot = planner->scene_slot,
                        .textures = document.textures,
                        .caller = document.caller};
    if (!field_extract(planner->scene, document.entry, &links, planner->uniforms.items, &planner->field,
                       error))
        return false;
    if (document.entry != options->entry)
        planner->field.site = front_describe(planner->scene, front_find_function(planner->scene, "DE"));
    return look_extract(planner, error);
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
    FieldForm form = gradient && planner->form == FIELD_FIGURE ? FIELD_WHOLE : planner->form;
    uint32_t *callee = &planner->callees[form][gradient];
    if (!*callee) {
        const IrFunction *function = parts_field(planner, form);
        *callee = 1 + plan_add_callee(planner, gradient ? pass_differentiate(function) : function);
    }
    return *callee - 1;
}

static bool link_field(Planner *planner, IrBuilder *builder, const char *name, const IrValue *point,
                       IrValue *results) {
    bool is_split = planner->form == FIELD_FIGURE;
    if (!strcmp(name, "scene_has_ground")) return *results = ir_bool(builder, is_split), true;
    if (!strcmp(name, "scene_ground") && is_split)
        return ir_inline(builder, planner->field.split.ground, point, results), true;
    bool gradient = !strcmp(name, "scene_gradient");
    if (!gradient && strcmp(name, "scene_figure") != 0) return false;
    ir_call(builder, field_callee(planner, gradient), point, results);
    return true;
}

static bool link_call(void *context, IrBuilder *builder, const char *name, const IrValue *arguments,
                      IrValue *results) {
    Planner *planner = context;
    if (link_field(planner, builder, name, arguments, results)) return true;
    for (uint32_t image = 0; image < COUNT_OF(LOADERS); image++) {
        if (strcmp(name, LOADERS[image].name) != 0) continue;
        for (uint32_t i = 0; i < LOADERS[image].channels; i++)
            results[i] = ir_load(builder, ir_load_source(image, i), arguments[0], arguments[1]);
        return true;
    }
    if (!strcmp(name, "scene_is_flat")) return *results = ir_bool(builder, planner->field.is_flat), true;
    if (!strcmp(name, "shares_samples")) return *results = ir_bool(builder, planner->sharing.samples), true;
    if (!strcmp(name, "shared_visibility")) {
        for (size_t i = 0; i < COUNT_OF(planner->sharing.visibility); i++)
            results[i] = ir_float(builder, planner->sharing.visibility[i]);
        return true;
    }
    return look_link_call(context, builder, name, arguments, results);
}

const IrFunction *plan_renderer_function(Planner *planner, const char *name) {
    FrontLinks links = {
        .module = planner->lowering.module, .hook = link_call, .context = planner, .names_functions = true};
    return shaders_lower(planner->renderer, name, &links);
}

static const IrFunction *link_kernel(Planner *planner, const char *name) {
    IrFunction linked = *plan_renderer_function(planner, name);
    if (!strcmp(name, "kernel_color") || !strcmp(name, "kernel_patched_color"))
        linked.output_count = look_channels(&planner->look);
    IrFunction kernel = *plan_lower_kernel(&planner->lowering, &linked);
    kernel.sparse = planner->sharing.samples;
    kernel.has_gaps = strstr(name, "_where_traced");
    return arena_copy(kernel.module->arena, &kernel, sizeof kernel);
}

static void add_step(Plan *plan, PlanStage stage, const IrFunction *kernel, PlanImage output,
                     PlanImage coarser) {
    plan->shapes[output].channels = (int)kernel->output_count;
    plan->steps[plan->step_count++] =
        (PlanStep){stage,
                   kernel,
                   output,
                   {PLAN_RESULT, PLAN_POINTS, coarser, PLAN_LATTICE + PLAN_PATCH_SHIFT - 1, PLAN_CORNERS,
                    PLAN_FILLINGS, PLAN_LENDER}};
}

// Step counts are the plain loop's, whether they are the picture or shading reads them.
static PlanSharing choose_sharing(Planner *planner, PlanProduct product) {
    if (planner->look.style.plain || planner->field.is_flat || product > PLAN_NORMAL) return (PlanSharing){};
    if (product != PLAN_COLOR) return (PlanSharing){.samples = true};
    LookNeeds needs = look_needs(planner);
    PlanSharing sharing = {.samples = !needs.plain_march};
    memcpy(sharing.visibility, needs.visibility, sizeof sharing.visibility);
    return sharing;
}

static void add_lattices(Planner *planner, Plan *plan, int finest) {
    const IrFunction *scout = link_kernel(planner, "kernel_scout"),
                     *refine = link_kernel(planner, "kernel_refine");
    for (int level = PLAN_LATTICE_COUNT - 1; level >= finest; level--) {
        PlanImage image = PLAN_LATTICE + level;
        bool first = level == PLAN_LATTICE_COUNT - 1;
        add_step(plan, PLAN_SAMPLE, first ? scout : refine, image, first ? image : image + 1);
        plan->shapes[image].shift = level + 1;
    }
    plan->alignment = 1 << PLAN_LATTICE_COUNT;
}

// Patches come before the last two lattices, and spare most of both.
static void add_patches(Planner *planner, Plan *plan) {
    plan->alignment = 1 << PLAN_PATCH_SHIFT;
    if (planner->sharing.samples) add_lattices(planner, plan, PLAN_PATCH_SHIFT - 1);
    add_step(plan, PLAN_SAMPLE, link_kernel(planner, "kernel_corner"), PLAN_CORNERS, PLAN_LATTICE);
    add_step(plan, PLAN_SAMPLE, link_kernel(planner, "kernel_filling"), PLAN_FILLINGS, PLAN_LATTICE);
    plan->shapes[PLAN_CORNERS].shift = plan->shapes[PLAN_FILLINGS].shift = PLAN_PATCH_SHIFT;
    if (!planner->sharing.samples) return;
    static const char *const REFINERS[PLAN_PATCH_SHIFT - 1] = {"kernel_halves_where_traced",
                                                               "kernel_quarters_where_traced"};
    for (int level = COUNT_OF(REFINERS) - 1; level >= 0; level--) {
        PlanImage image = PLAN_LATTICE + level;
        add_step(plan, PLAN_SAMPLE, link_kernel(planner, REFINERS[level]), image, image + 1);
        plan->shapes[image].shift = level + 1;
    }
}

Plan plan_create(Planner *planner, PlanProduct product) {
    Arena *arena = planner->lowering.module->arena;
    Plan plan = {.alignment = 1};
    planner->sharing = choose_sharing(planner, product);
    bool plain = product < PLAN_DISTANCES && planner->look.style.plain;
    planner->form = parts_choose_form(planner, plain                      ? FIELD_WHOLE
                                               : planner->sharing.samples ? FIELD_NEAR
                                                                          : FIELD_EXACT);
    bool patched = product == PLAN_COLOR && look_has_patches(&planner->look);
    bool stereo = product == PLAN_COLOR && planner->look.style.stereo;
    if (patched)
        add_patches(planner, &plan);
    else if (planner->sharing.samples)
        add_lattices(planner, &plan, 0);
    const char *name = KERNELS[product];
    add_step(&plan, PLAN_SAMPLE,
             link_kernel(planner,
                         patched || stereo ? "kernel_patched_color" : arena_format(arena, "kernel_%s", name)),
             PLAN_RESULT, PLAN_LATTICE);
    if (stereo && !planner->look.style.transparent)
        add_step(&plan, PLAN_SHOW_DEPTH, link_kernel(planner, "kernel_show_headset_depth"),
                 PLAN_HEADSET_DEPTH, PLAN_LATTICE);
    if (product >= PLAN_DISTANCES)
        plan.shapes[PLAN_POINTS].channels = 3;
    else
        add_step(&plan, PLAN_SHOW, link_kernel(planner, arena_format(arena, "kernel_show_%s", name)),
                 PLAN_DISPLAY, PLAN_LATTICE);
    return plan;
}
