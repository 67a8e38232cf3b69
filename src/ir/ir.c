// The op table, modules, and simple questions about a function.

#include "ir/ir.h"

#include <string.h>

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define IR_OP_INFO(name, text, signature, cost, commutes) {text, signature, cost, commutes},
    IR_OPS(IR_OP_INFO)
#undef IR_OP_INFO
};

IrType ir_signature_type(char letter) {
    return letter == 'f' ? IR_FLOAT : letter == 'i' ? IR_INT : letter == 'b' ? IR_BOOL : IR_VOID;
}

IrModule *ir_module_create(Arena *arena) {
    IrModule *module = ARENA_NEW(arena, IrModule, 1);
    module->arena = arena;
    ir_module_add_site(module, (IrSite){});
    return module;
}

uint32_t ir_module_add_callee(IrModule *module, const IrFunction *function) {
    ARRAY_PUSH(module->arena, &module->callees, function);
    return (uint32_t)module->callees.count - 1;
}

uint32_t ir_module_add_table(IrModule *module, const IrWord *words, uint32_t count) {
    size_t size = count * sizeof *words;
    for (uint32_t i = 0; i < module->tables.count; i++) {
        const IrTable *table = &module->tables.items[i];
        if (table->count == count && memcmp(table->words, words, size) == 0) return i;
    }
    ARRAY_PUSH(module->arena, &module->tables, (IrTable){arena_copy(module->arena, words, size), count});
    return (uint32_t)module->tables.count - 1;
}

IrSiteId ir_module_add_site(IrModule *module, IrSite site) {
    ARRAY_PUSH(module->arena, &module->sites, site);
    return (IrSiteId)module->sites.count - 1;
}

int ir_cost(const IrFunction *function, IrValue begin, IrValue end) {
    int cost = 0;
    for (IrValue at = begin; at < end; at++) cost += ir_ops[function->instructions[at].op].cost;
    return cost;
}

size_t ir_size(const IrFunction *function) {
    size_t size = 0;
    for (IrValue at = 1; at < function->count; at++) {
        IrOp op = function->instructions[at].op;
        size += ir_is_arithmetic(op) ? (size_t)ir_ops[op].cost : !ir_is_leaf(op);
    }
    return size;
}

uint32_t *ir_count_uses(Arena *arena, const IrFunction *function) {
    uint32_t *uses = ARENA_NEW(arena, uint32_t, function->count);
    for (IrValue at = 0; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        for (uint32_t i = 0; i < instruction->operand_count; i++) uses[instruction->operands[i]]++;
    }
    for (uint32_t i = 0; i < function->output_count; i++) uses[function->outputs[i]]++;
    return uses;
}

bool ir_contains(const IrFunction *function, IrOp op) {
    for (IrValue at = 0; at < function->count; at++)
        if (function->instructions[at].op == op) return true;
    return false;
}
