// Each instruction becomes a loop over the lanes, which the C compiler turns into vector code. Values share
// rows once they are dead, so that a long function stays in the cache.

#include "ir/batch.h"

#include <assert.h>
#include <math.h>

struct IrBatchStep {
    IrOp op;
    IrLanes *result;
    const IrLanes *operands[3];
};

static IrLanes *new_rows(Arena *arena, size_t count) {
    char *memory = arena_allocate(arena, (count + 1) * sizeof(IrLanes));
    return (IrLanes *)(memory + (-(uintptr_t)memory & (alignof(IrLanes) - 1)));
}

static IrLanes *leaf_row(Arena *arena, const IrBatch *batch, const IrInstruction *leaf) {
    assert(leaf->op != IR_UNIFORM);
    if (leaf->op == IR_PARAMETER) return &batch->arguments[leaf->immediate];
    IrLanes *row = new_rows(arena, 1);
    for (int lane = 0; lane < IR_BATCH_LANES; lane++) row->words[lane].u = leaf->immediate;
    return row;
}

IrBatch ir_batch_create(Arena *arena, const IrFunction *function) {
    IrBatchStep *steps = ARENA_NEW(arena, IrBatchStep, function->count);
    IrBatch batch = {new_rows(arena, function->parameter_count),
                     ARENA_NEW(arena, const IrLanes *, function->output_count), steps, 0};
    uint32_t *uses = ir_count_uses(arena, function);
    IrLanes **rows = ARENA_NEW(arena, IrLanes *, function->count);
    ARRAY(IrLanes *) spare = {};
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        if (ir_is_leaf(instruction->op)) {
            rows[at] = leaf_row(arena, &batch, instruction);
            continue;
        }
        assert(ir_is_arithmetic(instruction->op));
        rows[at] = spare.count ? spare.items[--spare.count] : new_rows(arena, 1);
        IrBatchStep *step = &steps[batch.step_count++];
        *step = (IrBatchStep){.op = instruction->op, .result = rows[at]};
        for (uint32_t i = 0; i < COUNT_OF(step->operands); i++) {
            IrValue operand = instruction->operands[i < instruction->operand_count ? i : 0];
            step->operands[i] = rows[operand];
            if (i < instruction->operand_count && !--uses[operand] &&
                !ir_is_leaf(function->instructions[operand].op))
                ARRAY_PUSH(arena, &spare, rows[operand]);
        }
    }
    for (uint32_t i = 0; i < function->output_count; i++) batch.outputs[i] = rows[function->outputs[i]];
    return batch;
}

#define EACH_LANE(statement)                                                                                 \
    for (int i = 0; i < IR_BATCH_LANES; i++) (statement);                                                    \
    break

static inline
    __attribute__((always_inline)) void run_step(IrOp op, IrWord *restrict out, const IrWord *restrict a,
                                                 const IrWord *restrict b, const IrWord *restrict c) {
    switch (op) {
    case IR_SELECT: EACH_LANE(out[i].u = (b[i].u & -a[i].u) | (c[i].u & (a[i].u - 1)));
    case IR_ADD: EACH_LANE(out[i].f = a[i].f + b[i].f);
    case IR_SUB: EACH_LANE(out[i].f = a[i].f - b[i].f);
    case IR_MUL: EACH_LANE(out[i].f = a[i].f * b[i].f);
    case IR_DIV: EACH_LANE(out[i].f = a[i].f / b[i].f);
    case IR_MIN: EACH_LANE(out[i].f = ((a[i].f < b[i].f) | (b[i].f != b[i].f)) ? a[i].f : b[i].f);
    case IR_MAX: EACH_LANE(out[i].f = ((a[i].f > b[i].f) | (b[i].f != b[i].f)) ? a[i].f : b[i].f);
    case IR_NEG: EACH_LANE(out[i].f = -a[i].f);
    case IR_ABS: EACH_LANE(out[i].f = fabsf(a[i].f));
    case IR_SQRT: EACH_LANE(out[i].f = sqrtf(a[i].f));
    case IR_LESS: EACH_LANE(out[i].u = a[i].f < b[i].f);
    case IR_LESS_EQUAL: EACH_LANE(out[i].u = a[i].f <= b[i].f);
    case IR_AND: EACH_LANE(out[i].u = a[i].u & b[i].u);
    case IR_OR: EACH_LANE(out[i].u = a[i].u | b[i].u);
    case IR_NOT: EACH_LANE(out[i].u = a[i].u ^ 1);
    default: EACH_LANE(out[i] = ir_compute(op, a[i], b[i], c[i]));
    }
}

// The choice among clones is made before ThreadSanitizer can run.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void run_steps(const IrBatchStep *steps, size_t count) {
    for (const IrBatchStep *step = steps; step < steps + count; step++)
        run_step(step->op, step->result->words, step->operands[0]->words, step->operands[1]->words,
                 step->operands[2]->words);
}

void ir_batch_run(const IrBatch *batch) { run_steps(batch->steps, batch->step_count); }
