// Splits cells breadth first. A child keeps those of its parent's parts that no other is proved to undercut
// all over it. Planes compare two parts far more closely than their ranges do.

#include "passes/part_tree.h"

#include <math.h>

enum { SHORT_LIST = 6, QUESTIONS_AT_ONCE = 1 << 13, QUESTIONS_A_PART = 4000 };

// A part that is this many blends further away than another can still nudge a chain of smooth minimums, by
// nudging one between them, but by less than a thousandth of the blend.
static const float BLENDS_OF_INFLUENCE = 2.5F;

typedef struct TreeBuilder {
    Arena *arena;
    PartOracle *oracle;
    const PartBounds *bounds;
    float margin;
    PartTree cells;
    Interval *answers;
    uint32_t *kept;
} TreeBuilder;

static bool undercuts(const Interval *a, const Interval *b, float margin) {
    float tilt = 0;
    for (int axis = 0; axis < 3; axis++) tilt += fabsf(a->slopes[axis] - b->slopes[axis]);
    return b->low - a->high > margin || b->rest_low - a->rest_high - tilt > margin;
}

// The part with the lowest ceiling at a corner of the cell.
static const Interval *champion(const Interval *answers, const uint32_t *among, uint32_t count, int corner) {
    const Interval *best = &answers[*among];
    float lowest = INFINITY, signs[] = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
    for (uint32_t i = 0; i < count; i++) {
        const Interval *answer = &answers[among[i]];
        float ceiling = answer->rest_high;
        for (int axis = 0; axis < 3; axis++) ceiling += signs[axis] * answer->slopes[axis];
        if (ceiling < lowest) lowest = ceiling, best = answer;
    }
    return best;
}

static uint32_t drop_undercut(const Interval *answers, uint32_t *kept, uint32_t count, const Interval *by,
                              float margin) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept[left] = kept[i];
        left += !undercuts(by, &answers[kept[i]], margin) || by == &answers[kept[i]];
    }
    return left;
}

// The cell comes with its parent's list, and an answer for each.
static void prune(TreeBuilder *builder, PartCell *cell, const Interval *answers) {
    uint32_t *kept = builder->kept, count = cell->part_count;
    const Interval *best = answers;
    cell->low = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = i;
        if (answers[i].low < cell->low) cell->low = answers[i].low;
        if (answers[i].high < best->high) best = &answers[i];
    }
    count = drop_undercut(answers, kept, count, best, builder->margin);
    for (int corner = 0; corner < 8; corner++)
        count = drop_undercut(answers, kept, count, champion(answers, kept, count, corner), builder->margin);
    for (uint32_t i = 0; i < count; i++) kept[i] = cell->parts[kept[i]];
    if (count < cell->part_count) cell->parts = arena_copy(builder->arena, kept, count * sizeof *kept);
    cell->part_count = count;
}

// Small cells cost too: they make a larger table, and more of its reads miss the cache.
static bool is_worth_splitting(const TreeBuilder *builder, const PartCell *cell) {
    const PartBounds *bounds = builder->bounds;
    float finest =
        0.5F * fmaxf(bounds->part_size + builder->margin / bounds->slope, cell->low / bounds->slope);
    return cell->part_count > SHORT_LIST && cell->depth < PART_TREE_DEPTH && 2 * cell->cube.half > finest;
}

// Returns how many questions it has asked, whose answers go to `answers`.
static size_t split(TreeBuilder *builder, size_t index, Interval *answers) {
    builder->cells.items[index].children = (uint32_t)builder->cells.count;
    PartCell parent = builder->cells.items[index];
    for (int i = 0; i < 8; i++) {
        PartCell child = {cube_eighth(parent.cube, i), parent.depth + 1, .parts = parent.parts,
                          .part_count = parent.part_count};
        ARRAY_PUSH(builder->arena, &builder->cells, child);
        // A point on a face may be rounded into either cell.
        child.cube.half += 1e-6F * builder->bounds->home.half;
        for (uint32_t j = 0; j < parent.part_count; j++)
            part_oracle_ask(builder->oracle, parent.parts[j], child.cube, answers++);
    }
    return 8 * (size_t)parent.part_count;
}

PartTree part_tree_build(Arena *arena, PartOracle *oracle, const PartBounds *bounds, float blend,
                         const uint32_t *parts, uint32_t part_count) {
    TreeBuilder builder = {arena,
                           oracle,
                           bounds,
                           BLENDS_OF_INFLUENCE * blend + 1e-6F * bounds->home.half * bounds->slope,
                           .answers = ARENA_NEW(arena, Interval, QUESTIONS_AT_ONCE + 8 * (size_t)part_count),
                           .kept = ARENA_NEW(arena, uint32_t, part_count)};
    ARRAY_PUSH(arena, &builder.cells,
               (PartCell){bounds->home, .low = -INFINITY, .parts = parts, .part_count = part_count});
    size_t budget = (size_t)QUESTIONS_A_PART * part_count;
    for (size_t next = 0, spent = 0; next < builder.cells.count && spent < budget;) {
        size_t first = builder.cells.count, asked = 0;
        for (; next < first && asked < QUESTIONS_AT_ONCE; next++)
            if (is_worth_splitting(&builder, &builder.cells.items[next]))
                asked += split(&builder, next, builder.answers + asked);
        part_oracle_flush(oracle);
        spent += asked;
        const Interval *answers = builder.answers;
        for (PartCell *cell = &builder.cells.items[first]; cell < builder.cells.items + builder.cells.count;
             cell++) {
            uint32_t count = cell->part_count;
            prune(&builder, cell, answers);
            answers += count;
        }
    }
    return builder.cells;
}
