// Finds triangles that cross. Neighbours in the list are neighbours in space, so boxes round runs of the
// list, and round runs of those, make a good tree with no sorting.

#include "mesh/box.h"
#include "mesh/surface.h"

#include <stdatomic.h>

enum { BRANCHING = 8, MOST_LEVELS = 12 };

// The cosine of the angle between two triangles that count as folded flat.
static const double FOLDED = -0.999999;

typedef struct Search {
    const Surface *surface;
    const bool *suspect;
    atomic_bool *meeting;
    IsomarchBox *levels[MOST_LEVELS]; // level 0 has a box for each triangle
    size_t counts[MOST_LEVELS];
    int top;
    atomic_size_t pairs;
} Search;

// ---- Two triangles ----

static double turn(Vector along, Vector a, Vector b) { return vector_dot(along, vector_cross(a, b)); }

// Whether the segment from `a` to `b` passes through the triangle, given their heights above it.
static bool pierces(Vector a, Vector b, double height_a, double height_b, const Vector *triangle) {
    if (height_a * height_b > 0 || height_a == height_b) return false;
    Vector along = vector_subtract(b, a), p = vector_subtract(triangle[0], a),
           q = vector_subtract(triangle[1], a), r = vector_subtract(triangle[2], a);
    double first = turn(along, p, q), second = turn(along, q, r), third = turn(along, r, p);
    return (first >= 0 && second >= 0 && third >= 0) || (first <= 0 && second <= 0 && third <= 0);
}

// Whether an edge of `a` passes through `b`. The edges at a vertex that they share do not count.
static bool edge_pierces(const Surface *surface, const uint32_t *a, const uint32_t *b, int shared) {
    Vector normal = surface_normal(surface, b), points[3], other[3];
    double heights[3];
    for (int i = 0; i < 3; i++) other[i] = surface_point(surface, b[i]);
    for (int i = 0; i < 3; i++) {
        points[i] = surface_point(surface, a[i]);
        heights[i] = vector_dot(normal, vector_subtract(points[i], other[0]));
    }
    for (int i = 0, j = 2; i < 3; j = i++)
        if (i != shared && j != shared && pierces(points[i], points[j], heights[i], heights[j], other))
            return true;
    return false;
}

static bool triangles_meet(const Surface *surface, const uint32_t *a, const uint32_t *b) {
    int shared = 0, in_a = -1, in_b = -1;
    for (int i = 0; i < 9; i++) {
        const float *p = surface->positions[a[i / 3]], *q = surface->positions[b[i % 3]];
        if (a[i / 3] == b[i % 3])
            shared++, in_a = i / 3, in_b = i % 3;
        else if (p[0] == q[0] && p[1] == q[1] && p[2] == q[2])
            return true;
    }
    if (shared < 2) return edge_pierces(surface, a, b, in_a) || edge_pierces(surface, b, a, in_b);
    Vector m = surface_normal(surface, a), n = surface_normal(surface, b);
    return vector_dot(m, n) < 0 && vector_dot(m, n) < FOLDED * vector_length(m) * vector_length(n);
}

// ---- The tree ----

static void bound_triangles(void *context, size_t first, size_t end) {
    const Search *search = context;
    const Surface *surface = search->surface;
    for (size_t triangle = first; triangle < end; triangle++) {
        IsomarchBox box = box_nowhere();
        for (size_t i = 0; i < 3 && surface_has(surface, triangle); i++)
            box_include(&box, surface->positions[surface->indices[3 * triangle + i]]);
        search->levels[0][triangle] = box;
    }
}

static void build_tree(Search *search, Arena *arena, Pool *pool) {
    search->counts[0] = search->surface->triangle_count;
    search->levels[0] = ARENA_NEW(arena, IsomarchBox, search->counts[0]);
    pool_run_ranges(pool, bound_triangles, search, search->counts[0]);
    for (; search->counts[search->top] > BRANCHING; search->top++) {
        size_t below = search->counts[search->top], count = (below + BRANCHING - 1) / BRANCHING;
        IsomarchBox *boxes = search->levels[search->top + 1] = ARENA_NEW(arena, IsomarchBox, count);
        search->counts[search->top + 1] = count;
        for (size_t i = 0; i < below; i++) {
            if (i % BRANCHING == 0) boxes[i / BRANCHING] = box_nowhere();
            box_join(&boxes[i / BRANCHING], &search->levels[search->top][i]);
        }
    }
}

static bool is_suspect(const Search *search, size_t triangle) {
    return !search->suspect || search->suspect[triangle];
}

// Suspects that lie side by side go down the tree together.
typedef struct Party {
    size_t members[BRANCHING], count;
    IsomarchBox box;
} Party;

static void test_party(Search *search, const Party *party, size_t other) {
    const Surface *surface = search->surface;
    for (const size_t *member = party->members; member < party->members + party->count; member++) {
        if (*member >= other && is_suspect(search, other)) return;
        if (!boxes_meet(&search->levels[0][*member], &search->levels[0][other]) ||
            !triangles_meet(surface, &surface->indices[3 * *member], &surface->indices[3 * other]))
            continue;
        search->meeting[*member] = search->meeting[other] = true;
        search->pairs++;
    }
}

static void descend(Search *search, const Party *party, int level, size_t first) {
    for (size_t i = first; i < first + BRANCHING && i < search->counts[level]; i++) {
        if (!boxes_meet(&party->box, &search->levels[level][i])) continue;
        if (level)
            descend(search, party, level - 1, i * BRANCHING);
        else
            test_party(search, party, i);
    }
}

static void test_triangles(void *context, size_t first, size_t end) {
    Search *search = context;
    while (first < end) {
        Party party = {.box = box_nowhere()};
        for (size_t stop = first + BRANCHING; first < stop && first < end; first++) {
            if (!is_suspect(search, first) || !surface_has(search->surface, first)) continue;
            party.members[party.count++] = first;
            box_join(&party.box, &search->levels[0][first]);
        }
        if (party.count) descend(search, &party, search->top, 0);
    }
}

size_t surface_find_intersections(const Surface *surface, Pool *pool, const bool *suspect, bool *meeting) {
    Arena arena = {0};
    Search search = {surface, suspect, .meeting = ARENA_NEW(&arena, atomic_bool, surface->triangle_count)};
    build_tree(&search, &arena, pool);
    pool_run_ranges(pool, test_triangles, &search, surface->triangle_count);
    for (size_t i = 0; i < surface->triangle_count; i++) meeting[i] = search.meeting[i];
    arena_free(&arena);
    return search.pairs;
}
