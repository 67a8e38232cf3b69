// Collapses edges by the quadric error (Garland and Heckbert 1997), a batch of cheap ones at a time. A
// collapse that would pinch the mesh or turn a triangle over is never made, and one that makes triangles meet
// is undone, so the mesh stays as sound as it was.

#include "mesh/intersections.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NEIGHBOURS = 32, PASSES_OF_REST = 4, PRICE_SAMPLES = 1024 };

// The cosine of the furthest that a triangle may turn, and its least height as a share of its sides.
static const double STEEPEST_TURN = 0.5, THINNEST = 1e-3;
// An edge costs as much as an error of this share of its length, so that flat faces are thinned evenly.
static const double LENGTH_PRICE = 1e-3;

// The sum of the squares of a point's distances from some planes, each weighted by its area.
typedef struct Quadric {
    double terms[10], weight;
} Quadric;

typedef struct Choice {
    uint32_t target; // SURFACE_NONE if the vertex cannot go
    float price;
    int rests_until; // the pass from which it may be tried again
} Choice;

typedef struct Simplifier {
    Surface *surface;
    Pool *pool;
    Vector origin;
    double most_error;
    int pass;
    Quadric *quadrics;
    Choice *choices;
} Simplifier;

// ---- Prices ----

static void add_quadric(Quadric *sum, const Quadric *other) {
    for (size_t i = 0; i < COUNT_OF(sum->terms); i++) sum->terms[i] += other->terms[i];
    sum->weight += other->weight;
}

static Quadric products_of(Vector a, double last, double weight) {
    Quadric products = {.weight = weight};
    const double factors[] = {a.x, a.y, a.z, last};
    for (int i = 0, term = 0; i < 4; i++)
        for (int j = 0; j <= i; j++) products.terms[term++] = weight * factors[i] * factors[j];
    return products;
}

static Vector point_of(const Simplifier *simplifier, uint32_t vertex) {
    return vector_subtract(surface_point(simplifier->surface, vertex), simplifier->origin);
}

static void start_quadrics(void *context, size_t first, size_t end) {
    const Simplifier *simplifier = context;
    const Surface *surface = simplifier->surface;
    for (uint32_t vertex = (uint32_t)first; vertex < end; vertex++) {
        FOR_CORNERS(corner, surface, vertex) {
            Vector normal = surface_normal(surface, &surface->indices[corner - corner % 3]);
            double size = vector_length(normal);
            if (!(size > 0)) continue;
            normal = vector_scale(normal, 1 / size);
            Quadric plane = products_of(normal, -vector_dot(normal, point_of(simplifier, vertex)), size);
            add_quadric(&simplifier->quadrics[vertex], &plane);
        }
    }
}

// The mean square of the distances from the planes of `from` to the place of `to`.
static double square_error(const Simplifier *simplifier, uint32_t from, uint32_t to) {
    static const double REPEATS[] = {1, 2, 1, 2, 2, 1, 2, 2, 2, 1};
    const Quadric *quadric = &simplifier->quadrics[from], point = products_of(point_of(simplifier, to), 1, 1);
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(REPEATS); i++) sum += REPEATS[i] * quadric->terms[i] * point.terms[i];
    return fabs(sum) / quadric->weight;
}

static double square_length(const Surface *surface, uint32_t a, uint32_t b) {
    Vector side = vector_subtract(surface_point(surface, a), surface_point(surface, b));
    return vector_dot(side, side);
}

static bool keeps_shape(const Surface *surface, uint32_t from, uint32_t to) {
    int neighbours = 0;
    FOR_CORNERS(corner, surface, to) neighbours++;
    FOR_CORNERS(corner, surface, from) {
        uint32_t b = surface->indices[corner_after(corner)], c = surface->indices[corner_before(corner)];
        if (b == to || c == to) continue;
        Vector old = surface_normal(surface, (uint32_t[]){from, b, c}),
               new = surface_normal(surface, (uint32_t[]){to, b, c});
        double size = vector_length(new);
        if (!(vector_dot(old, new) > STEEPEST_TURN * vector_length(old) * size) ||
            ++neighbours > MOST_NEIGHBOURS ||
            size < THINNEST * (square_length(surface, to, b) + square_length(surface, to, c)))
            return false;
    }
    return true;
}

static void choose_targets(void *context, size_t first, size_t end) {
    const Simplifier *simplifier = context;
    const Surface *surface = simplifier->surface;
    for (uint32_t vertex = (uint32_t)first; vertex < end; vertex++) {
        Choice *choice = &simplifier->choices[vertex];
        *choice = (Choice){SURFACE_NONE, INFINITY, choice->rests_until};
        if (simplifier->pass < choice->rests_until) continue;
        FOR_CORNERS(corner, surface, vertex) {
            uint32_t to = surface->indices[corner_after(corner)];
            double error = square_error(simplifier, vertex, to),
                   price = error + LENGTH_PRICE * LENGTH_PRICE * square_length(surface, vertex, to);
            if (price < choice->price && error <= simplifier->most_error &&
                keeps_shape(surface, vertex, to) && surface_can_collapse(surface, corner))
                choice->target = to, choice->price = (float)price;
        }
    }
}

static int compare_prices(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The price under which about half of the choices lie, or just enough of them for `wanted` collapses.
static float find_price_limit(const Simplifier *simplifier, size_t wanted) {
    float prices[2 * PRICE_SAMPLES];
    size_t possible = 0, count = 0, vertices = simplifier->surface->vertex_count;
    for (size_t i = 0; i < vertices; i++) possible += simplifier->choices[i].target != SURFACE_NONE;
    size_t stride = 1 + possible / PRICE_SAMPLES;
    for (size_t i = 0, seen = 0; i < vertices; i++)
        if (simplifier->choices[i].target != SURFACE_NONE && seen++ % stride == 0)
            prices[count++] = simplifier->choices[i].price;
    qsort(prices, count, sizeof *prices, compare_prices);
    return count ? prices[3 * wanted / stride < count / 2 ? 3 * wanted / stride : count / 2] : 0;
}

// ---- A pass ----

// No two vertices that go in one pass are neighbours, so each triangle changes once at most.
typedef struct Pass {
    Arena arena;
    uint32_t *before; // the indices
    uint32_t *movers; // for each triangle: the vertex that has left it plus one, or 0
    bool *gone;       // for each vertex
} Pass;

static void collapse_cheapest(const Simplifier *simplifier, Pass *pass, size_t wanted) {
    Surface *surface = simplifier->surface;
    float limit = find_price_limit(simplifier, wanted);
    bool *held = ARENA_NEW(&pass->arena, bool, surface->vertex_count);
    for (uint32_t vertex = 0; vertex < surface->vertex_count && wanted; vertex++) {
        const Choice *choice = &simplifier->choices[vertex];
        if (held[vertex] || choice->target == SURFACE_NONE || choice->price > limit) continue;
        uint32_t edge = surface_find_edge(surface, vertex, choice->target);
        if (!surface_can_collapse(surface, edge)) continue;
        FOR_CORNERS(corner, surface, vertex) {
            held[surface->indices[corner_after(corner)]] = true;
            pass->movers[corner / 3] = vertex + 1;
        }
        surface_collapse(surface, edge);
        pass->gone[vertex] = true;
        wanted--;
    }
}

// What is put back may in turn meet something that has moved.
static void undo_meetings(const Simplifier *simplifier, Pass *pass) {
    Surface *surface = simplifier->surface;
    bool *suspect = ARENA_NEW(&pass->arena, bool, surface->triangle_count),
         *meeting = ARENA_NEW(&pass->arena, bool, surface->triangle_count);
    for (size_t i = 0; i < surface->triangle_count; i++) suspect[i] = pass->movers[i];
    IntersectionTree *tree = intersections_create(&pass->arena, surface, simplifier->pool);
    while (intersections_find(tree, suspect, meeting)) {
        for (size_t i = 0; i < surface->triangle_count; i++) {
            if (!meeting[i] || !pass->movers[i]) continue;
            pass->gone[pass->movers[i] - 1] = false;
            simplifier->choices[pass->movers[i] - 1].rests_until = simplifier->pass + PASSES_OF_REST;
        }
        for (size_t i = 0; i < surface->triangle_count; i++) {
            suspect[i] = pass->movers[i] && !pass->gone[pass->movers[i] - 1];
            if (!suspect[i]) continue;
            memcpy(&surface->indices[3 * i], &pass->before[3 * i], 3 * sizeof(uint32_t));
            pass->movers[i] = 0;
        }
    }
}

static void run_pass(const Simplifier *simplifier, size_t wanted) {
    Surface *surface = simplifier->surface;
    Pass pass = {};
    pass.before = arena_copy(&pass.arena, surface->indices, 3 * surface->triangle_count * sizeof(uint32_t));
    pass.movers = ARENA_NEW(&pass.arena, uint32_t, surface->triangle_count);
    pass.gone = ARENA_NEW(&pass.arena, bool, surface->vertex_count);
    surface_link(surface, &pass.arena);
    if (!simplifier->pass)
        pool_run_ranges(simplifier->pool, start_quadrics, (void *)simplifier, surface->vertex_count);
    pool_run_ranges(simplifier->pool, choose_targets, (void *)simplifier, surface->vertex_count);
    collapse_cheapest(simplifier, &pass, wanted);
    undo_meetings(simplifier, &pass);
    for (size_t vertex = 0; vertex < surface->vertex_count; vertex++)
        if (pass.gone[vertex])
            add_quadric(&simplifier->quadrics[simplifier->choices[vertex].target],
                        &simplifier->quadrics[vertex]);
    surface_drop_removed(surface);
    arena_free(&pass.arena);
}

bool surface_simplify(Surface *surface, Pool *pool, size_t triangles, float error,
                      const IsomarchProgress *progress) {
    Arena arena = {};
    Simplifier simplifier = {surface,
                             pool,
                             surface_point(surface, 0),
                             error > 0 ? (double)error * error : INFINITY,
                             0,
                             ARENA_NEW(&arena, Quadric, surface->vertex_count),
                             ARENA_NEW(&arena, Choice, surface->vertex_count)};
    bool going = true;
    for (size_t idle = 0, first = surface->triangle_count;
         going && idle <= PASSES_OF_REST && surface->triangle_count > triangles; simplifier.pass++) {
        size_t before = surface->triangle_count;
        run_pass(&simplifier, (before - triangles + 1) / 2);
        bool is_close = before - triangles <= before / 100;
        idle = before - surface->triangle_count > (is_close ? 0 : before / 500) ? 0 : idle + 1;
        going = !progress ||
                progress->report(progress->user, 1 - 0.5 * (double)surface->triangle_count / (double)first);
    }
    arena_free(&arena);
    surface_compact(surface);
    return going;
}
