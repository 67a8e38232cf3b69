// Turns a builder's instructions into a function: drops the dead ones, and puts the rest in the standard
// order, with leaves first, and merges and results straight after the end of their region.

#include "ir/builder.h"

#include <assert.h>

typedef struct Finish {
    IrBuilder *builder;
    bool *live;
    ARRAY(IrValue) pending;
    IrValue *follower; // the next instruction that must come straight after this one
    IrValue *renamed;
    ARRAY(IrValue) order;
} Finish;

// Whether the op's immediate names an instruction.
static bool has_link(IrOp op) { return op >= IR_IF && op <= IR_RESULT && op != IR_NEXT; }

static void keep(Finish *finish, IrValue value) {
    if (finish->live[value]) return;
    finish->live[value] = true;
    ARRAY_PUSH(&finish->builder->scratch, &finish->pending, value);
}

static void keep_dependencies(Finish *finish) {
    while (finish->pending.count) {
        const IrInstruction *instruction =
            ir_at(finish->builder, finish->pending.items[--finish->pending.count]);
        for (uint32_t i = 0; i < instruction->operand_count; i++) keep(finish, instruction->operands[i]);
        if (has_link(instruction->op)) keep(finish, instruction->immediate);
    }
}

// The end_if or end_loop that a merge or result follows, else 0.
static IrValue anchor_of(const IrBuilder *builder, IrValue value) {
    const IrInstruction *instruction = ir_at(builder, value);
    if (instruction->op != IR_MERGE && instruction->op != IR_RESULT) return 0;
    IrValue end = ir_at(builder, instruction->immediate)->immediate;
    return instruction->op == IR_MERGE ? ir_at(builder, end)->immediate : end;
}

static void place(Finish *finish, IrValue value) {
    finish->renamed[value] = (IrValue)finish->order.count;
    ARRAY_PUSH(&finish->builder->scratch, &finish->order, value);
}

static void choose_order(Finish *finish) {
    const IrBuilder *builder = finish->builder;
    IrValue count = (IrValue)builder->instructions.count;
    for (IrValue at = count - 1; at > 0; at--) {
        IrValue anchor = finish->live[at] ? anchor_of(builder, at) : 0;
        if (!anchor) continue;
        finish->follower[at] = finish->follower[anchor];
        finish->follower[anchor] = at;
    }
    place(finish, 0);
    for (IrValue at = 1; at < count; at++)
        if (finish->live[at] && ir_is_leaf(ir_at(builder, at)->op)) place(finish, at);
    for (IrValue at = 1; at < count; at++) {
        if (!finish->live[at] || finish->renamed[at]) continue;
        for (IrValue value = at; value; value = finish->follower[value]) place(finish, value);
    }
}

static const IrValue *rename_all(const Finish *finish, const IrValue *values, uint32_t count) {
    IrValue *renamed = ARENA_NEW(finish->builder->module->arena, IrValue, count);
    for (uint32_t i = 0; i < count; i++) renamed[i] = finish->renamed[values[i]];
    return renamed;
}

const IrFunction *ir_finish(IrBuilder *builder, const char *name, const IrValue *outputs, uint32_t count) {
    Arena *arena = builder->module->arena, *scratch = &builder->scratch;
    size_t total = builder->instructions.count;
    Finish finish = {.builder = builder,
                     .live = ARENA_NEW(scratch, bool, total),
                     .follower = ARENA_NEW(scratch, IrValue, total),
                     .renamed = ARENA_NEW(scratch, IrValue, total)};
    for (uint32_t i = 0; i < count; i++) keep(&finish, outputs[i]);
    keep_dependencies(&finish);
    choose_order(&finish);

    IrInstruction *instructions = ARENA_NEW(arena, IrInstruction, finish.order.count);
    for (size_t i = 0; i < finish.order.count; i++) {
        IrInstruction instruction = *ir_at(builder, finish.order.items[i]);
        instruction.operands = rename_all(&finish, instruction.operands, instruction.operand_count);
        if (has_link(instruction.op)) instruction.immediate = finish.renamed[instruction.immediate];
        instructions[i] = instruction;
    }
    IrFunction *function = ARENA_NEW(arena, IrFunction, 1);
    *function = (IrFunction){
        .module = builder->module,
        .name = name,
        .instructions = instructions,
        .count = (uint32_t)finish.order.count,
        .parameters =
            arena_copy(arena, builder->parameters.items, builder->parameters.count * sizeof(IrType)),
        .parameter_count = (uint32_t)builder->parameters.count,
        .outputs = rename_all(&finish, outputs, count),
        .output_count = count,
    };
    assert(!ir_validate(scratch, function));
    ir_abandon(builder);
    return function;
}
