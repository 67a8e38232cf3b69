// Triangles that cross or fold onto each other, in a surface that may change between searches.

#pragma once

#include "mesh/surface.h"

#include <string.h>

// The first index from `first` that is marked, or `end`.
static inline size_t marks_next(const bool *marks, size_t first, size_t end) {
    const bool *found = memchr(marks + first, true, end - first);
    return found ? (size_t)(found - marks) : end;
}

#define FOR_MARKED(index, marks, count)                                                                      \
    for (size_t index = 0; ((index) = marks_next(marks, index, count)) < (count); (index)++)

typedef struct IntersectionTree IntersectionTree;

IntersectionTree *intersections_create(Arena *arena, const Surface *surface, Pool *pool);
// Marks each triangle in `meeting` that meets another, and returns the number of such pairs. It looks only at
// pairs that have a suspect, as each triangle must be that has moved since the last search. Null suspects
// all.
size_t intersections_find(IntersectionTree *tree, const bool *suspect, bool *meeting);
