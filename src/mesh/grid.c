// Samples blocks in batches. Wherever the surface leaves a block, the next one is sampled too, so the mesh is
// closed even if the octree has been misled.

#include "mesh/grid.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    BATCH_BLOCKS = 256,
    SAMPLES = BLOCK_POINTS * BLOCK_POINTS * BLOCK_POINTS,
    WHOLE_ROW = (1 << BLOCK_POINTS) - 1,
    LINES_A_VALLEY = BLOCK_CELLS,
    MOST_CROSSINGS = 50 * 1000 * 1000,
    BYTES_A_CROSSING = 320, // nearly twice what all the stages touch, since arrays grow by doubling
};

static const int STRIDES[] = {1, BLOCK_POINTS, BLOCK_POINTS *BLOCK_POINTS};

typedef struct BlockSlot {
    uint64_t key;   // 0 if the slot is free
    uint32_t block; // its index plus one, or 0 if it holds no surface
} BlockSlot;

Grid grid_create(const Mesher *mesher, IsomarchBox domain, const float *anchor, double cell) {
    // Faces and planes of symmetry, where fields tie or are NaN, then fall between the points.
    static const double SHIFTS[] = {0.4371, 0.5413, 0.4747};
    Grid grid = {.mesher = mesher, .domain = domain, .cell = cell};
    for (int axis = 0; axis < 3; axis++) {
        grid.origin[axis] =
            anchor[axis] - cell * (ceil((anchor[axis] - domain.low[axis]) / cell) + 1 + SHIFTS[axis]);
        grid.size[axis] = (int32_t)(((domain.high[axis] - grid.origin[axis]) / cell + 2) / BLOCK_CELLS) + 1;
    }
    return grid;
}

void grid_destroy(Grid *grid) {
    free(grid->crossings);
    arena_free(&grid->arena);
    *grid = (Grid){};
}

typedef struct Trimming {
    const Grid *grid;
    const float *points;
    float *distances;
} Trimming;

static void trim(void *context, size_t first, size_t end) {
    const Trimming *trimming = context;
    IsomarchBox domain = trimming->grid->domain;
    float offset = trimming->grid->mesher->offset;
    for (size_t i = first; i < end; i++) {
        float distance = trimming->distances[i] - offset,
              excess = box_excess(&domain, &trimming->points[3 * i]);
        trimming->distances[i] = excess > distance ? excess : distance;
    }
}

bool grid_evaluate(const Grid *grid, const float *points, size_t count, float *distances) {
    const Mesher *mesher = grid->mesher;
    if (!mesher->evaluate(mesher->context, points, count, distances, mesher->error)) return false;
    pool_run_ranges(mesher->pool, trim, &(Trimming){grid, points, distances}, count);
    return true;
}

bool grid_report(const Grid *grid, double from, double to, double done) {
    const IsomarchProgress *progress = grid->mesher->progress;
    return !progress || progress->report(progress->user, from + (to - from) * done) ||
           error_set(grid->mesher->error, "cancelled");
}

static size_t most_crossings(void) {
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur < memory) memory = cap.rlim_cur;
    return memory / BYTES_A_CROSSING < MOST_CROSSINGS ? memory / BYTES_A_CROSSING : MOST_CROSSINGS;
}

bool grid_refuse_size(const Grid *grid) {
    return error_set(
        grid->mesher->error,
        "the mesh would be too large (the limit is %zu million triangles%s): use a lower resolution",
        2 * most_crossings() / 1000000, most_crossings() < MOST_CROSSINGS ? " in this much memory" : "");
}

// ---- Finding blocks ----

static uint64_t key_of(const int32_t *place) {
    return 1 + ((uint64_t)(uint32_t)place[0] ^ (uint64_t)(uint32_t)place[1] << 21 ^
                (uint64_t)(uint32_t)place[2] << 42);
}

static BlockSlot *find_slot(const Grid *grid, uint64_t key) {
    for (size_t at = key * 0x9E3779B97F4A7C15U >> 32;; at++) {
        BlockSlot *slot = &grid->slots[at & (grid->slot_count - 1)];
        if (!slot->key || slot->key == key) return slot;
    }
}

const Block *grid_find_block(const Grid *grid, const int32_t *place) {
    uint32_t block = find_slot(grid, key_of(place))->block;
    return block ? &grid->blocks.items[block - 1] : nullptr;
}

// False if the block is known already.
static bool claim(Grid *grid, const int32_t *place) {
    if (2 * grid->sampled >= grid->slot_count) {
        const BlockSlot *old = grid->slots, *end = old ? old + grid->slot_count : nullptr;
        grid->slot_count = old ? 4 * grid->slot_count : 1024;
        grid->slots = ARENA_NEW(&grid->arena, BlockSlot, grid->slot_count);
        for (; old != end; old++)
            if (old->key) *find_slot(grid, old->key) = *old;
    }
    BlockSlot *slot = find_slot(grid, key_of(place));
    if (slot->key) return false;
    slot->key = key_of(place);
    grid->sampled++;
    return true;
}

// ---- Sampling ----

typedef struct Batch {
    Grid *grid;
    Block blocks[BATCH_BLOCKS];
    uint8_t exits[BATCH_BLOCKS]; // a bit for each face that the surface passes through
    float points[BATCH_BLOCKS][SAMPLES][3], distances[BATCH_BLOCKS][SAMPLES];
    uint32_t valley_counts[BATCH_BLOCKS];
    float valley_rises[BATCH_BLOCKS];
    size_t first_crossing;
    ARRAY(Bracket) brackets;
} Batch;

static void lay_points(void *context, size_t index) {
    Batch *batch = context;
    float ticks[3][BLOCK_POINTS], *point = *batch->points[index];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < BLOCK_POINTS; i++)
            ticks[axis][i] =
                grid_coordinate(batch->grid, axis, batch->blocks[index].place[axis] * BLOCK_CELLS + i);
    for (int z = 0; z < BLOCK_POINTS; z++)
        for (int y = 0; y < BLOCK_POINTS; y++)
            for (int x = 0; x < BLOCK_POINTS; x++, point += 3)
                point[0] = ticks[0][x], point[1] = ticks[1][y], point[2] = ticks[2][z];
}

// A bit for each of a row's cells whose edge along the axis is crossed.
static unsigned crossed_edges(const Block *block, int y, int z, int axis) {
    unsigned row = block->inside[z][y];
    return (row ^ (axis == 0 ? row >> 1 : block->inside[z + (axis == 2)][y + (axis == 1)])) & WHOLE_ROW >> 1;
}

static uint8_t find_exits(const Block *block) {
    enum { INSIDE = 1, OUTSIDE = 2 };
    int seen[6] = {};
    for (int z = 0; z < BLOCK_POINTS; z++) {
        for (int y = 0; y < BLOCK_POINTS; y++) {
            int row = block->inside[z][y], sides = (row ? INSIDE : 0) | (row != WHOLE_ROW ? OUTSIDE : 0);
            seen[0] |= row & 1 ? INSIDE : OUTSIDE;
            seen[1] |= row >> BLOCK_CELLS ? INSIDE : OUTSIDE;
            if (y % BLOCK_CELLS == 0) seen[2 + y / BLOCK_CELLS] |= sides;
            if (z % BLOCK_CELLS == 0) seen[4 + z / BLOCK_CELLS] |= sides;
        }
    }
    uint8_t exits = 0;
    for (int face = 0; face < 6; face++) exits |= (uint8_t)((seen[face] == (INSIDE | OUTSIDE)) << face);
    return exits;
}

// Looks along one line in LINES_A_VALLEY, on each axis.
static void count_valleys(Batch *batch, size_t index) {
    float nearest = (float)batch->grid->cell;
    for (int line = 0; line < 3 * BLOCK_CELLS; line++) {
        int axis = line % 3, across = line / 3, step = STRIDES[axis];
        const float *sample = &batch->distances[index][across * STRIDES[(axis + 1) % 3] +
                                                       (3 * across) % BLOCK_CELLS * STRIDES[(axis + 2) % 3]];
        for (int i = 1; i < BLOCK_CELLS; i++) {
            sample += step;
            if (!(*sample > 0 && *sample < nearest && sample[-step] >= *sample && sample[step] >= *sample))
                continue;
            float rise = fmaxf(sample[-step], sample[step]) - *sample;
            if (rise < 1.5F * *sample) continue;
            batch->valley_counts[index] += LINES_A_VALLEY;
            batch->valley_rises[index] += LINES_A_VALLEY * fminf(rise, nearest);
        }
    }
}

static void read_signs(void *context, size_t index) {
    Batch *batch = context;
    Block *block = &batch->blocks[index];
    const float *distance = batch->distances[index];
    for (int row = 0; row < BLOCK_POINTS * BLOCK_POINTS; row++) {
        unsigned bits = 0;
        for (int x = 0; x < BLOCK_POINTS; x++) bits |= (unsigned)(*distance++ <= 0) << x;
        block->inside[row / BLOCK_POINTS][row % BLOCK_POINTS] = (uint16_t)bits;
    }
    for (int row = 0; row < BLOCK_CELLS * BLOCK_CELLS; row++)
        for (int axis = 0; axis < 3; axis++)
            for (unsigned edges = crossed_edges(block, row % BLOCK_CELLS, row / BLOCK_CELLS, axis); edges;
                 edges &= edges - 1)
                block->crossing_count++;
    batch->exits[index] = find_exits(block);
    batch->valley_counts[index] = 0;
    batch->valley_rises[index] = 0;
    count_valleys(batch, index);
}

static void start_crossing(Batch *batch, size_t index, Crossing crossing, size_t number) {
    int start = crossing.corner[0] + STRIDES[1] * crossing.corner[1] + STRIDES[2] * crossing.corner[2];
    crossing.starts_inside = batch->distances[index][start] <= 0;
    memcpy(crossing.point, batch->points[index][start], sizeof crossing.point);
    Bracket *bracket = &batch->brackets.items[number - batch->first_crossing];
    for (int side = 0; side < 2; side++) {
        int sample = start + (side == crossing.starts_inside ? STRIDES[crossing.axis] : 0);
        bracket->ends[side] = batch->points[index][sample][crossing.axis];
        bracket->values[side] = batch->distances[index][sample];
    }
    batch->grid->crossings[number] = crossing;
}

static void list_crossings(void *context, size_t index) {
    Batch *batch = context;
    const Block *block = &batch->blocks[index];
    size_t number = block->first_crossing;
    for (int row = 0; row < BLOCK_CELLS * BLOCK_CELLS && block->crossing_count; row++) {
        uint8_t y = row % BLOCK_CELLS, z = (uint8_t)(row / BLOCK_CELLS);
        for (uint8_t axis = 0; axis < 3; axis++)
            for (unsigned edges = crossed_edges(block, y, z, axis); edges; edges &= edges - 1)
                start_crossing(batch, index,
                               (Crossing){.corner = {(uint8_t)__builtin_ctz(edges), y, z}, .axis = axis & 3},
                               number++);
    }
}

static void keep_block(Grid *grid, Block *block, int exits, BlockPlaces *places) {
    if (!block->crossing_count && !exits) return;
    block->first_crossing = (uint32_t)grid->crossing_count;
    grid->crossing_count += block->crossing_count;
    ARRAY_PUSH(&grid->arena, &grid->blocks, *block);
    find_slot(grid, key_of(block->place))->block = (uint32_t)grid->blocks.count;
    for (int face = 0; face < 6; face++) {
        BlockPlace next = {{block->place[0], block->place[1], block->place[2]}};
        next.at[face / 2] += face % 2 ? 1 : -1;
        if (exits >> face & 1 && claim(grid, next.at)) ARRAY_PUSH(&grid->arena, places, next);
    }
}

static bool sample_batch(Batch *batch, size_t count, BlockPlaces *places) {
    Grid *grid = batch->grid;
    Pool *pool = grid->mesher->pool;
    pool_run(pool, lay_points, batch, count);
    if (!grid_evaluate(grid, **batch->points, count * SAMPLES, *batch->distances)) return false;
    pool_run(pool, read_signs, batch, count);
    batch->first_crossing = grid->crossing_count;
    for (size_t i = 0; i < count; i++) {
        keep_block(grid, &batch->blocks[i], batch->exits[i], places);
        grid->valley_count += batch->valley_counts[i];
        grid->valley_rise += batch->valley_rises[i];
    }
    size_t found = grid->crossing_count - batch->first_crossing;
    if (!found) return true;
    Crossing *crossings = grid->crossing_count <= most_crossings()
                              ? realloc(grid->crossings, grid->crossing_count * sizeof *crossings)
                              : nullptr;
    if (!crossings) return grid_refuse_size(grid);
    grid->crossings = crossings;
    ARRAY_RESERVE(&grid->arena, &batch->brackets, found);
    pool_run(pool, list_crossings, batch, count);
    return crossings_locate(grid, &crossings[batch->first_crossing], batch->brackets.items, found);
}

bool grid_sample_blocks(Grid *grid, BlockPlaces places) {
    Batch *batch = ARENA_NEW(&grid->arena, Batch, 1);
    batch->grid = grid;
    for (size_t i = 0; i < places.count; i++) claim(grid, places.items[i].at);
    for (size_t done = 0, count; done < places.count; done += count) {
        count = places.count - done < BATCH_BLOCKS ? places.count - done : BATCH_BLOCKS;
        for (size_t i = 0; i < count; i++) {
            const int32_t *at = places.items[done + i].at;
            batch->blocks[i] = (Block){.place = {at[0], at[1], at[2]}};
        }
        if (!sample_batch(batch, count, &places) ||
            !grid_report(grid, 0, 0.3, (double)(done + count) / (double)places.count))
            return false;
    }
    return true;
}
