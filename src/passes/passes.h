// IR-to-IR passes. Each returns a new function in its source's module; src/plan decides their order.

#pragma once

#include "ir/ir.h"

// Lays out short loops whose trip count is fixed, so that their counters and array indices fold.
const IrFunction *pass_unroll(const IrFunction *function);
// The same for any such loop whose code would then cost no more than `budget`.
const IrFunction *pass_unroll_within(const IrFunction *function, int budget);

// For a function of a point: makes each union of many parts look up the few that matter there, or returns the
// function itself. A new function takes a reach as well. Its value stays the same wherever that is less than
// the reach, and everywhere if the reach is 0. Further out it may be a safe step, of at least the reach.
const IrFunction *pass_index_unions(const IrFunction *function);

// For a function of a point: two whose lesser it is, the first made of planes alone. Both are null if it has
// no such form.
typedef struct GroundSplit {
    const IrFunction *ground, *figure;
} GroundSplit;
GroundSplit pass_split_ground(const IrFunction *function);

// Computes before a loop what is costly and the same on each of its rounds.
const IrFunction *pass_move_invariants(const IrFunction *function);

// Turns branches that are cheaper to compute than to test into selects.
const IrFunction *pass_flatten(const IrFunction *function);

// Makes each loop that is not provably short burn fuel, so that it ends.
const IrFunction *pass_add_fuel(const IrFunction *function);

// For a function of floats with no calls: each output, followed by its derivative by each parameter.
const IrFunction *pass_differentiate(const IrFunction *function);

// Divides by multiplying where the reciprocal is the same for every ray.
const IrFunction *pass_use_reciprocals(const IrFunction *function);

// Turns min and max into a compare and select wherever an operand cannot be NaN.
const IrFunction *pass_use_comparisons(const IrFunction *function);

// Inlines definitions[op] in place of each op that has one.
const IrFunction *pass_expand(const IrFunction *function, const IrFunction *const definitions[IR_OP_COUNT]);

// Moves arithmetic on uniforms alone into `prelude`, a function with no parameters. Its outputs must be put
// in the uniform slots from `first_slot` on.
const IrFunction *pass_hoist(const IrFunction *function, uint32_t first_slot, const IrFunction **prelude);
