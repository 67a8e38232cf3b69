// The sparse grid that a mesh is drawn on, and the stages that fill it in.

#pragma once

#include "mesh/mesher.h"
#include "mesh/surface.h"

enum { BLOCK_CELLS = 8, BLOCK_POINTS = BLOCK_CELLS + 1 }; // along a side

// A cube of cells that the surface passes through.
typedef struct Block {
    int32_t place[3];                            // in blocks
    uint16_t inside[BLOCK_POINTS][BLOCK_POINTS]; // for each z and y, a bit for each x
    uint32_t first_crossing, crossing_count;     // on the edges that start at its cells' lowest corners
} Block;

// Where the surface crosses an edge of the grid.
typedef struct Crossing {
    float point[3], normal[3];
    float slope;       // of the field
    uint8_t corner[3]; // where the edge starts, in its block
    uint8_t axis : 2, starts_inside : 1;
} Crossing;

typedef struct Grid {
    const Mesher *mesher;
    Arena arena;
    IsomarchBox domain; // the solid is cut off here
    double origin[3], cell;
    int32_t size[3]; // in blocks
    ARRAY(Block) blocks;
    struct BlockSlot *slots; // a hash table of the blocks that have been sampled
    size_t slot_count, sampled;
    Crossing *crossings; // from realloc
    size_t crossing_count;
    size_t valley_count; // of places along the grid's lines where the field dips about to zero, but not below
    double valley_rise;  // the sum, over those, of how much it rises in a cell
} Grid;

typedef struct BlockPlace {
    int32_t at[3];
} BlockPlace;

typedef ARRAY(BlockPlace) BlockPlaces;

// One of the grid's points lies at `anchor`, less a fraction of a cell.
Grid grid_create(const Mesher *mesher, IsomarchBox domain, const float *anchor, double cell);
void grid_destroy(Grid *grid);

static inline float grid_coordinate(const Grid *grid, int axis, double cells) {
    return (float)(grid->origin[axis] + grid->cell * cells);
}

static inline IsomarchBox grid_cell_box(const Grid *grid, const int32_t *cell) {
    IsomarchBox box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = grid_coordinate(grid, axis, cell[axis]);
        box.high[axis] = grid_coordinate(grid, axis, cell[axis] + 1);
    }
    return box;
}

// The field, less the offset, and cut off at the domain.
bool grid_evaluate(const Grid *grid, const float *points, size_t count, float *distances);
// Reports that a stage, which spans `from` to `to` of the job, is `done` of the way. False if that is
// cancelled.
bool grid_report(const Grid *grid, double from, double to, double done);
bool grid_refuse_size(const Grid *grid);
// Null if the surface does not pass through it.
const Block *grid_find_block(const Grid *grid, const int32_t *place);

// ---- The stages, in order ----

// Lists the blocks that the surface may pass through.
bool octree_find_blocks(Grid *grid, BlockPlaces *places);
// Samples those, and any others that the surface leads into, and finds their crossings.
bool grid_sample_blocks(Grid *grid, BlockPlaces places);
// An edge whose ends lie on either side, with the field there.
typedef struct Bracket {
    float ends[2], values[2]; // along the edge's axis: the inside end, and then the outside one
} Bracket;
// Moves each crossing from the start of its edge to the surface, and gives it a normal.
bool crossings_locate(const Grid *grid, Crossing *crossings, Bracket *brackets, size_t count);

// A quad round each crossing, and a vertex for each piece of surface in a cell.
typedef struct Quads {
    uint32_t (*corners)[4]; // for each crossing, anticlockwise from outside
    size_t vertex_count;
    uint32_t *first_use; // for each vertex and one more: where its crossings start in `uses`
    uint32_t *uses;
    int32_t (*cells)[3]; // for each vertex
    bool *crowded;       // for each vertex: its cell has another
} Quads;

Quads quads_connect(Arena *arena, const Grid *grid);

// The mesh while it is being mended. Triangles 2i and 2i + 1 come from crossing i.
typedef struct Draft {
    const Grid *grid;
    Surface surface;
    float (*refuges)[3]; // for each vertex: a place well inside its cell, and near the surface
    uint8_t *ranks;      // for each vertex: 1 on a face, 2 on an edge, 3 at a corner; 0 if it is in doubt
    bool *suspect;       // for each triangle: it may meet another
} Draft;

bool vertices_place(Draft *draft, Arena *arena, const Quads *quads);
// Cuts the quads into triangles, and mends those that are folded, have no area or meet others. Returns how
// many pairs still meet.
size_t repair_triangulate(Draft *draft, Arena *arena, const Quads *quads);
