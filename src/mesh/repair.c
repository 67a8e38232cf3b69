// Dual contouring puts each triangle in the right plane, but beside a sharp edge some are turned over or have
// no area. Flips and collapses that keep to those planes mend them, and lose nothing of the shape. Triangles
// that still meet have their vertices drawn back towards their cells, and at last their short edges
// collapsed.

#include "mesh/grid.h"
#include "mesh/intersections.h"
#include "mesh/scatter.h"

#include <float.h>
#include <string.h>

enum { UNTANGLING_PASSES = 6, GENTLE_ROUNDS = 3, MOST_ROUNDS = 200 };

// Cosines of the angle between a triangle and its crossing's normal.
static const double UPRIGHT = 0.5, TRUSTED = 0.95;
// In cells: the least height of a triangle, and how far a collapse may take a vertex, or a corner, from its
// planes.
static const double THINNEST = 2e-3, DRIFT = 0.08, CORNER_DRIFT = 0.004, JITTER = 0.02;

typedef struct Repair {
    Draft *draft;
    Surface *surface;
    const Quads *quads;
    double thinnest;
    bool *tangled; // for each triangle: it may be, so the next pass looks at it
    uint64_t random;
} Repair;

static const Crossing *crossing_of(const Repair *repair, size_t triangle) {
    return &repair->draft->grid->crossings[triangle / 2];
}

// The cosine between the triangle on these vertices and the crossing of `triangle`; -2 if it is too thin.
static double uprightness(const Repair *repair, size_t triangle, const uint32_t *vertices) {
    Vector a = surface_point(repair->surface, vertices[0]);
    Vector b = vector_subtract(surface_point(repair->surface, vertices[1]), a),
           c = vector_subtract(surface_point(repair->surface, vertices[2]), a);
    Vector normal = vector_cross(b, c);
    double square = vector_dot(normal, normal);
    if (!(square > repair->thinnest * repair->thinnest * (vector_dot(b, b) + vector_dot(c, c)))) return -2;
    return vector_dot(normal, vector_from(crossing_of(repair, triangle)->normal)) / sqrt(square);
}

static int fault(const Repair *repair, size_t triangle, const uint32_t *vertices) {
    return uprightness(repair, triangle, vertices) < UPRIGHT;
}

static void touch(const Repair *repair, uint32_t vertex) {
    FOR_CORNERS(corner, repair->surface, vertex)
    repair->draft->suspect[corner / 3] = repair->tangled[corner / 3] = true;
}

// ---- Triangles from quads ----

// Returns how upright the worse of the two triangles is.
static double cut_quad(const Repair *repair, size_t quad, int diagonal, uint32_t *indices) {
    static const int CORNERS[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++) indices[i] = repair->quads->corners[quad][(CORNERS[i] + diagonal) % 4];
    double first = uprightness(repair, 2 * quad, indices),
           second = uprightness(repair, 2 * quad, indices + 3);
    return first < second ? first : second;
}

static double diagonal_square(const Repair *repair, const uint32_t *corners) {
    Vector across = vector_subtract(surface_point(repair->surface, corners[0]),
                                    surface_point(repair->surface, corners[2]));
    return vector_dot(across, across);
}

static void cut_quads(void *context, size_t first, size_t end) {
    const Repair *repair = context;
    for (size_t quad = first; quad < end; quad++) {
        const uint32_t *corners = repair->quads->corners[quad];
        uint32_t *indices = &repair->surface->indices[6 * quad], other[6];
        int shorter = diagonal_square(repair, corners + 1) < diagonal_square(repair, corners);
        double worst = cut_quad(repair, quad, shorter, indices),
               other_worst = worst < TRUSTED ? cut_quad(repair, quad, !shorter, other) : worst;
        if (other_worst > worst) worst = other_worst, memcpy(indices, other, sizeof other);
        bool suspect = worst < TRUSTED;
        for (int i = 0; i < 4; i++)
            suspect |= repair->draft->ranks[corners[i]] != 1 || repair->quads->crowded[corners[i]];
        memset(&repair->draft->suspect[2 * quad], suspect, 2);
        memset(&repair->tangled[2 * quad], worst < UPRIGHT, 2);
    }
}

// ---- Untangling ----

static bool try_flip(const Repair *repair, uint32_t corner) {
    Surface *surface = repair->surface;
    const uint32_t *indices = surface->indices;
    uint32_t a = indices[corner], b = indices[corner_after(corner)], c = indices[corner_before(corner)];
    uint32_t twin = surface_find_edge(surface, b, a), d = indices[corner_before(twin)];
    uint32_t own[] = {a, d, c}, other[] = {b, c, d};
    if (fault(repair, corner / 3, own) || fault(repair, twin / 3, other) ||
        surface_find_edge(surface, c, d) != SURFACE_NONE)
        return false;
    Vector normal = vector_from(crossing_of(repair, corner / 3)->normal);
    if (vector_dot(normal, vector_from(crossing_of(repair, twin / 3)->normal)) < TRUSTED) return false;
    surface_flip(surface, corner);
    repair->draft->suspect[corner / 3] = repair->draft->suspect[twin / 3] = true;
    return true;
}

// By how many the faulty triangles would fall if the edge were collapsed; negative if that would change the
// shape.
static int gain_of_collapse(const Repair *repair, uint32_t edge) {
    const Surface *surface = repair->surface;
    uint32_t from = surface->indices[edge], to = surface->indices[corner_after(edge)];
    Vector move = vector_subtract(surface_point(surface, to), surface_point(surface, from));
    if (repair->draft->ranks[from] > repair->draft->ranks[to]) return -1;
    double drift = repair->draft->ranks[from] == 3 ? CORNER_DRIFT : DRIFT;
    FOR_CORNERS(corner, surface, from)
    if (fabs(vector_dot(move, vector_from(crossing_of(repair, corner / 3)->normal))) >
        drift * repair->draft->grid->cell)
        return -1;
    int gain = 0;
    FOR_CORNERS(corner, surface, from) {
        uint32_t vertices[] = {from, surface->indices[corner_after(corner)],
                               surface->indices[corner_before(corner)]};
        gain += fault(repair, corner / 3, vertices);
        vertices[0] = to;
        if (vertices[1] != to && vertices[2] != to) gain -= fault(repair, corner / 3, vertices);
    }
    return gain;
}

// Edges 0 to 2 of a triangle go round it, and 3 to 5 are the same ones the other way.
static uint32_t edge_of(const Surface *surface, size_t triangle, uint32_t which) {
    uint32_t corner = 3 * (uint32_t)triangle + which % 3;
    return which < 3
               ? corner
               : surface_find_edge(surface, surface->indices[corner_after(corner)], surface->indices[corner]);
}

static double edge_length(const Surface *surface, uint32_t edge) {
    return vector_length(vector_subtract(surface_point(surface, surface->indices[edge]),
                                         surface_point(surface, surface->indices[corner_after(edge)])));
}

static void collapse(const Repair *repair, uint32_t edge) {
    uint32_t kept = repair->surface->indices[corner_after(edge)];
    surface_collapse(repair->surface, edge);
    touch(repair, kept);
}

static void untangle_triangle(const Repair *repair, size_t triangle, int least_gain) {
    const Surface *surface = repair->surface;
    for (uint32_t i = 0; i < 3; i++)
        if (try_flip(repair, 3 * (uint32_t)triangle + i)) return;
    uint32_t best = SURFACE_NONE;
    double best_score = -INFINITY;
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t edge = edge_of(surface, triangle, i);
        int gain = gain_of_collapse(repair, edge);
        double length = edge_length(surface, edge) / repair->draft->grid->cell, score = gain - length;
        if (gain >= least_gain && score > best_score && length < 3 && surface_can_collapse(surface, edge))
            best = edge, best_score = score;
    }
    if (best != SURFACE_NONE) collapse(repair, best);
}

// Later passes also take steps that gain nothing, since those open the way to others.
static void untangle(const Repair *repair) {
    const Surface *surface = repair->surface;
    for (int pass = 0; pass < UNTANGLING_PASSES; pass++) {
        FOR_MARKED(triangle, repair->tangled, surface->triangle_count) {
            repair->tangled[triangle] = !pass;
            if (surface_has(surface, triangle) && fault(repair, triangle, &surface->indices[3 * triangle]))
                untangle_triangle(repair, triangle, pass == 0);
        }
    }
}

// ---- Parting triangles that meet ----

// Moves the vertex that is furthest from its refuge, but a corner only if nothing else can move.
static bool draw_back(const Repair *repair, size_t triangle) {
    Draft *draft = repair->draft;
    uint32_t chosen = SURFACE_NONE;
    double furthest = 0;
    for (size_t i = 0; i < 3; i++) {
        uint32_t vertex = repair->surface->indices[3 * triangle + i];
        double away = vector_length(
            vector_subtract(surface_point(repair->surface, vertex), vector_from(draft->refuges[vertex])));
        if (draft->ranks[vertex] == 3) away /= 4;
        if (away > furthest) furthest = away, chosen = vertex;
    }
    if (chosen == SURFACE_NONE) return false;
    memcpy(repair->surface->positions[chosen], draft->refuges[chosen], sizeof *draft->refuges);
    draft->ranks[chosen] = 0;
    touch(repair, chosen);
    return true;
}

static bool collapse_shortest(const Repair *repair, size_t triangle) {
    uint32_t best = SURFACE_NONE;
    double shortest = 1.5 * repair->draft->grid->cell;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t edge = edge_of(repair->surface, triangle, i);
        if (edge_length(repair->surface, edge) < shortest && surface_can_collapse(repair->surface, edge))
            shortest = edge_length(repair->surface, edge), best = edge;
    }
    if (best != SURFACE_NONE) collapse(repair, best);
    return best != SURFACE_NONE;
}

// Sheets that pass close by each other come apart if their crossings are taken to be in the middles of their
// edges.
static Vector middle_of_crossings(const Repair *repair, uint32_t vertex) {
    const Quads *quads = repair->quads;
    const Grid *grid = repair->draft->grid;
    Vector sum = {};
    for (uint32_t use = quads->first_use[vertex]; use < quads->first_use[vertex + 1]; use++) {
        Crossing crossing = grid->crossings[quads->uses[use]];
        crossing.point[crossing.axis] =
            grid_coordinate(grid, crossing.axis, quads->cells[vertex][crossing.axis] + 0.5);
        sum = vector_add(sum, vector_from(crossing.point));
    }
    return vector_scale(sum, 1.0 / (quads->first_use[vertex + 1] - quads->first_use[vertex]));
}

// A fold opens if its vertices go among their neighbours.
static Vector middle_of_neighbours(const Surface *surface, uint32_t vertex) {
    Vector sum = {};
    double count = 0;
    FOR_CORNERS(corner, surface, vertex) {
        sum = vector_add(sum, surface_point(surface, surface->indices[corner_after(corner)]));
        count++;
    }
    return vector_scale(sum, 1 / count);
}

// To about there, but within its cell. The jitter keeps vertices out of line, and makes each try a new one.
static void move_vertex(Repair *repair, uint32_t vertex, Vector place) {
    IsomarchBox cell = grid_cell_box(repair->draft->grid, repair->quads->cells[vertex]);
    float *point = repair->surface->positions[vertex], jitter = (float)(JITTER * repair->draft->grid->cell);
    vector_store(place, point);
    IsomarchBox room = box_grown(cell, -jitter), near;
    for (int axis = 0; axis < 3; axis++)
        near.low[axis] = near.high[axis] = fminf(fmaxf(point[axis], room.low[axis]), room.high[axis]);
    near = box_grown(near, jitter);
    scatter_in_box(&repair->random, &near, point);
    memcpy(repair->draft->refuges[vertex], point, sizeof *repair->draft->refuges);
    touch(repair, vertex);
}

static bool flip_longest(const Repair *repair, size_t triangle) {
    Surface *surface = repair->surface;
    uint32_t edge = 3 * (uint32_t)triangle;
    for (uint32_t other = edge + 1; other < 3 * triangle + 3; other++)
        if (edge_length(surface, other) > edge_length(surface, edge)) edge = other;
    uint32_t twin = edge_of(surface, triangle, 3 + edge % 3);
    if (surface_find_edge(surface, surface->indices[corner_before(edge)],
                          surface->indices[corner_before(twin)]) != SURFACE_NONE)
        return false;
    surface_flip(surface, edge);
    repair->draft->suspect[twin / 3] = true;
    return true;
}

typedef enum Remedy { DRAW_BACK, CENTRE, SMOOTH, FLIP, COLLAPSE } Remedy;

// Each remedy frees some tangles that the others cannot, so after the mildest they take turns.
static void part_triangle(Repair *repair, size_t triangle, int round) {
    static const Remedy TURNS[] = {CENTRE,   FLIP, SMOOTH, COLLAPSE, FLIP, CENTRE,
                                   COLLAPSE, FLIP, SMOOTH, COLLAPSE, FLIP};
    Remedy remedy =
        round < GENTLE_ROUNDS ? DRAW_BACK : TURNS[(size_t)(round - GENTLE_ROUNDS) % COUNT_OF(TURNS)];
    // A move never leaves a triangle with no area.
    if (round == MOST_ROUNDS - 1) remedy = CENTRE;
    if (remedy == DRAW_BACK && draw_back(repair, triangle)) return;
    if (remedy == FLIP && flip_longest(repair, triangle)) return;
    if (remedy == COLLAPSE && collapse_shortest(repair, triangle)) return;
    for (size_t i = 0; i < 3; i++) {
        uint32_t vertex = repair->surface->indices[3 * triangle + i];
        move_vertex(repair, vertex,
                    remedy == SMOOTH ? middle_of_neighbours(repair->surface, vertex)
                                     : middle_of_crossings(repair, vertex));
    }
}

// Leaves as suspects just the triangles that have changed, or that still meet.
static void part_triangles(Repair *repair, const bool *meeting, int round) {
    const Surface *surface = repair->surface;
    bool *suspect = repair->draft->suspect;
    memset(suspect, 0, surface->triangle_count);
    FOR_MARKED(triangle, meeting, surface->triangle_count) {
        if (suspect[triangle] || !surface_has(surface, triangle)) continue;
        suspect[triangle] = true;
        part_triangle(repair, triangle, round);
    }
}

static size_t mark_thin(const Repair *repair, bool *marks) {
    const Surface *surface = repair->surface;
    Repair lenient = *repair;
    lenient.thinnest /= 2;
    size_t count = 0;
    FOR_MARKED(triangle, repair->draft->suspect, surface->triangle_count) {
        if (!surface_has(surface, triangle)) continue;
        if (uprightness(&lenient, triangle, &surface->indices[3 * triangle]) < -1.5)
            marks[triangle] = true, count++;
    }
    return count;
}

size_t repair_triangulate(Draft *draft, Arena *arena, const Quads *quads) {
    Surface *surface = &draft->surface;
    Pool *pool = draft->grid->mesher->pool;
    double rounding = FLT_EPSILON * vector_length(surface_point(surface, 0));
    Repair repair = {draft,
                     surface,
                     quads,
                     fmax(THINNEST * draft->grid->cell, 2 * rounding),
                     ARENA_NEW(arena, bool, surface->triangle_count),
                     0};
    draft->suspect = ARENA_NEW(arena, bool, surface->triangle_count);
    bool *meeting = ARENA_NEW(arena, bool, surface->triangle_count);
    pool_run_ranges(pool, cut_quads, &repair, draft->grid->crossing_count);
    surface_link(surface, arena);
    untangle(&repair);
    IntersectionTree *tree = intersections_create(arena, surface, pool);
    for (int round = 0;; round++) {
        size_t pairs = intersections_find(tree, draft->suspect, meeting);
        size_t thin = mark_thin(&repair, meeting);
        if (!(pairs + thin) || round == MOST_ROUNDS) return pairs;
        part_triangles(&repair, meeting, round);
    }
}
