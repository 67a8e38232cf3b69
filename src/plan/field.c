// People return a distance beside a material or a colour, in any order. It is the part that behaves like one:
// it changes by about as much as the point moves, and the scene's own marcher and normal read it.

#include "plan/field.h"

#include "ir/copy.h"
#include "ir/interpreter.h"
#include "passes/passes.h"
#include "plan/lower.h"

#include <math.h>

// Arguments after the point are zero.
static const IrFunction *adapt(const IrFunction *whole, uint32_t dimensions, uint32_t output) {
    IrBuilder builder = ir_begin(whole->module);
    IrValue *arguments = ARENA_NEW(&builder.scratch, IrValue, whole->parameter_count);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, whole->output_count);
    IrValue point[3];
    for (int axis = 0; axis < 3; axis++) point[axis] = ir_parameter(&builder, IR_FLOAT);
    for (uint32_t i = 0; i < whole->parameter_count; i++)
        arguments[i] = i < dimensions ? point[i] : ir_constant(&builder, whole->parameters[i], (IrWord){});
    ir_inline(&builder, whole, arguments, outputs);
    return ir_finish(&builder, "distance", &outputs[output], 1);
}

// 1 for a slope of 1 everywhere, falling to 0 for a field that is flat or a cliff.
static float resemblance_to_distance(const IrFunction *function, const IrWord *uniforms) {
    enum { POINTS = 24 };
    const IrFunction *gradient = pass_add_fuel(pass_differentiate(function));
    IrEnvironment environment = {.uniforms = uniforms};
    float total = 0;
    for (int i = 1; i <= POINTS; i++) {
        float turn = (float)i, radius = 0.2F * turn;
        IrWord point[] = {{radius * sinf(turn)}, {radius * sinf(2.4F * turn)}, {radius * cosf(1.7F * turn)}},
               result[4];
        ir_interpret(gradient, &environment, point, result);
        float slope = hypotf(hypotf(result[1].f, result[2].f), result[3].f);
        if (slope > 0) total += fminf(slope, 1 / slope);
    }
    return total / POINTS;
}

static uint32_t dimensions_of(const FrontProgram *scene, FrontFunction function) {
    return front_is_flat(scene, function) ? 2 : 3;
}

static uint32_t choose_output(const FrontProgram *scene, FrontFunction function, const IrFunction *whole,
                              const IrWord *uniforms) {
    enum { MOST_TRIED = 32 };
    // The distance usually comes first, so a later part has to be clearly better.
    const float margin = 1.1F;
    uint32_t best = 0;
    float best_resemblance = -1;
    for (uint32_t i = 0;
         whole->output_count > 1 && i < whole->output_count && (i < MOST_TRIED || best_resemblance < 0);
         i++) {
        if (whole->instructions[whole->outputs[i]].type != IR_FLOAT) continue;
        float resemblance =
            resemblance_to_distance(adapt(whole, dimensions_of(scene, function), i), uniforms) *
            (float)(1 + 10 * front_count_reads(scene, function, i));
        if (resemblance <= margin * best_resemblance) continue;
        best = i;
        best_resemblance = resemblance;
    }
    return best;
}

bool field_extract(const FrontProgram *scene, const char *entry, const FrontLinks *links,
                   const IrWord *uniforms, Field *field, IsomarchError *error) {
    FrontFunction found = front_find_distance(scene, entry, error);
    if (!found) return false;
    uint32_t dimensions = dimensions_of(scene, found);
    FrontLinks own_links = *links;
    if (dimensions == 2) own_links.caller = 0;
    const IrFunction *whole = front_lower(scene, found, &own_links, error);
    if (!whole) return false;
    uint32_t output = choose_output(scene, found, whole, uniforms);
    *field = (Field){plan_simplify(adapt(whole, dimensions, output)), .site = front_describe(scene, found),
                     .is_flat = dimensions == 2};
    field->site.function = arena_format(links->module->arena, "%s%s", field->site.function,
                                        front_output_name(scene, found, output));
    return true;
}
