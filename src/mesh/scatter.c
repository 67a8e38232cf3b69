// The generator is SplitMix64 (Steele, Lea and Flood 2014).

#include "mesh/scatter.h"

// From 0, and below 1.
static double next_share(uint64_t *random) {
    uint64_t word = *random += 0x9E3779B97F4A7C15U;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
    word = (word ^ word >> 27) * 0x94D049BB133111EBU;
    return (double)((word ^ word >> 31) >> 11) * 0x1p-53;
}

void scatter_in_box(uint64_t *random, const IsomarchBox *box, float *point) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] =
            (float)(box->low[axis] + next_share(random) * ((double)box->high[axis] - box->low[axis]));
}

void scatter_about(uint64_t *random, float spread, float *point) {
    for (int axis = 0; axis < 3; axis++) {
        float size = sqrtf(-2 * logf((float)(1 - next_share(random))));
        point[axis] += spread * size * cosf((float)(2 * M_PI * next_share(random)));
    }
}

double *scatter_sum_areas(Arena *arena, const Surface *surface) {
    double *areas = ARENA_NEW(arena, double, surface->triangle_count), sum = 0;
    for (size_t i = 0; i < surface->triangle_count; i++)
        areas[i] = sum += vector_length(surface_normal(surface, &surface->indices[3 * i])) / 2;
    return areas;
}

void scatter_on_surface(uint64_t *random, const Surface *surface, const double *areas, float *point) {
    double wanted = next_share(random) * areas[surface->triangle_count - 1];
    size_t triangle = 0;
    for (size_t span = surface->triangle_count; span > 1; span -= span / 2)
        triangle += areas[triangle + span / 2 - 1] <= wanted ? span / 2 : 0;
    double across = sqrt(next_share(random)), along = next_share(random);
    double weights[] = {1 - across, across * along, across * (1 - along)};
    Vector sum = {};
    for (size_t i = 0; i < 3; i++)
        sum = vector_add(
            sum, vector_scale(surface_point(surface, surface->indices[3 * triangle + i]), weights[i]));
    vector_store(sum, point);
}
