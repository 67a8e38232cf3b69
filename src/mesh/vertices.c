// Puts each vertex where the tangent planes of its crossings meet, by least squares. A sharp edge or corner
// often lies beyond the cell that sees its faces, so a vertex may leave its cell if the field agrees that it
// is on the surface.

#include "mesh/grid.h"

#include <string.h>

// Normals that are all this near their mean, as a cosine, belong to one smooth face.
static const double SMOOTH = 0.997;
// Of the greatest eigenvalue: a smaller one is noise or gentle curvature, and not an edge.
static const double LEAST_EIGENVALUE = 0.004;
// In cells: how far from its own a vertex may go, and how far from the surface it may be inside and outside
// that.
static const double FURTHEST = 4, ERROR_INSIDE = 0.25, ERROR_OUTSIDE = 0.06;

typedef struct Placer {
    Draft *draft;
    const Quads *quads;
} Placer;

typedef struct Planes {
    const Crossing *crossings[12];
    size_t count;
    Vector centre, normal; // the mean point, and the sum of the normals
} Planes;

static Planes gather_planes(const Placer *placer, size_t vertex) {
    const Quads *quads = placer->quads;
    Planes planes;
    planes.count = quads->first_use[vertex + 1] - quads->first_use[vertex];
    planes.centre = planes.normal = (Vector){};
    for (size_t i = 0; i < planes.count; i++) {
        planes.crossings[i] = &placer->draft->grid->crossings[quads->uses[quads->first_use[vertex] + i]];
        planes.centre = vector_add(planes.centre, vector_from(planes.crossings[i]->point));
        planes.normal = vector_add(planes.normal, vector_from(planes.crossings[i]->normal));
    }
    planes.centre = vector_scale(planes.centre, 1.0 / (double)planes.count);
    return planes;
}

static bool is_smooth(const Planes *planes) {
    double least = SMOOTH * vector_length(planes->normal);
    for (size_t i = 0; i < planes->count; i++)
        if (!(vector_dot(planes->normal, vector_from(planes->crossings[i]->normal)) > least)) return false;
    return true;
}

// How strongly the planes couple two directions; for one unit direction, how firmly they hold it.
static double stiffness(const Planes *planes, Vector a, Vector b) {
    double sum = 0;
    for (size_t i = 0; i < planes->count; i++) {
        Vector normal = vector_from(planes->crossings[i]->normal);
        sum += vector_dot(normal, a) * vector_dot(normal, b);
    }
    return sum;
}

// The best move from the centre along one of the principal directions.
static Vector best_move(const Planes *planes, Vector direction) {
    double pull = 0;
    for (size_t i = 0; i < planes->count; i++) {
        Vector normal = vector_from(planes->crossings[i]->normal);
        pull += vector_dot(normal, direction) *
                vector_dot(normal, vector_subtract(vector_from(planes->crossings[i]->point), planes->centre));
    }
    return vector_scale(direction, pull / stiffness(planes, direction, direction));
}

// Jacobi's method: turns each pair of axes until the normals do not couple them.
static void find_principal_directions(const Planes *planes, Vector *axes) {
    for (int turn = 0, still = 0; turn < 15 && still < 3; turn++) {
        Vector *a = &axes[turn % 3], *b = &axes[(turn + 1) % 3];
        double coupling = stiffness(planes, *a, *b);
        still = fabs(coupling) < 1e-6 ? still + 1 : 0;
        if (still) continue;
        double ratio = (stiffness(planes, *a, *a) - stiffness(planes, *b, *b)) / (2 * coupling);
        double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1)),
               cosine = 1 / sqrt(tangent * tangent + 1);
        Vector turned = vector_scale(vector_add(*a, vector_scale(*b, tangent)), cosine);
        *b = vector_scale(vector_subtract(*b, vector_scale(*a, tangent)), cosine);
        *a = turned;
    }
}

// Returns how many directions the planes pin down.
static uint8_t solve(const Planes *planes, Vector *point) {
    *point = planes->centre;
    if (is_smooth(planes)) {
        *point = vector_add(*point, best_move(planes, vector_unit(planes->normal)));
        return 1;
    }
    Vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    find_principal_directions(planes, axes);
    uint8_t rank = 0;
    for (int i = 0; i < 3; i++) {
        if (stiffness(planes, axes[i], axes[i]) < LEAST_EIGENVALUE * (double)planes->count) continue;
        *point = vector_add(*point, best_move(planes, axes[i]));
        rank++;
    }
    // One direction, from normals that are not alike, means two sides of something thin.
    return rank == 1 && vector_length(planes->normal) < 0.9 * (double)planes->count ? 0 : rank;
}

static void retreat(const Draft *draft, size_t vertex) {
    memcpy(draft->surface.positions[vertex], draft->refuges[vertex], sizeof *draft->refuges);
    draft->ranks[vertex] = 0;
}

static void place_vertices(void *context, size_t first, size_t end) {
    const Placer *placer = context;
    Draft *draft = placer->draft;
    for (size_t vertex = first; vertex < end; vertex++) {
        Planes planes = gather_planes(placer, vertex);
        IsomarchBox box = grid_cell_box(placer->draft->grid, placer->quads->cells[vertex]);
        Vector point, middle = vector_scale(vector_add(vector_from(box.low), vector_from(box.high)), 0.5);
        vector_store(vector_add(vector_scale(planes.centre, 0.95), vector_scale(middle, 0.05)),
                     draft->refuges[vertex]);
        draft->ranks[vertex] = solve(&planes, &point);
        vector_store(point, draft->surface.positions[vertex]);
        if (!draft->ranks[vertex] ||
            !(vector_length(vector_subtract(point, middle)) < FURTHEST * draft->grid->cell))
            retreat(draft, vertex);
    }
}

static bool is_on_surface(const Placer *placer, size_t vertex, float distance) {
    Planes planes = gather_planes(placer, vertex);
    IsomarchBox box = grid_cell_box(placer->draft->grid, placer->quads->cells[vertex]);
    float slope = INFINITY;
    for (size_t i = 0; i < planes.count; i++) slope = fminf(slope, planes.crossings[i]->slope);
    bool inside = box_excess(&box, placer->draft->surface.positions[vertex]) < 0;
    return fabsf(distance) <= (inside ? ERROR_INSIDE : ERROR_OUTSIDE) * placer->draft->grid->cell * slope;
}

static bool check_sharp_vertices(const Placer *placer) {
    enum { AT_ONCE = 1 << 16 };
    Draft *draft = placer->draft;
    Arena arena = {};
    float (*points)[3] = arena_allocate(&arena, AT_ONCE * sizeof *points),
          *distances = ARENA_NEW(&arena, float, AT_ONCE);
    size_t *vertices = ARENA_NEW(&arena, size_t, AT_ONCE);
    bool ok = true;
    for (size_t next = 0; ok && next < draft->surface.vertex_count;) {
        size_t count = 0;
        for (; next < draft->surface.vertex_count && count < AT_ONCE; next++) {
            if (draft->ranks[next] < 2) continue;
            memcpy(points[count], draft->surface.positions[next], sizeof *points);
            vertices[count++] = next;
        }
        ok = grid_evaluate(draft->grid, *points, count, distances);
        for (size_t i = 0; ok && i < count; i++)
            if (!is_on_surface(placer, vertices[i], distances[i])) retreat(draft, vertices[i]);
    }
    arena_free(&arena);
    return ok;
}

bool vertices_place(Draft *draft, Arena *arena, const Quads *quads) {
    draft->refuges = arena_allocate(arena, quads->vertex_count * sizeof *draft->refuges);
    draft->ranks = ARENA_NEW(arena, uint8_t, quads->vertex_count);
    Placer placer = {draft, quads};
    pool_run_ranges(draft->grid->mesher->pool, place_vertices, &placer, quads->vertex_count);
    return check_sharp_vertices(&placer);
}
