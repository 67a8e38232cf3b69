// Finds where a function joins many parts, and sorts the parts into kinds that differ only in their
// constants.

#pragma once

#include "ir/ir.h"

// The lesser of two values, rounded off where they are within `blend` of each other.
typedef struct Join {
    IrValue operands[2]; // 0 if the value is not a join
    float blend;
} Join;

// For each value of the function.
Join *unions_find_joins(Arena *arena, const IrFunction *function);

// Its functions take a point and then the columns of a part.
typedef struct PartKind {
    const IrFunction *distance;
    const IrFunction *step; // takes the union so far as well, and returns it with the part joined on
    uint32_t column_count;
} PartKind;

typedef struct Part {
    uint32_t kind;
    const IrWord *columns;
    IrValue value;          // in the source
    IrValue before, joined; // in a blended union: its value without this part, and with it
} Part;

typedef struct Union {
    IrValue root;
    bool negated; // it is written as a max, and its parts are the negations of their values
    float blend;  // the widest; if it is not 0, the parts are joined in order
    ARRAY(PartKind) kinds;
    ARRAY(Part) parts;
    ARRAY(IrValue) others; // that it joins with no blend, and that are too large or hold loops
} Union;

// Each array has an item for each value of the function.
typedef struct UnionSearch {
    const IrFunction *function;
    const Join *joins;
    const uint32_t *uses;
    bool *taken; // it lies on the way to the root of a union that has been gathered
} UnionSearch;

// The union at `root`, which has no parts unless it has `fewest` or more.
Union unions_gather(Arena *arena, const UnionSearch *search, IrValue root, size_t fewest);
