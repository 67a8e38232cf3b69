// Replaces ops that a device lacks, or gives another meaning, with definitions made of simpler ones.

#include "ir/copy.h"
#include "passes/passes.h"

static IrValue expand(IrCopy *copy, IrValue at) {
    const IrFunction *const *definitions = copy->context;
    IrOp op = copy->source->instructions[at].op;
    if (!definitions[op]) return 0;
    IrValue arguments[] = {*ir_copied_operand(copy, at, 0), *ir_copied_operand(copy, at, 1)};
    ir_inline(copy->builder, definitions[op], arguments, ir_copied(copy, at));
    return at + 1;
}

const IrFunction *pass_expand(const IrFunction *function, const IrFunction *const definitions[IR_OP_COUNT]) {
    return ir_rewrite(function, expand, (void *)definitions);
}
