// Division by a frame constant becomes multiplication, which may differ in the last bit. A quotient that is
// rounded to a whole number stays exact, since there the last bit decides a cell: mod(41.0, 41.0) must be 0.

#include "ir/copy.h"
#include "passes/analysis.h"
#include "passes/passes.h"

static bool rounds(IrOp op) {
    return op == IR_FLOOR || op == IR_TRUNC || op == IR_FLOAT_TO_INT || op == IR_FLOAT_TO_UINT;
}

static IrValue use_reciprocal(IrCopy *copy, IrValue at) {
    const bool *chosen = copy->context;
    if (!chosen[at]) return 0;
    IrBuilder *builder = copy->builder;
    IrValue reciprocal = ir_binary(builder, IR_DIV, ir_float(builder, 1), *ir_copied_operand(copy, at, 1));
    *ir_copied(copy, at) = ir_binary(builder, IR_MUL, *ir_copied_operand(copy, at, 0), reciprocal);
    return at + 1;
}

const IrFunction *pass_use_reciprocals(const IrFunction *function) {
    Arena arena = {};
    const bool *constant = analysis_find_frame_constants(&arena, function);
    bool *chosen = ARENA_NEW(&arena, bool, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        chosen[at] = instruction->op == IR_DIV && !constant[at] && constant[instruction->operands[1]];
        if (!rounds(instruction->op)) continue;
        const IrInstruction *rounded = &function->instructions[instruction->operands[0]];
        // ceil is the negated floor of the negation.
        chosen[rounded->op == IR_NEG ? rounded->operands[0] : instruction->operands[0]] = false;
    }
    const IrFunction *result = ir_rewrite(function, use_reciprocal, chosen);
    arena_free(&arena);
    return result;
}
