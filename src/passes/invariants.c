// Costly work that is the same on every round of a loop, such as the sine of an angle that a fractal turns
// by, is done once before it. The builder then finds that value again when the loop's own copy is made. Cheap
// work stays, since holding a packet's worth of results costs as much as computing them.

#include "ir/copy.h"
#include "passes/passes.h"

enum { SMALLEST_COST = 6 };

static IrValue move_invariants(IrCopy *copy, IrValue loop) {
    const IrInstruction *instructions = copy->source->instructions;
    if (instructions[loop].op != IR_LOOP) return 0;
    IrValue end = instructions[loop].immediate;
    Arena arena = {};
    bool *invariant = ARENA_NEW(&arena, bool, end - loop), *moved = ARENA_NEW(&arena, bool, end - loop);
    for (IrValue at = loop + 1; at < end; at++) {
        invariant[at - loop] = ir_is_arithmetic(instructions[at].op);
        for (uint32_t i = 0; i < instructions[at].operand_count; i++) {
            IrValue operand = instructions[at].operands[i];
            invariant[at - loop] &= operand < loop || invariant[operand - loop];
        }
    }
    for (IrValue at = end - 1; at > loop; at--) {
        moved[at - loop] |= invariant[at - loop] && ir_ops[instructions[at].op].cost >= SMALLEST_COST;
        for (uint32_t i = 0; moved[at - loop] && i < instructions[at].operand_count; i++)
            if (instructions[at].operands[i] > loop) moved[instructions[at].operands[i] - loop] = true;
    }
    for (IrValue at = loop + 1; at < end; at++)
        if (moved[at - loop]) ir_copy_unchanged(copy, at);
    arena_free(&arena);
    return 0;
}

const IrFunction *pass_move_invariants(const IrFunction *function) {
    return ir_rewrite(function, move_invariants, nullptr);
}
