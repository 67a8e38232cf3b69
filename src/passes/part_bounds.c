// Newton's method from six sides guesses where each part is. Intervals then prove that it is nowhere else.

#include "passes/part_bounds.h"

#include "ir/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// ---- Questions ----

typedef struct Queue {
    IrBatch batch;
    Interval *answers[IR_BATCH_LANES];
    int count;
} Queue;

struct PartOracle {
    const Union *parts;
    Queue *queues; // for each kind
};

PartOracle *part_oracle_create(Arena *arena, const Union *parts) {
    PartOracle *oracle = ARENA_NEW(arena, PartOracle, 1);
    *oracle = (PartOracle){parts, ARENA_NEW(arena, Queue, parts->kinds.count)};
    for (size_t i = 0; i < parts->kinds.count; i++)
        oracle->queues[i].batch =
            ir_batch_create(arena, pass_enclose(parts->kinds.items[i].distance, nullptr));
    return oracle;
}

static void answer_queue(Queue *queue) {
    if (queue->count) ir_batch_run(&queue->batch);
    for (int lane = 0; lane < queue->count; lane++)
        *queue->answers[lane] = interval_from_batch(&queue->batch, lane);
    queue->count = 0;
}

void part_oracle_ask(PartOracle *oracle, uint32_t part, Cube cube, Interval *answer) {
    const Part *asked = &oracle->parts->parts.items[part];
    Queue *queue = &oracle->queues[asked->kind];
    IrLanes *arguments = queue->batch.arguments;
    int lane = queue->count++;
    for (int axis = 0; axis < 3; axis++) {
        arguments[INTERVAL_CENTRE + axis].words[lane].f = cube.centre[axis];
        arguments[INTERVAL_HALF_SIZE + axis].words[lane].f = cube.half;
    }
    for (uint32_t i = 0, count = oracle->parts->kinds.items[asked->kind].column_count; i < count; i++)
        arguments[INTERVAL_PARAMETERS + i].words[lane] = asked->columns[i];
    queue->answers[lane] = answer;
    if (queue->count == IR_BATCH_LANES) answer_queue(queue);
}

void part_oracle_flush(PartOracle *oracle) {
    for (size_t i = 0; i < oracle->parts->kinds.count; i++) answer_queue(&oracle->queues[i]);
}

// ---- Guesses ----

enum { SIDES = 6, NEWTON_STEPS = 20 };

static const float AFAR = 1e4F, PROBE_SIZE = 1e-6F;

typedef struct Extent {
    float low[3], high[3];
} Extent;

static const Extent NOWHERE = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void extend(Extent *extent, const float *point) {
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = fminf(extent->low[axis], point[axis]);
        extent->high[axis] = fmaxf(extent->high[axis], point[axis]);
    }
}

static float extent_size(const Extent *extent) {
    return fmaxf(fmaxf(extent->high[0] - extent->low[0], extent->high[1] - extent->low[1]),
                 extent->high[2] - extent->low[2]);
}

typedef struct Guess {
    Cube probes[SIDES];
    Interval answers[SIDES];
    Extent extent;
    float size, slope;
} Guess;

static void step_towards_part(Cube *probe, const Interval *answer) {
    const float *slopes = answer->slopes;
    float square = slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2];
    if (!(answer->low > 0 && square > 0)) return;
    for (int axis = 0; axis < 3; axis++)
        probe->centre[axis] -= answer->low * slopes[axis] * probe->half / square;
}

static void ask_probes(PartOracle *oracle, Guess *guesses, size_t count) {
    for (uint32_t part = 0; part < count; part++)
        for (int side = 0; side < SIDES; side++)
            part_oracle_ask(oracle, part, guesses[part].probes[side], &guesses[part].answers[side]);
    part_oracle_flush(oracle);
}

static Guess *guess_extents(Arena *arena, PartOracle *oracle, size_t count) {
    Guess *guesses = ARENA_NEW(arena, Guess, count);
    for (Guess *guess = guesses; guess < guesses + count; guess++) {
        *guess = (Guess){.extent = NOWHERE, .slope = INFINITY};
        for (int side = 0; side < SIDES; side++) {
            guess->probes[side].centre[side / 2] = side % 2 ? AFAR : -AFAR;
            guess->probes[side].half = PROBE_SIZE;
        }
    }
    for (int step = 0; step < NEWTON_STEPS; step++) {
        ask_probes(oracle, guesses, count);
        for (size_t i = 0; i < count * SIDES; i++) {
            Guess *guess = &guesses[i / SIDES];
            const Interval *answer = &guess->answers[i % SIDES];
            if (!step) guess->slope = fminf(guess->slope, answer->low / AFAR);
            step_towards_part(&guess->probes[i % SIDES], answer);
            if (step == NEWTON_STEPS - 1) extend(&guess->extent, guess->probes[i % SIDES].centre);
        }
    }
    for (Guess *guess = guesses; guess < guesses + count; guess++)
        guess->size =
            guess->slope > 0 && extent_size(&guess->extent) < AFAR ? extent_size(&guess->extent) : INFINITY;
    return guesses;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float median_size(Arena *arena, const Guess *guesses, size_t count) {
    float *sizes = ARENA_NEW(arena, float, count);
    for (size_t i = 0; i < count; i++) sizes[i] = guesses[i].size;
    qsort(sizes, count, sizeof *sizes, compare_floats);
    return sizes[count / 2];
}

static Extent extent_of_parts(const Guess *guesses, size_t count, float largest) {
    Extent extent = NOWHERE;
    for (const Guess *guess = guesses; guess < guesses + count; guess++) {
        if (guess->size > largest) continue;
        extend(&extent, guess->extent.low);
        extend(&extent, guess->extent.high);
    }
    return extent;
}

// ---- Proofs ----

typedef struct Claim {
    uint32_t part;
    Cube cube;
    Interval answer;
} Claim;

typedef ARRAY(Claim) Claims;

// Each claim is that a part exceeds `least` in a cube. One that intervals cannot show is split into eight.
static void prove(Arena *arena, PartOracle *oracle, Claims claims, float least, bool *holds,
                  int splits_left) {
    for (Claim *claim = claims.items; claim < claims.items + claims.count; claim++)
        part_oracle_ask(oracle, claim->part, claim->cube, &claim->answer);
    part_oracle_flush(oracle);
    Claims finer = {};
    for (const Claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        if (claim->answer.low > least) continue;
        if (!splits_left || claim->answer.high < least || isinf(claim->answer.low))
            holds[claim->part] = false;
        for (int i = 0; i < 8 && holds[claim->part]; i++)
            ARRAY_PUSH(arena, &finer, (Claim){.part = claim->part, .cube = cube_eighth(claim->cube, i)});
    }
    if (finer.count) prove(arena, oracle, finer, least, holds, splits_left - 1);
}

// For one of the 64 cubes that make up a cube twice the size of `inner`, unless it is one of the 8 inside
// that.
static void prove_shell(PartOracle *oracle, Cube inner, int index, bool *bounded) {
    enum { MOST_SPLITS = 3 };
    if (index / 8 + index % 8 == 7) return;
    inner.half *= 2;
    Cube cube = cube_eighth(cube_eighth(inner, index / 8), index % 8);
    Arena arena = {};
    Claims claims = {};
    ARRAY_RESERVE(&arena, &claims, oracle->parts->parts.count);
    for (uint32_t part = 0; part < oracle->parts->parts.count; part++)
        if (bounded[part]) claims.items[claims.count++] = (Claim){.part = part, .cube = cube};
    prove(&arena, oracle, claims, oracle->parts->blend, bounded, MOST_SPLITS);
    arena_free(&arena);
}

PartBounds part_bounds_find(Arena *arena, const Union *parts, PartOracle *oracle) {
    size_t count = parts->parts.count;
    const Guess *guesses = guess_extents(arena, oracle, count);
    PartBounds bounds = {ARENA_NEW(arena, bool, count), .part_size = median_size(arena, guesses, count),
                         .slope = INFINITY};
    if (isinf(bounds.part_size)) return bounds;
    Extent small = extent_of_parts(guesses, count, bounds.part_size);
    float largest = 2 * extent_size(&small);
    Extent all = extent_of_parts(guesses, count, largest);
    bounds.home.half = extent_size(&all) + 2 * parts->blend;
    for (int axis = 0; axis < 3; axis++) bounds.home.centre[axis] = (all.low[axis] + all.high[axis]) / 2;
    for (size_t i = 0; i < count; i++) bounds.bounded[i] = guesses[i].size <= largest;
    Cube inner = bounds.home;
    for (int doubling = 0; doubling < PART_WORLD_DOUBLINGS; doubling++) {
        for (int i = 0; i < 64; i++) prove_shell(oracle, inner, i, bounds.bounded);
        inner.half *= 2;
    }
    for (size_t i = 0; i < count; i++)
        if (bounds.bounded[i]) bounds.slope = fminf(bounds.slope, guesses[i].slope);
    return bounds;
}
