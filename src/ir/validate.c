// Checks a function against the rules of docs/ir.md: types, scopes, and the shape of regions.

#include "ir/ir.h"

#include <string.h>

typedef struct Validator {
    const IrFunction *function;
    IrValue *regions; // the if, else or loop that holds each instruction
    bool *open;
    IrValue region;
} Validator;

static const IrInstruction *at(const Validator *validator, IrValue value) {
    return &validator->function->instructions[value < validator->function->count ? value : 0];
}

static bool has_right_types(const Validator *validator, const IrInstruction *instruction) {
    const char *signature = ir_ops[instruction->op].signature;
    if (instruction->op == IR_CALL) {
        const IrFunction *callee = validator->function->module->callees.items[instruction->immediate];
        if (callee->parameter_count != instruction->operand_count) return false;
        for (uint32_t i = 0; i < callee->parameter_count; i++)
            if (callee->parameters[i] != at(validator, instruction->operands[i])->type) return false;
        return true;
    }
    if (strlen(signature) != 2 + instruction->operand_count) return false;
    IrType any =
        instruction->op == IR_NEXT ? at(validator, instruction->operands[0])->type : instruction->type;
    if (instruction->type != (signature[0] == 't' ? any : ir_signature_type(signature[0]))) return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        char letter = signature[2 + i];
        if (at(validator, instruction->operands[i])->type !=
            (letter == 't' ? any : ir_signature_type(letter)))
            return false;
    }
    return true;
}

static bool has_valid_immediate(const IrFunction *function, const IrInstruction *instruction) {
    uint32_t immediate = instruction->immediate;
    switch (instruction->op) {
    case IR_PARAMETER:
        return immediate < function->parameter_count && function->parameters[immediate] == instruction->type;
    case IR_CALL: return immediate < function->module->callees.count;
    case IR_TABLE: return immediate < function->module->tables.count;
    case IR_LOAD: return immediate < IR_MAX_IMAGES * IR_MAX_CHANNELS;
    default: return true;
    }
}

// The ended region whose values this operand may still name, or 0.
static IrValue handing_region(const Validator *validator, const IrInstruction *instruction,
                              uint32_t operand) {
    if (instruction->op == IR_RESULT || (instruction->op == IR_MERGE && operand == 1))
        return instruction->immediate;
    return instruction->op == IR_MERGE && operand == 2 ? at(validator, instruction->immediate)->immediate : 0;
}

static bool has_operands_in_scope(const Validator *validator, IrValue value) {
    const IrInstruction *instruction = at(validator, value);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = instruction->operands[i];
        if (operand == 0 || operand >= value) return false;
        IrValue region = validator->regions[operand];
        if (instruction->op == IR_CARRY && region == validator->region) return false;
        if (!validator->open[region] && region != handing_region(validator, instruction, i)) return false;
    }
    return true;
}

static bool is_in_place(const Validator *validator, IrValue value) {
    const IrInstruction *instruction = at(validator, value), *previous = at(validator, value - 1);
    const IrInstruction *region = at(validator, validator->region),
                        *link = at(validator, instruction->immediate);
    bool same_link = previous->immediate == instruction->immediate;
    if (previous->op == IR_NEXT && instruction->op != IR_NEXT && instruction->op != IR_END_LOOP) return false;
    switch (instruction->op) {
    case IR_NONE: return false;
    case IR_ELSE: return region->op == IR_IF && region->immediate == value;
    case IR_END_IF:
        return region->op == IR_ELSE && region->immediate == value && link->immediate == validator->region;
    case IR_END_LOOP: return region->op == IR_LOOP && region->immediate == value && link == region;
    case IR_MERGE:
        return same_link && (previous->op == IR_END_IF || previous->op == IR_MERGE) &&
               link->operands[0] == instruction->operands[0];
    case IR_RESULT: return same_link && (previous->op == IR_END_LOOP || previous->op == IR_RESULT);
    case IR_CARRY:
        return (previous->op == IR_LOOP || previous->op == IR_CARRY) && link->op == IR_NEXT &&
               link->operands[0] == value;
    case IR_NEXT: return validator->regions[instruction->operands[0]] == validator->region;
    case IR_OUTPUT: return previous->op == IR_CALL || previous->op == IR_OUTPUT;
    default: return !ir_is_leaf(instruction->op) || previous->op == IR_NONE || ir_is_leaf(previous->op);
    }
}

static void follow_regions(Validator *validator, IrValue value) {
    IrOp op = at(validator, value)->op;
    if (op == IR_ELSE || op == IR_END_IF || op == IR_END_LOOP) {
        validator->open[validator->region] = false;
        validator->region = validator->regions[validator->region];
    }
    validator->regions[value] = validator->region;
    if (op == IR_IF || op == IR_ELSE || op == IR_LOOP) validator->open[validator->region = value] = true;
}

static const char *find_fault(const Validator *validator, IrValue value) {
    if (!has_valid_immediate(validator->function, at(validator, value)))
        return "names something that is not there";
    if (!has_right_types(validator, at(validator, value))) return "has the wrong types";
    if (!has_operands_in_scope(validator, value)) return "has an operand that is out of scope";
    return is_in_place(validator, value) ? nullptr : "is out of place";
}

const char *ir_validate(Arena *arena, const IrFunction *function) {
    Validator validator = {.function = function,
                           .regions = ARENA_NEW(arena, IrValue, function->count),
                           .open = ARENA_NEW(arena, bool, function->count)};
    validator.open[0] = true;
    for (IrValue value = 1; value < function->count; value++) {
        const char *fault = find_fault(&validator, value);
        if (fault)
            return arena_format(arena, "%%%u (%s) %s", value, ir_ops[at(&validator, value)->op].name, fault);
        follow_regions(&validator, value);
    }
    if (validator.region) return arena_format(arena, "region %%%u never ends", validator.region);
    for (uint32_t i = 0; i < function->output_count; i++) {
        IrValue output = function->outputs[i];
        if (at(&validator, output)->type == IR_VOID || validator.regions[output])
            return arena_format(arena, "output %u is not a value in scope", i);
    }
    return nullptr;
}
