// Skips empty space, a level of the octree at a time. Intervals prove most cubes empty. Where they know
// nothing, as in a fractal's loop, the field is trusted to be not much steeper than it is seen to be nearby.

#include "mesh/grid.h"
#include "passes/interval.h"

#include <stdatomic.h>

static const float CAUTION = 1.5F;
// In cells: a field that comes this close to zero is sampled, in case it has to be thickened.
static const float NEARLY = 0.1F;

// Cubes come in families of eight.
typedef struct Level {
    Grid *grid;
    IrBatch *batches; // for each thread
    int32_t side;     // in blocks
    BlockPlaces cubes;
    float (*centres)[3], *distances;
    Interval *intervals;
    ARRAY(uint32_t) asked; // the cubes that might prove empty
    atomic_size_t next_asked;
} Level;

static float half_size(const Level *level) {
    return (float)(level->grid->cell * BLOCK_CELLS * level->side / 2);
}

// One thread's share.
static void enclose_cubes(void *context, size_t thread) {
    Level *level = context;
    IrBatch *batch = &level->batches[thread];
    for (size_t first; (first = atomic_fetch_add(&level->next_asked, IR_BATCH_LANES)) < level->asked.count;) {
        const uint32_t *cubes = &level->asked.items[first];
        size_t count =
            level->asked.count - first < IR_BATCH_LANES ? level->asked.count - first : IR_BATCH_LANES;
        for (size_t i = 0; i < 3 * count; i++) {
            batch->arguments[INTERVAL_CENTRE + i % 3].words[i / 3].f = level->centres[cubes[i / 3]][i % 3];
            batch->arguments[INTERVAL_HALF_SIZE + i % 3].words[i / 3].f = 1.001F * half_size(level);
        }
        ir_batch_run(batch);
        for (size_t i = 0; i < count; i++) level->intervals[cubes[i]] = interval_from_batch(batch, (int)i);
    }
}

// Whether the field falls fast enough towards a neighbour to reach zero inside the cube. Intervals would
// hardly ever prove that one empty, and keeping a cube is always safe.
static bool seems_crossed(const Level *level, size_t cube) {
    float own = level->distances[cube], change = 0;
    for (size_t step = 1; step < 8; step *= 2) change += fabsf(level->distances[cube ^ step] - own);
    return fabsf(own) < change / 2;
}

static void find_intervals(Level *level, Arena *arena) {
    Pool *pool = level->grid->mesher->pool;
    level->asked = (typeof(level->asked)){};
    level->next_asked = 0;
    for (uint32_t i = 0; i < level->cubes.count; i++) {
        level->intervals[i].low = -INFINITY;
        if (level->batches && !seems_crossed(level, i)) ARRAY_PUSH(arena, &level->asked, i);
    }
    if (level->asked.count) pool_run(pool, enclose_cubes, level, (size_t)pool_threads(pool));
}

static bool seems_empty(const Level *level, size_t cube) {
    const float *family = &level->distances[cube & ~(size_t)7];
    float own = level->distances[cube], half = half_size(level), slope = 1;
    int numbers = 0;
    for (size_t i = 0; i < 8; i++) {
        numbers += !isnan(family[i]);
        for (size_t step = 1; step < 8; step *= 2)
            slope = fmaxf(slope, fabsf(family[i] - family[i ^ step]) / (2 * half));
    }
    // Fractals overflow far from home.
    if (!numbers) return level->side <= 2;
    return fabsf(own) > CAUTION * slope * sqrtf(3) * half;
}

static bool is_empty(const Level *level, size_t cube) {
    const Grid *grid = level->grid;
    const Interval *interval = &level->intervals[cube];
    float excess = box_excess(&grid->domain, level->centres[cube]), half = 1.001F * half_size(level);
    if (excess > half) return true;
    if (seems_crossed(level, cube)) return false;
    if (isinf(interval->low)) return seems_empty(level, cube);
    return interval->low > grid->mesher->offset + NEARLY * grid->cell ||
           (interval->high <= grid->mesher->offset && excess < -half);
}

// Replaces each cube with those of its eighths that may hold surface.
static bool subdivide(Level *level, Arena *arena, BlockPlaces *cubes) {
    Grid *grid = level->grid;
    size_t count = 8 * cubes->count;
    level->cubes = (BlockPlaces){ARENA_NEW(arena, BlockPlace, count), count, count};
    level->centres = arena_allocate(arena, count * sizeof *level->centres);
    level->distances = ARENA_NEW(arena, float, count);
    level->intervals = ARENA_NEW(arena, Interval, count);
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            int32_t at = level->cubes.items[i].at[axis] =
                cubes->items[i / 8].at[axis] + (i >> axis & 1 ? level->side : 0);
            level->centres[i][axis] = grid_coordinate(grid, axis, BLOCK_CELLS * (at + 0.5 * level->side));
        }
    }
    if (!grid_evaluate(grid, *level->centres, count, level->distances)) return false;
    find_intervals(level, arena);
    cubes->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_empty(level, i)) ARRAY_PUSH(&grid->arena, cubes, level->cubes.items[i]);
    return grid_report(grid, 0, 0, 0);
}

bool octree_find_blocks(Grid *grid, BlockPlaces *places) {
    enum { MOST_CUBES = 1 << 22 };
    Level level = {.grid = grid, .side = 1};
    size_t threads = (size_t)pool_threads(grid->mesher->pool);
    if (grid->mesher->enclosure) level.batches = ARENA_NEW(&grid->arena, IrBatch, threads);
    for (size_t i = 0; level.batches && i < threads; i++)
        level.batches[i] = ir_batch_create(&grid->arena, grid->mesher->enclosure);
    for (int axis = 0; axis < 3; axis++)
        while (level.side < grid->size[axis]) level.side *= 2;
    ARRAY_PUSH(&grid->arena, places, (BlockPlace){{0}});
    bool ok = true;
    while (ok && (level.side /= 2) && places->count) {
        Arena arena = {};
        ok = places->count <= MOST_CUBES ? subdivide(&level, &arena, places) : grid_refuse_size(grid);
        arena_free(&arena);
    }
    return ok;
}
