// A union's octree as a table, and the code that looks a point up in it.

#pragma once

#include "ir/builder.h"
#include "passes/part_tree.h"

// The records of one kind of part, which end where the next kind's begin.
typedef struct PartShelf {
    const PartKind *kind;
    int32_t first;
} PartShelf;

typedef struct PartLookup {
    PartBounds bounds;
    uint32_t tree, records; // tables
    int32_t record_mask;
    int grid_depth;
    ARRAY(PartShelf) shelves;
    float low[3], high[3]; // of a box that holds every part
} PartLookup;

PartLookup part_lookup_create(Arena *arena, IrModule *module, const Union *parts, const PartBounds *bounds,
                              const PartTree *tree);

// Joins the tree's parts onto `before`. Where they are all further than `reach`, and that is not 0, a lower
// bound of `reach` or more may stand in for them.
IrValue part_lookup_emit(IrBuilder *builder, const PartLookup *lookup, const IrValue *point, IrValue before,
                         IrValue reach);
