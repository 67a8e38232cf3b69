// An octree over the home of a union, whose leaves list the parts that can decide its value there.

#pragma once

#include "passes/part_bounds.h"

enum { PART_TREE_DEPTH = 10 };

typedef struct PartCell {
    Cube cube;
    int depth;
    uint32_t children;     // the first of eight, in the order of cube_eighth; 0 for a leaf
    float low;             // of the least part
    const uint32_t *parts; // in the union's order
    uint32_t part_count;
} PartCell;

typedef ARRAY(PartCell) PartTree;

// The first cell is the root, and lists `parts`.
PartTree part_tree_build(Arena *arena, PartOracle *oracle, const PartBounds *bounds, float blend,
                         const uint32_t *parts, uint32_t part_count);
