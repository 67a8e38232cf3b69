// Indexes the field once and gives the index its reach, or else sets its ground apart.

#include "plan/parts.h"

#include "ir/copy.h"
#include "passes/passes.h"
#include "plan/plan.h"

// A cheap figure is quicker to compute than to avoid.
static bool has_costly_figure(Field *field) {
    constexpr int LEAST_COST = 40;
    if (!field->split.figure) field->split = pass_split_ground(field->function);
    const IrFunction *figure = field->split.figure;
    return figure && (ir_contains(figure, IR_LOOP) || ir_cost(figure, 1, figure->count) >= LEAST_COST);
}

FieldForm parts_choose_form(Planner *planner, FieldForm wanted) {
    Field *field = &planner->field;
    if (wanted != FIELD_WHOLE && !field->indexed) field->indexed = pass_index_unions(field->function);
    if (field->indexed != field->function) return wanted;
    return wanted == FIELD_NEAR && has_costly_figure(field) ? FIELD_FIGURE : FIELD_WHOLE;
}

const IrFunction *parts_field(Planner *planner, FieldForm form) {
    if (form == FIELD_WHOLE) return planner->field.function;
    if (form == FIELD_FIGURE) return planner->field.split.figure;
    IrBuilder builder = ir_begin(planner->lowering.module);
    IrValue arguments[4] = {[3] = ir_float(&builder, 0)}, distance;
    for (int axis = 0; axis < 3; axis++) arguments[axis] = ir_parameter(&builder, IR_FLOAT);
    if (form == FIELD_NEAR) {
        const IrFunction *reach = plan_simplify(plan_renderer_function(planner, "probe_reach"));
        arguments[3] = ir_uniform(&builder, IR_FLOAT, plan_add_prelude(planner, reach));
    }
    ir_inline(&builder, planner->field.indexed, arguments, &distance);
    return ir_finish(&builder, planner->field.function->name, &distance, 1);
}
