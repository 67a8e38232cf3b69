// Finds where the surface crosses an edge, by false position with halving as a safeguard, and its normal
// there by differences. Those need no second function compiled, and smooth a fractal's finest detail away.

#include "mesh/grid.h"

#include <float.h>
#include <string.h>

enum { MOST_ROUNDS = 18, TAPS = 6 };

static const float PRECISION = 2e-4F; // in cells
// By how much, as a share of the slope, it must change between taps for there to be a crease.
static const float CREASE = 0.02F;

typedef struct Locator {
    const Grid *grid;
    Crossing *crossings;
    Bracket *brackets;
    float tap_reach, rounding;
    int round;
    uint32_t *pending; // SURFACE_NONE once a crossing is found
    float (*points)[3], *distances;
} Locator;

static size_t keep_pending(uint32_t *pending, size_t count) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        pending[left] = pending[i];
        left += pending[i] != SURFACE_NONE;
    }
    return left;
}

// ---- Roots ----

// A field that is never negative is flat inside, and one that jumps draws false position to one end.
static float next_guess(const Bracket *bracket, int round) {
    float share = bracket->values[0] / (bracket->values[0] - bracket->values[1]);
    if (!(share > 0 && share < 1) || (round > 2 && round % 3)) share = 0.5F;
    return bracket->ends[0] + share * (bracket->ends[1] - bracket->ends[0]);
}

static void guess(void *context, size_t first, size_t end) {
    const Locator *locator = context;
    for (size_t i = first; i < end; i++) {
        Crossing *crossing = &locator->crossings[locator->pending[i]];
        crossing->point[crossing->axis] = next_guess(&locator->brackets[locator->pending[i]], locator->round);
        memcpy(locator->points[i], crossing->point, sizeof crossing->point);
    }
}

static void narrow(void *context, size_t first, size_t end) {
    const Locator *locator = context;
    float tolerance = PRECISION * (float)locator->grid->cell + locator->rounding;
    for (size_t i = first; i < end; i++) {
        Crossing *crossing = &locator->crossings[locator->pending[i]];
        Bracket *bracket = &locator->brackets[locator->pending[i]];
        float value = locator->distances[i], width = fabsf(bracket->ends[1] - bracket->ends[0]);
        float rise = bracket->values[1] - bracket->values[0];
        bool on_surface = bracket->values[0] < 0 && rise < FLT_MAX && fabsf(value) * width < tolerance * rise;
        bracket->ends[!(value <= 0)] = crossing->point[crossing->axis];
        bracket->values[!(value <= 0)] = value;
        if (on_surface || width < 2 * tolerance) locator->pending[i] = SURFACE_NONE;
    }
}

static bool find_roots(Locator *locator, size_t count) {
    Pool *pool = locator->grid->mesher->pool;
    for (size_t i = 0; i < count; i++) locator->pending[i] = (uint32_t)i;
    for (; count && locator->round < MOST_ROUNDS; locator->round++) {
        pool_run_ranges(pool, guess, locator, count);
        if (!grid_evaluate(locator->grid, *locator->points, count, locator->distances)) return false;
        pool_run_ranges(pool, narrow, locator, count);
        count = keep_pending(locator->pending, count);
    }
    return true;
}

// ---- Normals ----

static void lay_taps_round(const Crossing *crossing, float reach, float (*points)[3]) {
    for (size_t tap = 0; tap < TAPS; tap++) {
        memcpy(points[tap], crossing->point, sizeof *points);
        points[tap][tap / 2] += tap % 2 ? reach : -reach;
    }
}

static void lay_taps(void *context, size_t first, size_t end) {
    const Locator *locator = context;
    for (size_t i = first; i < end; i++)
        lay_taps_round(&locator->crossings[i], locator->tap_reach, &locator->points[TAPS * i]);
}

static float value_at_crossing(const Locator *locator, size_t index) {
    const Crossing *crossing = &locator->crossings[index];
    return locator->brackets[index]
        .values[crossing->point[crossing->axis] != locator->brackets[index].ends[0]];
}

static void set_normal(Crossing *crossing, const float *slopes) {
    crossing->slope = sqrtf(slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2]);
    if (!(crossing->slope > 0 && crossing->slope < FLT_MAX)) crossing->slope = 0;
    for (int axis = 0; axis < 3; axis++)
        crossing->normal[axis] = crossing->slope ? slopes[axis] / crossing->slope : 0;
    if (!crossing->slope) crossing->normal[crossing->axis] = crossing->starts_inside ? 1 : -1;
}

// Leaves pending those whose taps straddle a crease.
static void read_normals(void *context, size_t first, size_t end) {
    const Locator *locator = context;
    for (size_t i = first; i < end; i++) {
        bool flat_inside = locator->brackets[i].values[0] == 0;
        float slopes[3], bend = 0, middle = value_at_crossing(locator, i);
        for (size_t axis = 0; axis < 3; axis++) {
            size_t tap = TAPS * i + 2 * axis;
            float below = locator->distances[tap], above = locator->distances[tap + 1];
            slopes[axis] = (above - below) / (locator->points[tap + 1][axis] - locator->points[tap][axis]);
            // Where the inside is flat, only one tap of the two has risen.
            if (flat_inside && below * above == 0) slopes[axis] *= 2;
            bend += fabsf(above + below - 2 * middle);
        }
        set_normal(&locator->crossings[i], slopes);
        bool creased = !flat_inside && bend > CREASE * locator->tap_reach * locator->crossings[i].slope;
        locator->pending[i] = creased ? (uint32_t)i : SURFACE_NONE;
    }
}

// Takes each slope from the side on which two taps lie straightest (Harten et al. 1987), which is the side
// that keeps to the crossing's own face.
static void read_one_sided_normal(const Locator *locator, size_t index, float (*far_points)[3],
                                  const float *far) {
    Crossing *crossing = &locator->crossings[index];
    float middle = value_at_crossing(locator, index), slopes[3],
          least_bends[] = {INFINITY, INFINITY, INFINITY};
    for (size_t axis = 0; axis < 3; axis++) slopes[axis] = crossing->normal[axis] * crossing->slope;
    for (size_t tap = 0; tap < TAPS; tap++) {
        size_t axis = tap / 2, near = TAPS * index + tap;
        float slope = (far[tap] - middle) / (far_points[tap][axis] - crossing->point[axis]);
        float bend = fabsf(slope - (locator->distances[near] - middle) /
                                       (locator->points[near][axis] - crossing->point[axis]));
        if (bend < least_bends[axis]) least_bends[axis] = bend, slopes[axis] = slope;
    }
    set_normal(crossing, slopes);
}

static bool find_normals(Locator *locator, Arena *arena, size_t count) {
    const Grid *grid = locator->grid;
    pool_run_ranges(grid->mesher->pool, lay_taps, locator, count);
    if (!grid_evaluate(grid, *locator->points, TAPS * count, locator->distances)) return false;
    pool_run_ranges(grid->mesher->pool, read_normals, locator, count);
    count = keep_pending(locator->pending, count);
    float (*points)[3] = arena_allocate(arena, TAPS * count * sizeof *points);
    float *distances = ARENA_NEW(arena, float, count *TAPS);
    for (size_t i = 0; i < count; i++)
        lay_taps_round(&locator->crossings[locator->pending[i]], 2 * locator->tap_reach, &points[TAPS * i]);
    if (!grid_evaluate(grid, *points, TAPS * count, distances)) return false;
    for (size_t i = 0; i < count; i++)
        read_one_sided_normal(locator, locator->pending[i], &points[TAPS * i], &distances[TAPS * i]);
    return true;
}

bool crossings_locate(const Grid *grid, Crossing *crossings, Bracket *brackets, size_t count) {
    Arena arena = {};
    float cell = (float)grid->cell,
          rounding = FLT_EPSILON * (float)vector_length(vector_from(crossings->point));
    Locator locator = {grid,
                       crossings,
                       brackets,
                       fminf(fmaxf(cell / 128, 256 * rounding), cell / 4),
                       rounding,
                       .pending = ARENA_NEW(&arena, uint32_t, count),
                       .points = arena_allocate(&arena, TAPS * count * sizeof *locator.points),
                       .distances = ARENA_NEW(&arena, float, TAPS *count)};
    bool ok = find_roots(&locator, count) && find_normals(&locator, &arena, count);
    arena_free(&arena);
    return ok;
}
