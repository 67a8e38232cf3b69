// Asks interval arithmetic about the parts of a union, and finds where they lie.

#pragma once

#include "passes/interval.h"
#include "passes/unions.h"

typedef struct Cube {
    float centre[3], half;
} Cube;

// Eighth `index` of a cube. Bit 0 is set for the greater x, bit 1 for y and bit 2 for z.
static inline Cube cube_eighth(Cube cube, int index) {
    cube.half /= 2;
    for (int axis = 0; axis < 3; axis++) cube.centre[axis] += index >> axis & 1 ? cube.half : -cube.half;
    return cube;
}

typedef struct PartOracle PartOracle;

PartOracle *part_oracle_create(Arena *arena, const Union *parts);
// Questions are answered in batches: `answer` is filled in by the next flush at the latest.
void part_oracle_ask(PartOracle *oracle, uint32_t part, Cube cube, Interval *answer);
void part_oracle_flush(PartOracle *oracle);

enum { PART_WORLD_DOUBLINGS = 6 };

typedef struct PartBounds {
    // For each part: it is proved to exceed the union's blend outside `home`, as far as a cube that is larger
    // by PART_WORLD_DOUBLINGS. A floor is not bounded, nor is a part that dwarfs the rest.
    bool *bounded;
    Cube home;
    float part_size; // the median
    float slope;     // the least of any bounded part, far away
} PartBounds;

PartBounds part_bounds_find(Arena *arena, const Union *parts, PartOracle *oracle);
