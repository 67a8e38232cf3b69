// Copies a function through a builder. Every pass is this routine with a rewrite rule; with none, it inlines,
// folds, and drops branches and carries that turn out to be constant.

#pragma once

#include "ir/builder.h"

typedef struct IrCopy IrCopy;

// Either copies the instruction at `at`, and any after it, in its own way and returns where the copy goes
// on, or returns 0 to have it copied as it is.
typedef IrValue IrRewrite(IrCopy *copy, IrValue at);

struct IrCopy {
    IrBuilder *builder;
    const IrFunction *source;
    IrRewrite *rewrite; // may be null
    void *context;      // the rewrite's
    // Each source value may bring this many more values with it, such as its derivatives. The rewrite gives
    // them to leaves and arithmetic, 0 for none, and the copy carries them through branches and loops.
    uint32_t companions;
    const IrValue *arguments; // for each parameter, its value and then its companions
    IrValue *map;
};

// What a source value has become, followed by its companions.
static inline IrValue *ir_copied(const IrCopy *copy, IrValue value) {
    return &copy->map[(size_t)value * (1 + copy->companions)];
}
// What the operand of a source instruction has become; zeros if there is no such operand.
const IrValue *ir_copied_operand(const IrCopy *copy, IrValue at, uint32_t operand);

// Copies the whole source into the builder. `outputs` gets each output, followed by its companions.
void ir_copy(IrCopy *copy, IrValue *outputs);
// A new function with the source's parameters and outputs.
const IrFunction *ir_rewrite(const IrFunction *source, IrRewrite *rewrite, void *context);
void ir_inline(IrBuilder *builder, const IrFunction *function, const IrValue *arguments, IrValue *outputs);

// For rewrites. Each copies part of the source; those that return a value return where the copy goes on.
void ir_copy_range(IrCopy *copy, IrValue begin, IrValue end);
IrValue ir_copy_unchanged(IrCopy *copy, IrValue at);
// Computes both sides of a branch, and selects between them.
IrValue ir_copy_flattened(IrCopy *copy, IrValue branch);
// Lays a loop out `trips` times, which must be just how often it runs.
IrValue ir_copy_unrolled(IrCopy *copy, IrValue loop, int trips);
// Copies a loop that also ends once it cannot burn `fuel` a round; with 0, it burns none.
IrValue ir_copy_loop(IrCopy *copy, IrValue loop, uint32_t fuel);
