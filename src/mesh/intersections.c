// Finds triangles that cross. Neighbours in the list are neighbours in space, so boxes round runs of the
// list, and round runs of those, make a good tree with no sorting.

#include "mesh/intersections.h"

#include "mesh/box.h"

#include <stdatomic.h>

// A run is BRANCHING triangles, and a node of level 0 holds the runs of a group.
enum { BRANCHING = 8, GROUP = BRANCHING * BRANCHING, MOST_LEVELS = 10, GROUPS_A_TASK = 32 };

// The cosine of the angle between two triangles that count as folded flat.
static const double FOLDED = -0.999999;

// Boxes, laid out to be tested together.
typedef struct Node {
    float low[3][BRANCHING], high[3][BRANCHING];
} Node;

struct IntersectionTree {
    const Surface *surface;
    Pool *pool;
    Node *levels[MOST_LEVELS];
    size_t counts[MOST_LEVELS];
    int top;
    bool fitted;
};

typedef struct Search {
    const IntersectionTree *tree;
    const bool *suspect;
    bool *meeting;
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

static void set_box(Node *node, size_t child, IsomarchBox box) {
    for (int axis = 0; axis < 3; axis++)
        node->low[axis][child] = box.low[axis], node->high[axis][child] = box.high[axis];
}

static IsomarchBox get_box(const Node *node, size_t child) {
    return (IsomarchBox){{node->low[0][child], node->low[1][child], node->low[2][child]},
                         {node->high[0][child], node->high[1][child], node->high[2][child]}};
}

static IsomarchBox box_round(const Node *node) {
    IsomarchBox box = box_nowhere();
    for (size_t child = 0; child < BRANCHING; child++) box_join(&box, get_box(node, child));
    return box;
}

// A bit for each of the node's boxes that meets this one.
static unsigned find_overlaps(const Node *node, const IsomarchBox *box) {
    static const unsigned BITS[BRANCHING] = {1, 2, 4, 8, 16, 32, 64, 128};
    unsigned bits = 0;
    for (size_t i = 0; i < BRANCHING; i++) {
        unsigned meets = 1;
        for (int axis = 0; axis < 3; axis++)
            meets &= (unsigned)(node->low[axis][i] <= box->high[axis]) &
                     (unsigned)(box->low[axis] <= node->high[axis][i]);
        bits |= BITS[i] & -meets;
    }
    return bits;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `bit` is a name to declare.
#define FOR_BITS(bit, bits)                                                                                  \
    for (unsigned bit, bit##_left = (bits);                                                                  \
         bit##_left && ((bit) = (unsigned)__builtin_ctz(bit##_left), true); bit##_left &= bit##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

// Nowhere, for one that is not there.
static IsomarchBox triangle_box(const Surface *surface, size_t triangle) {
    IsomarchBox box = box_nowhere();
    if (triangle >= surface->triangle_count || !surface_has(surface, triangle)) return box;
    for (size_t i = 0; i < 3; i++) box_include(&box, surface->positions[surface->indices[3 * triangle + i]]);
    return box;
}

static bool is_suspect(const Search *search, size_t triangle) {
    return triangle < search->tree->surface->triangle_count &&
           (!search->suspect || search->suspect[triangle]);
}

static bool has_suspect(const Search *search, size_t group) {
    size_t first = group * GROUP, count = search->tree->surface->triangle_count;
    size_t end = count - first < GROUP ? count : first + GROUP;
    return !search->suspect || marks_next(search->suspect, first, end) < end;
}

static void fit_groups(void *context, size_t task) {
    const Search *search = context;
    const IntersectionTree *tree = search->tree;
    for (size_t group = task * GROUPS_A_TASK; group < (task + 1) * GROUPS_A_TASK && group < tree->counts[0];
         group++) {
        if (tree->fitted && !has_suspect(search, group)) continue;
        for (size_t run = 0, triangle = group * GROUP; run < BRANCHING; run++) {
            IsomarchBox box = box_nowhere();
            for (size_t i = 0; i < BRANCHING; i++) box_join(&box, triangle_box(tree->surface, triangle++));
            set_box(&tree->levels[0][group], run, box);
        }
    }
}

static void fit_levels(const IntersectionTree *tree) {
    for (int level = 0; level < tree->top; level++)
        for (size_t i = 0; i < BRANCHING * tree->counts[level + 1]; i++)
            set_box(&tree->levels[level + 1][i / BRANCHING], i % BRANCHING,
                    i < tree->counts[level] ? box_round(&tree->levels[level][i]) : box_nowhere());
}

IntersectionTree *intersections_create(Arena *arena, const Surface *surface, Pool *pool) {
    IntersectionTree *tree = ARENA_NEW(arena, IntersectionTree, 1);
    *tree = (IntersectionTree){surface, pool, .top = -1};
    size_t count = (surface->triangle_count + BRANCHING - 1) / BRANCHING;
    do {
        count = tree->counts[++tree->top] = (count + BRANCHING - 1) / BRANCHING;
        tree->levels[tree->top] = ARENA_NEW(arena, Node, count);
    } while (count > 1);
    return tree;
}

// ---- Searching ----

// The suspects of one group go down the tree together.
typedef struct Party {
    size_t first;
    IsomarchBox box;
    Node runs, triangles[BRANCHING];
} Party;

static void test_pair(Search *search, size_t suspect, size_t other) {
    const Surface *surface = search->tree->surface;
    if (suspect >= other && is_suspect(search, other)) return;
    if (!triangles_meet(surface, &surface->indices[3 * suspect], &surface->indices[3 * other])) return;
    __atomic_store_n(&search->meeting[suspect], true, __ATOMIC_RELAXED);
    __atomic_store_n(&search->meeting[other], true, __ATOMIC_RELAXED);
    search->pairs++;
}

static void test_run(Search *search, const Party *party, size_t first, IsomarchBox run_box) {
    unsigned runs = find_overlaps(&party->runs, &run_box);
    for (size_t other = first; runs && other < first + BRANCHING; other++) {
        if (other < party->first && is_suspect(search, other)) continue;
        IsomarchBox box = triangle_box(search->tree->surface, other);
        FOR_BITS(run, runs) {
            FOR_BITS(member, find_overlaps(&party->triangles[run], &box)) {
                test_pair(search, party->first + (size_t)run * BRANCHING + member, other);
            }
        }
    }
}

static void descend(Search *search, const Party *party, int level, size_t index) {
    const Node *node = &search->tree->levels[level][index];
    FOR_BITS(child, find_overlaps(node, &party->box)) {
        if (level)
            descend(search, party, level - 1, index * BRANCHING + child);
        else
            test_run(search, party, (index * BRANCHING + child) * BRANCHING, get_box(node, child));
    }
}

static void test_groups(void *context, size_t task) {
    Search *search = context;
    const IntersectionTree *tree = search->tree;
    for (size_t group = task * GROUPS_A_TASK; group < (task + 1) * GROUPS_A_TASK && group < tree->counts[0];
         group++) {
        if (!has_suspect(search, group)) continue;
        Party party;
        party.first = group * GROUP;
        for (size_t i = 0, triangle = party.first; i < GROUP; i++, triangle++)
            set_box(&party.triangles[i / BRANCHING], i % BRANCHING,
                    is_suspect(search, triangle) ? triangle_box(tree->surface, triangle) : box_nowhere());
        for (size_t run = 0; run < BRANCHING; run++)
            set_box(&party.runs, run, box_round(&party.triangles[run]));
        party.box = box_round(&party.runs);
        descend(search, &party, tree->top, 0);
    }
}

size_t intersections_find(IntersectionTree *tree, const bool *suspect, bool *meeting) {
    Search search = {tree, suspect, meeting, 0};
    size_t tasks = (tree->counts[0] + GROUPS_A_TASK - 1) / GROUPS_A_TASK;
    memset(meeting, 0, tree->surface->triangle_count);
    pool_run(tree->pool, fit_groups, &search, tasks);
    fit_levels(tree);
    tree->fitted = true;
    pool_run(tree->pool, test_groups, &search, tasks);
    return search.pairs;
}
