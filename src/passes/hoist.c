// Work that is the same for every ray of a frame, such as a rotation by iTime, is done once on the host.

#include "ir/copy.h"
#include "passes/analysis.h"
#include "passes/passes.h"

typedef struct Hoist {
    const bool *constant;
    uint32_t *slots; // for each value that the rays still need: its slot, plus one
} Hoist;

static IrValue read_slot(IrCopy *copy, IrValue at) {
    const Hoist *hoist = copy->context;
    if (!hoist->slots[at]) return 0;
    *ir_copied(copy, at) =
        ir_uniform(copy->builder, copy->source->instructions[at].type, hoist->slots[at] - 1);
    return at + 1;
}

// Copies the frame constants alone, out of whatever regions they are in.
static IrValue keep_constant(IrCopy *copy, IrValue at) {
    const Hoist *hoist = copy->context;
    if (!hoist->constant[at]) return at + 1;
    if (copy->source->instructions[at].op != IR_MERGE) return 0;
    *ir_copied(copy, at) = ir_select(copy->builder, *ir_copied_operand(copy, at, 0),
                                     *ir_copied_operand(copy, at, 1), *ir_copied_operand(copy, at, 2));
    return at + 1;
}

static bool *find_needed(Arena *arena, const IrFunction *function, const bool *constant) {
    bool *needed = ARENA_NEW(arena, bool, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        bool stays = !constant[at] || instruction->op == IR_MERGE;
        for (uint32_t i = 0; stays && i < instruction->operand_count; i++)
            needed[instruction->operands[i]] = true;
    }
    for (uint32_t i = 0; i < function->output_count; i++) needed[function->outputs[i]] = true;
    return needed;
}

const IrFunction *pass_hoist(const IrFunction *function, uint32_t first_slot, const IrFunction **prelude) {
    Arena arena = {};
    Hoist hoist = {analysis_find_frame_constants(&arena, function),
                   ARENA_NEW(&arena, uint32_t, function->count)};
    const bool *needed = find_needed(&arena, function, hoist.constant);
    IrBuilder builder = ir_begin(function->module);
    IrCopy copy = {.builder = &builder, .source = function, .rewrite = keep_constant, .context = &hoist};
    ir_copy(&copy, ARENA_NEW(&arena, IrValue, function->output_count));
    ARRAY(IrValue) outputs = {};
    for (IrValue at = 1; at < function->count; at++) {
        IrOp op = function->instructions[at].op;
        if (!hoist.constant[at] || !needed[at] || ir_is_leaf(op) || op == IR_MERGE) continue;
        ARRAY_PUSH(&arena, &outputs, *ir_copied(&copy, at));
        hoist.slots[at] = first_slot + (uint32_t)outputs.count;
    }
    *prelude = ir_finish(&builder, "prelude", outputs.items, (uint32_t)outputs.count);
    const IrFunction *result = ir_rewrite(function, read_slot, &hoist);
    arena_free(&arena);
    return result;
}
