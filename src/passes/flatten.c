// If-conversion. Every op is safe to compute on a path that was not taken, so only cost decides.

#include "ir/copy.h"
#include "passes/passes.h"

// About what a test of every lane, and its share of mispredictions, costs.
enum { FLATTEN_BUDGET = 24 };

static IrValue flatten(IrCopy *copy, IrValue branch) {
    const IrFunction *source = copy->source;
    if (source->instructions[branch].op != IR_IF) return 0;
    int cost = 0;
    for (IrValue at = branch, end = ir_branch_end(source, branch); at < end; at++) {
        IrOp op = source->instructions[at].op;
        cost += ir_ops[op].cost;
        if (cost > FLATTEN_BUDGET || op == IR_LOOP || op == IR_BURN) return 0;
    }
    return ir_copy_flattened(copy, branch);
}

const IrFunction *pass_flatten(const IrFunction *function) { return ir_rewrite(function, flatten, nullptr); }
