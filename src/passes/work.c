// A processor looks only so far ahead, so a chain in which each operation needs the last takes several times
// as long as the same operations side by side. This follows such a processor through the function, and
// charges each instruction for how much later it is done than the one before.

#include "passes/work.h"

// Both are about right for two vectors at a time on a recent x86.
enum { LOOKAHEAD = 100, ROUNDING_LATENCY = 4 };

static int larger(int a, int b) { return a > b ? a : b; }

static int issue_cost(IrOp op) {
    enum { CALL_OVERHEAD = 8 }; // the table's cost of a call is a guess at its callee
    return op == IR_CALL ? CALL_OVERHEAD : ir_ops[op].cost;
}

static int latency(IrOp op) {
    bool rounds = op == IR_ADD || op == IR_SUB || op == IR_MUL || (op >= IR_FLOOR && op <= IR_ROUND);
    return (rounds ? ROUNDING_LATENCY : 2) * issue_cost(op);
}

const int *work_of_instructions(Arena *arena, const IrFunction *function, bool waits) {
    int *costs = ARENA_NEW(arena, int, function->count);
    int *ready = ARENA_NEW(arena, int, function->count), *done = ARENA_NEW(arena, int, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        int start = at > LOOKAHEAD ? done[at - LOOKAHEAD] : 0;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            start = larger(start, ready[instruction->operands[i]]);
        ready[at] = waits ? start + latency(instruction->op) : 0;
        done[at] = larger(done[at - 1] + issue_cost(instruction->op), ready[at]);
        costs[at] = done[at] - done[at - 1];
    }
    return costs;
}
