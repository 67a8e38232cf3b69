// The mesh's connections. As in dual marching cubes (Nielson 2004), a cell has a vertex for each loop that
// the surface draws on its faces, which makes the mesh manifold in all but one case; Wenger (2013) mends that
// one.
//
// Corner i of a cell has bit 0 of i for x, 1 for y and 2 for z. Edge 4a + j runs along axis a, with the bits
// of j for the next two axes.

#include "mesh/grid.h"

#include <assert.h>

enum { CELLS = BLOCK_CELLS * BLOCK_CELLS * BLOCK_CELLS, EDGES = 12, NO_FACE = 6 };

// For a set of corners that are inside.
typedef struct Pattern {
    uint8_t loop_count, edge_count;
    uint8_t loops[EDGES],
        places[EDGES];    // for each crossed edge: its loop, and its place among them sorted by loop
    uint8_t starts[4];    // for each loop: the first such place
    uint8_t pinched_face; // that one loop crosses twice, or NO_FACE
} Pattern;

typedef struct BlockCells {
    uint8_t patterns[CELLS];
    uint16_t vertices[CELLS]; // each cell's first, counted from the block's
    uint32_t first_vertex, first_use;
} BlockCells;

typedef struct Connector {
    const Grid *grid;
    Pattern patterns[256];
    BlockCells *cells; // for each block
    Quads quads;
} Connector;

// ---- Patterns ----

static int edge_from(int corner, int axis) {
    return 4 * axis + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

static void merge_labels(int *labels, int a, int b) {
    int old = labels[a], new = labels[b];
    for (int edge = 0; edge < EDGES; edge++) labels[edge] = labels[edge] == old ? new : labels[edge];
}

// Lists a face's crossed edges in pairs that the surface joins. Where there is a choice, it cuts off the
// corners that are outside, so that thin parts of the solid hold together.
static int pair_edges(int inside, int face, int *edges) {
    int u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3, corner = face % 2 << face / 2, count = 0;
    if (!(inside >> corner & 1)) corner ^= 1 << v, u ^= v, v ^= u, u ^= v;
    for (int side = 0; side < 4; side++) {
        int axis = side % 2 ? v : u, next = corner ^ 1 << axis;
        if ((inside >> corner ^ inside >> next) & 1) edges[count++] = edge_from(corner, axis);
        corner = next;
    }
    return count;
}

static Pattern make_pattern(int inside) {
    int labels[EDGES], edges[6][4], counts[6];
    bool crossed[EDGES] = {};
    for (int edge = 0; edge < EDGES; edge++) labels[edge] = edge;
    for (int face = 0; face < 6; face++) {
        counts[face] = pair_edges(inside, face, edges[face]);
        for (int i = 0; i < counts[face]; i++) crossed[edges[face][i]] = true;
        for (int i = 0; i < counts[face]; i += 2) merge_labels(labels, edges[face][i], edges[face][i + 1]);
    }
    Pattern pattern = {.pinched_face = NO_FACE};
    for (int label = 0; label < EDGES; label++) {
        if (!crossed[label] || labels[label] != label) continue;
        pattern.starts[pattern.loop_count] = pattern.edge_count;
        for (int edge = 0; edge < EDGES; edge++)
            if (labels[edge] == label)
                pattern.loops[edge] = pattern.loop_count, pattern.places[edge] = pattern.edge_count++;
        pattern.loop_count++;
    }
    for (int face = 0; face < 6; face++)
        if (counts[face] == 4 && labels[edges[face][0]] == labels[edges[face][2]])
            pattern.pinched_face = (uint8_t)face;
    return pattern;
}

// ---- Cells ----

static int corners_inside(const Block *block, const int *cell) {
    int inside = 0;
    for (int row = 0; row < 4; row++)
        inside |= (block->inside[cell[2] + row / 2][cell[1] + row % 2] >> cell[0] & 3) << 2 * row;
    return inside;
}

// For a cell that may be just beyond `block`: returns its own block, and makes `cell` count from that.
static const Block *find_owner(const Grid *grid, const Block *block, int *cell) {
    if (!((cell[0] | cell[1] | cell[2]) & ~(BLOCK_CELLS - 1))) return block;
    int32_t place[3];
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = block->place[axis] + (cell[axis] >= BLOCK_CELLS) - (cell[axis] < 0);
        cell[axis] &= BLOCK_CELLS - 1;
    }
    block = grid_find_block(grid, place);
    assert(block);
    return block;
}

// Two loops that cross the same face twice would share two edges of the mesh. Each cell then has just that
// one face with a choice, and the opposite pattern makes the other choice.
static int choose_pattern(const Connector *connector, const Block *block, const int *cell) {
    int inside = corners_inside(block, cell), face = connector->patterns[inside].pinched_face;
    if (face == NO_FACE) return inside;
    int beyond[] = {cell[0], cell[1], cell[2]};
    beyond[face / 2] += face % 2 ? 1 : -1;
    const Block *owner = find_owner(connector->grid, block, beyond);
    return connector->patterns[corners_inside(owner, beyond)].pinched_face == (face ^ 1) ? 255 - inside
                                                                                         : inside;
}

// Leaves the block's totals where its firsts will be.
static void classify_cells(void *context, size_t index) {
    const Connector *connector = context;
    const Block *block = &connector->grid->blocks.items[index];
    BlockCells *cells = &connector->cells[index];
    for (int row = 0; row < BLOCK_CELLS * BLOCK_CELLS; row++) {
        int y = row % BLOCK_CELLS, z = row / BLOCK_CELLS, any = 0, all = ~0;
        for (int i = 0; i < 4; i++)
            any |= block->inside[z + i / 2][y + i % 2], all &= block->inside[z + i / 2][y + i % 2];
        for (int mixed = (any | any >> 1) & ~(all & all >> 1) & ((1 << BLOCK_CELLS) - 1); mixed;
             mixed &= mixed - 1) {
            int x = __builtin_ctz((unsigned)mixed),
                pattern = choose_pattern(connector, block, (int[]){x, y, z});
            cells->patterns[row * BLOCK_CELLS + x] = (uint8_t)pattern;
            cells->vertices[row * BLOCK_CELLS + x] = (uint16_t)cells->first_vertex;
            cells->first_vertex += connector->patterns[pattern].loop_count;
            cells->first_use += connector->patterns[pattern].edge_count;
        }
    }
}

static void describe_vertices(void *context, size_t index) {
    const Connector *connector = context;
    const Quads *quads = &connector->quads;
    const BlockCells *cells = &connector->cells[index];
    const int32_t *place = connector->grid->blocks.items[index].place;
    uint32_t vertex = cells->first_vertex, use = cells->first_use;
    for (int cell = 0; cell < CELLS; cell++) {
        if (!cells->patterns[cell]) continue;
        const Pattern *pattern = &connector->patterns[cells->patterns[cell]];
        for (int loop = 0; loop < pattern->loop_count; loop++, vertex++) {
            quads->first_use[vertex] = use + pattern->starts[loop];
            quads->crowded[vertex] = pattern->loop_count > 1;
            for (int axis = 0, rest = cell; axis < 3; axis++, rest /= BLOCK_CELLS)
                quads->cells[vertex][axis] = place[axis] * BLOCK_CELLS + rest % BLOCK_CELLS;
        }
        use += pattern->edge_count;
    }
}

// `side` says which of the four cells round the crossing's edge, by where that edge lies in the cell.
static uint32_t join_vertex(const Connector *connector, const Block *block, uint32_t number, int side) {
    const Crossing *crossing = &connector->grid->crossings[number];
    int cell[] = {crossing->corner[0], crossing->corner[1], crossing->corner[2]},
        edge = 4 * crossing->axis + side;
    cell[(crossing->axis + 1) % 3] -= side & 1;
    cell[(crossing->axis + 2) % 3] -= side >> 1;
    const BlockCells *cells =
        &connector->cells[find_owner(connector->grid, block, cell) - connector->grid->blocks.items];
    int at = cell[0] + BLOCK_CELLS * (cell[1] + BLOCK_CELLS * cell[2]);
    const Pattern *pattern = &connector->patterns[cells->patterns[at]];
    uint32_t first = cells->first_vertex + cells->vertices[at];
    connector->quads.uses[connector->quads.first_use[first] + pattern->places[edge]] = number;
    return first + pattern->loops[edge];
}

static void join_quads(void *context, size_t index) {
    static const int SIDES[2][4] = {{0, 2, 3, 1}, {0, 1, 3, 2}};
    const Connector *connector = context;
    const Block *block = &connector->grid->blocks.items[index];
    for (uint32_t number = block->first_crossing; number < block->first_crossing + block->crossing_count;
         number++)
        for (int i = 0; i < 4; i++)
            connector->quads.corners[number][i] = join_vertex(
                connector, block, number, SIDES[connector->grid->crossings[number].starts_inside][i]);
}

Quads quads_connect(Arena *arena, const Grid *grid) {
    Arena scratch = {};
    Connector connector = {.grid = grid, .cells = ARENA_NEW(&scratch, BlockCells, grid->blocks.count)};
    for (int inside = 0; inside < 256; inside++) connector.patterns[inside] = make_pattern(inside);
    pool_run(grid->mesher->pool, classify_cells, &connector, grid->blocks.count);
    uint32_t vertices = 0, uses = 0;
    for (BlockCells *cells = connector.cells; cells < connector.cells + grid->blocks.count; cells++) {
        cells->first_vertex = (vertices += cells->first_vertex) - cells->first_vertex;
        cells->first_use = (uses += cells->first_use) - cells->first_use;
    }
    Quads *quads = &connector.quads;
    *quads = (Quads){arena_allocate(arena, grid->crossing_count * sizeof *quads->corners),
                     vertices,
                     ARENA_NEW(arena, uint32_t, vertices + 1),
                     ARENA_NEW(arena, uint32_t, uses),
                     arena_allocate(arena, vertices * sizeof *quads->cells),
                     ARENA_NEW(arena, bool, vertices)};
    quads->first_use[vertices] = uses;
    pool_run(grid->mesher->pool, describe_vertices, &connector, grid->blocks.count);
    pool_run(grid->mesher->pool, join_quads, &connector, grid->blocks.count);
    arena_free(&scratch);
    return *quads;
}
