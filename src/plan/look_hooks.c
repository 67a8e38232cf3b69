// Finds the scene's optional functions, and joins each to the defaults that the renderer gives it.

#include "plan/look_hooks.h"
#include "ir/copy.h"
#include "passes/passes.h"
#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// clang-format off
static const struct Signature {
    const char *name, *link, *declaration;
} SIGNATURES[LOOK_HOOK_COUNT] = {
    [LOOK_BACKGROUND] = {"isomarch_background", "scene_background",
                         "vec3 isomarch_background(vec3 direction)"},
    [LOOK_SETTINGS]   = {"isomarch_look", "scene_look",
                         "void isomarch_look(inout IsomarchLook look)"},
    [LOOK_LIGHTS]     = {"isomarch_lights", "scene_lights",
                         "void isomarch_lights(inout IsomarchLight lights[8])"},
    [LOOK_MATERIAL]   = {"isomarch_material", "scene_material",
                         "void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material)"},
    [LOOK_SHADE]      = {"isomarch_shade", "scene_shade",
                         "vec3 isomarch_shade(IsomarchHit hit)"},
    [LOOK_CAMERA]     = {"isomarch_camera", "scene_camera",
                         "void isomarch_camera(inout IsomarchCamera camera)"},
};
// clang-format on

const IrFunction *look_hooks_find_link(const Look *look, const char *name) {
    for (int kind = 0; kind < LOOK_HOOK_COUNT; kind++)
        if (!strcmp(name, SIGNATURES[kind].link)) return look->hooks[kind].linked;
    return nullptr;
}

// ---- Joining ----

// A function either changes its last argument, which holds the defaults, or returns something in their place.
static bool changes_defaults(LookHookKind kind) { return strstr(SIGNATURES[kind].declaration, "inout"); }

static IrType output_type(const IrFunction *function, uint32_t output) {
    return function->instructions[function->outputs[output]].type;
}

// The camera's defaults are the link's own parameters, so its function takes nothing before them.
static uint32_t input_count(LookHookKind kind, const IrFunction *defaults) {
    return kind == LOOK_CAMERA ? 0 : defaults->parameter_count;
}

// `own` gives its result, and then its parameters as it leaves them.
static bool fits(LookHookKind kind, const IrFunction *own, const IrFunction *defaults) {
    uint32_t inputs = input_count(kind, defaults), size = defaults->output_count;
    bool changes = changes_defaults(kind);
    bool fit = own->parameter_count == inputs + (changes ? size : 0) && own->output_count == inputs + size;
    for (uint32_t i = 0; fit && i < inputs; i++) fit = own->parameters[i] == defaults->parameters[i];
    for (uint32_t i = 0; fit && i < size; i++)
        fit = output_type(own, (changes ? inputs : 0) + i) == output_type(defaults, i);
    return fit;
}

static IrValue *declare_parameters(IrBuilder *builder, const IrFunction *like, uint32_t spare) {
    IrValue *parameters = ARENA_NEW(&builder->scratch, IrValue, like->parameter_count + spare);
    for (uint32_t i = 0; i < like->parameter_count; i++)
        parameters[i] = ir_parameter(builder, like->parameters[i]);
    return parameters;
}

static const IrFunction *join(LookHookKind kind, const IrFunction *own, const IrFunction *defaults) {
    IrBuilder builder = ir_begin(own->module);
    uint32_t inputs = input_count(kind, defaults), size = defaults->output_count;
    IrValue *arguments = declare_parameters(&builder, defaults, size);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, own->output_count);
    ir_inline(&builder, defaults, arguments, &arguments[defaults->parameter_count]);
    ir_inline(&builder, own, &arguments[defaults->parameter_count - inputs], outputs);
    return ir_finish(&builder, own->name, &outputs[changes_defaults(kind) ? inputs : 0], size);
}

// ---- Splitting off what varies ----

static bool is_constant(const IrFunction *function, uint32_t output) {
    return function->instructions[function->outputs[output]].op == IR_CONSTANT;
}

// The function with only the parameters that it uses, and only the outputs that are not constant.
static const IrFunction *varying_part(const IrFunction *whole, const bool *used) {
    IrBuilder builder = ir_begin(whole->module);
    IrValue *arguments = ARENA_NEW(&builder.scratch, IrValue, whole->parameter_count);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, whole->output_count);
    for (uint32_t i = 0; i < whole->parameter_count; i++)
        arguments[i] = (used[i] ? ir_parameter : ir_undefined)(&builder, whole->parameters[i]);
    ir_inline(&builder, whole, arguments, outputs);
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole->output_count; i++)
        if (!is_constant(whole, i)) outputs[count++] = outputs[i];
    return ir_finish(&builder, whole->name, outputs, count);
}

const bool *look_hooks_used_parameters(const IrFunction *function) {
    const uint32_t *uses = ir_count_uses(function->module->arena, function);
    bool *used = ARENA_NEW(function->module->arena, bool, function->parameter_count);
    for (IrValue at = 1; at < function->count; at++)
        if (function->instructions[at].op == IR_PARAMETER && uses[at])
            used[function->instructions[at].immediate] = true;
    return used;
}

static void reach_varying_part(Planner *planner, IrBuilder *builder, const IrFunction *part,
                               const IrValue *arguments, IrValue *outputs) {
    if (!part->output_count) return;
    if (part->parameter_count) {
        ir_call(builder, plan_add_callee(planner, part), arguments, outputs);
        return;
    }
    uint32_t slot = plan_add_prelude(planner, part);
    for (uint32_t i = 0; i < part->output_count; i++)
        outputs[i] = ir_uniform(builder, output_type(part, i), slot + i);
}

static const IrFunction *make_linked(Planner *planner, const IrFunction *whole) {
    const bool *used = look_hooks_used_parameters(whole);
    IrBuilder builder = ir_begin(whole->module);
    IrValue *arguments = declare_parameters(&builder, whole, 0);
    for (uint32_t i = 0, kept = 0; i < whole->parameter_count; i++)
        if (used[i]) arguments[kept++] = arguments[i];
    IrValue *varying = ARENA_NEW(&builder.scratch, IrValue, whole->output_count);
    reach_varying_part(planner, &builder, varying_part(whole, used), arguments, varying);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, whole->output_count);
    for (uint32_t i = 0; i < whole->output_count; i++) {
        const IrInstruction *output = &whole->instructions[whole->outputs[i]];
        outputs[i] = is_constant(whole, i)
                         ? ir_constant(&builder, output->type, (IrWord){.u = output->immediate})
                         : *varying++;
    }
    return ir_finish(&builder, whole->name, outputs, whole->output_count);
}

// ---- Finding ----

static bool refuse(const Planner *planner, FrontFunction function, const char *fault, LookHookKind kind,
                   IsomarchError *error) {
    IrSite site = front_describe(planner->scene, function);
    return error_at(error, site.file, site.line, "'%s' %s '%s'", site.function, fault,
                    SIGNATURES[kind].declaration);
}

// A misspelt function would otherwise be ignored in silence.
static bool resembles(const char *name, const char *hook) {
    const size_t start = strlen("isomarch_") + 3;
    return !strncasecmp(name, hook, start) && abs((int)strlen(name) - (int)strlen(hook)) <= 3;
}

static bool extract(Planner *planner, LookHookKind kind, FrontFunction function, IsomarchError *error) {
    if (strcmp(front_describe(planner->scene, function).function, SIGNATURES[kind].name) != 0)
        return refuse(planner, function, "is not a function that isomarch calls; did you mean", kind, error);
    FrontLinks links = {.textures = planner->textures,
                        .module = planner->lowering.module,
                        .first_slot = planner->scene_slot,
                        .returns_parameters = true};
    const IrFunction *own = front_lower(planner->scene, function, &links, error);
    if (!own) return false;
    const IrFunction *defaults = plan_renderer_function(planner, SIGNATURES[kind].link);
    if (!fits(kind, own, defaults)) return refuse(planner, function, "must be declared as", kind, error);
    planner->look.hooks[kind].whole = plan_simplify(join(kind, own, defaults));
    return true;
}

bool look_extract(Planner *planner, IsomarchError *error) {
    Look *look = &planner->look;
    for (LookHookKind kind = 0; kind < LOOK_HOOK_COUNT; kind++) {
        LookHook *hook = &look->hooks[kind];
        for (FrontFunction function = 0; (function = front_next_function(planner->scene, function));)
            if (resembles(front_describe(planner->scene, function).function, SIGNATURES[kind].name) &&
                !extract(planner, kind, function, error))
                return false;
        // Ambient light is gathered from the scene's background, which is worth doing just once a frame.
        if (kind == LOOK_SETTINGS && !hook->whole && look->hooks[LOOK_BACKGROUND].whole)
            hook->whole = plan_simplify(plan_renderer_function(planner, SIGNATURES[kind].link));
        if (hook->whole)
            hook->linked =
                kind == LOOK_CAMERA ? pass_add_fuel(hook->whole) : make_linked(planner, hook->whole);
    }
    if (look->hooks[LOOK_SETTINGS].whole) look->choices = plan_renderer_function(planner, "probe_choices");
    return true;
}
