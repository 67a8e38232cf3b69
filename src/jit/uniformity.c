// Divergence analysis. Everything starts uniform, and varying spreads from the parameters until it settles.

#include "jit/generator.h"

// Packets lie on a grid, and none is higher than it is wide.
bool uniformity_is_block_index(const IrFunction *kernel, IrValue value) {
    const IrInstruction *instructions = kernel->instructions, *shift = &instructions[value];
    if (shift->op != IR_ISHR || instructions[shift->operands[0]].op != IR_PARAMETER) return false;
    const IrInstruction *amount = &instructions[shift->operands[1]];
    return amount->op == IR_CONSTANT && amount->immediate < 31 && 1U << amount->immediate >= JIT_PACKET_WIDTH;
}

static bool varies(const IrFunction *function, const bool *varying, IrValue value) {
    const IrInstruction *instructions = function->instructions, *instruction = &instructions[value];
    const IrValue *operands = instruction->operands;
    switch (instruction->op) {
    case IR_PARAMETER:
    case IR_OUTPUT: return true;
    case IR_LEADER: return false;
    case IR_CARRY: return varying[operands[0]] || varying[ir_next_value(function, value)];
    // Lanes that leave a loop at different times see different values, even of a uniform counter.
    case IR_RESULT: return varying[operands[0]] || varying[instructions[instruction->immediate].immediate];
    case IR_MERGE:
        if (instructions[operands[1]].op == IR_UNDEFINED) return varying[operands[2]];
        if (instructions[operands[2]].op == IR_UNDEFINED) return varying[operands[1]];
        break;
    default: break;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (varying[operands[i]]) return true;
    return false;
}

bool *uniformity_find_varying(Arena *arena, const IrFunction *function, bool is_kernel) {
    bool *varying = ARENA_NEW(arena, bool, function->count);
    for (bool changed = true; changed;) {
        changed = false;
        for (IrValue value = 1; value < function->count; value++)
            if (!varying[value] && varies(function, varying, value) &&
                !(is_kernel && uniformity_is_block_index(function, value)))
                changed = varying[value] = true;
    }
    return varying;
}
