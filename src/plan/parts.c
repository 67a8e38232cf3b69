// Indexes the field once, and gives the index its reach.

#include "plan/parts.h"

#include "ir/copy.h"
#include "passes/passes.h"
#include "plan/plan.h"

FieldForm parts_choose_form(Planner *planner, FieldForm wanted) {
    Field *field = &planner->field;
    if (wanted != FIELD_WHOLE && !field->indexed) field->indexed = pass_index_unions(field->function);
    return field->indexed == field->function ? FIELD_WHOLE : wanted;
}

const IrFunction *parts_field(Planner *planner, FieldForm form) {
    if (form == FIELD_WHOLE) return planner->field.function;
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
