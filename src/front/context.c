// A distance function lifted out of a shader often depends on what the shader does before it marches: globals
// set from the time, and arguments after the point. So the shader is run up to its first call of the
// function, and those values are kept.

#include "front/lower.h"

enum { DEEPEST = 400, UNAVAILABLE = UINT32_MAX };

void context_capture(Lowering *lowering, const IrValue *arguments) {
    CallContext *context = &lowering->context;
    if (context->globals) return;
    context->globals =
        arena_copy(lowering->arena, lowering->cells.items, lowering->global_count * sizeof(IrValue));
    context->arguments = arguments;
}

// The value computed again outside every region, as in the first round of its loops; UNAVAILABLE if it cannot
// be.
static IrValue bring_out(IrBuilder *builder, IrValue *known, IrValue value, int depth) {
    IrInstruction instruction = *ir_at(builder, value);
    if (!builder->regions.items[value]) return value;
    if (known[value]) return known[value];
    bool is_pure =
        ir_is_arithmetic(instruction.op) || instruction.op == IR_MERGE || instruction.op == IR_CARRY;
    if (!is_pure || depth == DEEPEST) return UNAVAILABLE;
    IrValue operands[3] = {};
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        if ((operands[i] = bring_out(builder, known, instruction.operands[i], depth + 1)) == UNAVAILABLE)
            return known[value] = UNAVAILABLE;
    if (instruction.op == IR_CARRY) return known[value] = operands[0];
    return known[value] = ir_apply(builder, instruction.op == IR_MERGE ? IR_SELECT : instruction.op,
                                   operands[0], operands[1], operands[2]);
}

static void restore(Lowering *lowering, IrValue *known, IrValue captured, IrValue *value) {
    IrValue outside = bring_out(lowering->builder, known, captured, 0);
    if (outside != UNAVAILABLE && ir_at(lowering->builder, outside)->op != IR_UNDEFINED) *value = outside;
}

void context_restore(Lowering *lowering, IrValue *arguments, uint32_t argument_count) {
    enum { POINT = 3 };
    const CallContext *context = &lowering->context;
    if (!context->globals) return;
    IrValue *known = ARENA_NEW(lowering->arena, IrValue, lowering->builder->instructions.count);
    for (Cell cell = lowering->discarded + 1; cell < lowering->global_count; cell++)
        restore(lowering, known, context->globals[cell], &lowering->cells.items[cell]);
    for (uint32_t i = POINT; i < argument_count; i++)
        restore(lowering, known, context->arguments[i], &arguments[i]);
}
