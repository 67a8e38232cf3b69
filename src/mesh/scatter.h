// Seeded random points: in a box, and evenly over a mesh.

#pragma once

#include "mesh/surface.h"

// The state of a random sequence is any number.
void scatter_in_box(uint64_t *random, const IsomarchBox *box, float *point);
// Moves the point by a normal deviate on each axis.
void scatter_about(uint64_t *random, float spread, float *point);

// For each triangle, the area up to its end.
double *scatter_sum_areas(Arena *arena, const Surface *surface);
void scatter_on_surface(uint64_t *random, const Surface *surface, const double *areas, float *point);
