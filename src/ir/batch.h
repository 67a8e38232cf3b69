// Runs a function with no branches or loops on many sets of arguments at once. It needs no compiling, so it
// suits work that is over before machine code would be ready.

#pragma once

#include "ir/ir.h"

enum { IR_BATCH_LANES = 64 };

typedef struct IrLanes {
    alignas(64) IrWord words[IR_BATCH_LANES];
} IrLanes;

typedef struct IrBatchStep IrBatchStep;

typedef struct IrBatch {
    IrLanes *arguments; // for each parameter; the caller fills them in, and a run leaves them as they are
    const IrLanes **outputs;
    const IrBatchStep *steps;
    size_t step_count;
} IrBatch;

// The function holds constants, parameters and arithmetic alone.
IrBatch ir_batch_create(Arena *arena, const IrFunction *function);
void ir_batch_run(const IrBatch *batch);
