// Finds the planes that a field joins on with its last few mins, as in min(figure(p), p.y), and parts the
// two.

#include "ir/copy.h"
#include "passes/analysis.h"
#include "passes/passes.h"

typedef enum Role { OTHER, PLANE, JOINS_PLANE } Role;

static bool is_affine(const IrInstruction *instruction, const bool *constant, const Role *roles) {
    int planes = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = instruction->operands[i];
        if (roles[operand] != PLANE && !constant[operand]) return false;
        planes += roles[operand] == PLANE;
    }
    switch (instruction->op) {
    case IR_PARAMETER: return true;
    case IR_ADD:
    case IR_SUB:
    case IR_NEG: return planes > 0;
    case IR_MUL: return planes == 1;
    case IR_DIV: return planes == 1 && constant[instruction->operands[1]];
    default: return false;
    }
}

static Role *find_roles(Arena *arena, const IrFunction *function) {
    const bool *constant = analysis_find_frame_constants(arena, function);
    Role *roles = ARENA_NEW(arena, Role, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        Extremum join = analysis_match_extremum(function, at);
        if (is_affine(&function->instructions[at], constant, roles))
            roles[at] = PLANE;
        else if (join.op == IR_MIN && (roles[join.operands[0]] || roles[join.operands[1]]))
            roles[at] = JOINS_PLANE;
    }
    return roles;
}

// The least of the union's planes, or of its other parts. Null if it has none.
static const IrFunction *gather(Arena *arena, const IrFunction *function, const Role *roles, Role wanted) {
    IrBuilder builder = ir_begin(function->module);
    IrValue point[3], whole, least = 0;
    for (int axis = 0; axis < 3; axis++) point[axis] = ir_parameter(&builder, IR_FLOAT);
    IrCopy copy = {.builder = &builder, .source = function, .arguments = point};
    ir_copy(&copy, &whole);
    bool *joined = ARENA_NEW(arena, bool, function->count);
    joined[*function->outputs] = true;
    for (IrValue at = *function->outputs; at; at--) {
        if (!joined[at]) continue;
        IrValue part = *ir_copied(&copy, at);
        if (roles[at] == wanted) least = least ? ir_binary(&builder, IR_MIN, least, part) : part;
        if (roles[at] != JOINS_PLANE) continue;
        Extremum join = analysis_match_extremum(function, at);
        joined[join.operands[0]] = joined[join.operands[1]] = true;
    }
    const IrFunction *gathered = ir_finish(&builder, function->name, least ? &least : &whole, 1);
    return least ? gathered : nullptr;
}

GroundSplit pass_split_ground(const IrFunction *function) {
    Arena arena = {};
    const Role *roles = find_roles(&arena, function);
    GroundSplit split = {};
    if (roles[*function->outputs] == JOINS_PLANE)
        split = (GroundSplit){gather(&arena, function, roles, PLANE), gather(&arena, function, roles, OTHER)};
    arena_free(&arena);
    return split.figure ? split : (GroundSplit){};
}
