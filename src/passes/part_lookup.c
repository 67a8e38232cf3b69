// The table holds, in this order:
// - a link for each cell of a grid that stands in for the octree's top levels, and one for all that is
// outside;
// - a record for each part: its kind, then its columns;
// - branches, which are eight links, and leaves.
// A link is the place of a leaf, or the negated place of a branch. A point's key is its cell at the greatest
// depth, with PART_TREE_DEPTH bits for each of x, y and z.
//
// The lanes of a packet go through their leaves together, one leaf at a time, so that every read of the table
// is a single load, and every test of a kind a plain branch.

#include "passes/part_lookup.h"

#include "ir/copy.h"

#include <float.h>
#include <math.h>

enum { GRID_DEPTH = 4, GRID_CELLS = 1 << 3 * GRID_DEPTH, OUTSIDE = 1 << 3 * PART_TREE_DEPTH };
// A leaf: which bits of a key name it, a lower bound of the union, where its list ends, and the list of
// records.
enum { LEAF_MASK, LEAF_LOW, LEAF_END, LEAF_LIST };
// A list that is no longer than this is run even where a bound would do.
enum { CHEAP_LIST = 12 };

// ---- The table ----

typedef struct Writer {
    Arena arena;
    PartLookup *lookup;
    const PartCell *cells;
    int32_t *records; // for each part
    ARRAY(IrWord) words;
} Writer;

static int32_t put(Writer *writer, IrWord word) {
    ARRAY_PUSH(&writer->arena, &writer->words, word);
    return (int32_t)writer->words.count - 1;
}

static int32_t write_leaf(Writer *writer, const PartCell *cell, uint32_t mask, float low) {
    int32_t place = put(writer, (IrWord){.u = mask});
    put(writer, (IrWord){.f = fmaxf(low, -FLT_MAX)});
    put(writer, (IrWord){.i = place + LEAF_LIST + (int32_t)cell->part_count});
    for (uint32_t i = 0; i < cell->part_count; i++)
        put(writer, (IrWord){.i = writer->records[cell->parts[i]]});
    return place;
}

static int32_t write_cell(Writer *writer, const PartCell *cell) {
    if (cell->children) {
        int32_t links[8];
        for (int i = 0; i < 8; i++)
            links[i] = write_cell(writer, &writer->cells[cell->children + (uint32_t)i]);
        for (int i = 0; i < 8; i++) put(writer, (IrWord){.i = links[i]});
        return 8 - (int32_t)writer->words.count;
    }
    PartLookup *lookup = writer->lookup;
    float low = cell->low - lookup->parts->blend;
    for (int axis = 0; axis < 3 && low <= 0; axis++) {
        lookup->low[axis] = fminf(lookup->low[axis], cell->cube.centre[axis] - cell->cube.half);
        lookup->high[axis] = fmaxf(lookup->high[axis], cell->cube.centre[axis] + cell->cube.half);
    }
    uint32_t bits = (1U << PART_TREE_DEPTH) - (1U << (PART_TREE_DEPTH - cell->depth));
    return write_leaf(writer, cell, OUTSIDE | bits | bits << PART_TREE_DEPTH | bits << 2 * PART_TREE_DEPTH,
                      low);
}

// Fills in the grid's cells from `corner` on. `link` is 0 until the descent has passed a leaf.
static void write_grid(Writer *writer, const PartCell *cell, int depth, int corner, int32_t link) {
    if (!link && (!cell->children || depth == GRID_DEPTH)) link = write_cell(writer, cell);
    if (depth == GRID_DEPTH) writer->words.items[corner].i = link;
    for (int i = 0; i < 8 && depth < GRID_DEPTH; i++) {
        int offset = (i & 1) | (i >> 1 & 1) << GRID_DEPTH | (i >> 2) << 2 * GRID_DEPTH;
        write_grid(writer, link ? cell : &writer->cells[cell->children + (uint32_t)i], depth + 1,
                   corner + (offset << (GRID_DEPTH - 1 - depth)), link);
    }
}

PartLookup part_lookup_create(IrModule *module, const Union *parts, const PartBounds *bounds,
                              const PartTree *tree) {
    PartLookup lookup = {parts, *bounds, 0, {FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    Writer writer = {.lookup = &lookup, .cells = tree->items};
    writer.records = ARENA_NEW(&writer.arena, int32_t, parts->parts.count);
    for (int i = 0; i <= GRID_CELLS; i++) put(&writer, (IrWord){0});
    for (size_t i = 0; i < parts->parts.count; i++) {
        const Part *part = &parts->parts.items[i];
        writer.records[i] = put(&writer, (IrWord){.u = part->kind});
        for (uint32_t j = 0; j < parts->kinds.items[part->kind].column_count; j++)
            put(&writer, part->columns[j]);
    }
    int32_t outside = write_leaf(&writer, tree->items, OUTSIDE, -INFINITY);
    writer.words.items[GRID_CELLS].i = outside;
    write_grid(&writer, tree->items, 0, 0, 0);
    // Parts that are nowhere negative have no box.
    for (int axis = 0; axis < 3 && lookup.low[axis] > lookup.high[axis]; axis++) {
        lookup.low[axis] = bounds->home.centre[axis] - bounds->home.half;
        lookup.high[axis] = bounds->home.centre[axis] + bounds->home.half;
    }
    const IrWord *words = arena_copy(module->arena, writer.words.items, writer.words.count * sizeof(IrWord));
    lookup.table = ir_module_add_table(module, words, (uint32_t)writer.words.count);
    arena_free(&writer.arena);
    return lookup;
}

// ---- The code ----

#define OP1(op, a) ir_unary(builder, IR_##op, a)
#define OP2(op, a, b) ir_binary(builder, IR_##op, a, b)
#define REAL(value) ir_float(builder, value)
#define INT(value) ir_int(builder, value)

static IrValue read_word(IrBuilder *builder, const PartLookup *lookup, IrType type, IrValue place,
                         int offset) {
    return ir_table(builder, type, lookup->table, OP2(IADD, place, INT(offset)));
}

// Packs `width` bits of each of the key's coordinates, from bit `shift` up.
static IrValue key_bits(IrBuilder *builder, IrValue key, IrValue shift, int width) {
    IrValue shifted = OP2(USHR, key, shift), bits = INT(0);
    for (int axis = 0; axis < 3; axis++) {
        IrValue moved = OP2(USHR, shifted, INT(axis * (PART_TREE_DEPTH - width)));
        bits = OP2(IOR, bits, OP2(IAND, moved, INT(((1 << width) - 1) << axis * width)));
    }
    return bits;
}

static IrValue find_key(IrBuilder *builder, Cube home, const IrValue *point, IrValue at_home) {
    const float cells = 1 << PART_TREE_DEPTH;
    IrValue key = INT(0);
    for (int axis = 0; axis < 3; axis++) {
        IrValue offset = OP2(SUB, point[axis], REAL(home.centre[axis]));
        IrValue cell = OP2(ADD, OP2(MUL, offset, REAL(cells / (2 * home.half))), REAL(cells / 2));
        // Adding 2^23 leaves a whole number in a float's low bits.
        IrValue bits = OP1(FLOAT_BITS, OP2(ADD, OP1(FLOOR, cell), REAL(1 << 23)));
        bits = OP2(IAND, bits, INT((1 << PART_TREE_DEPTH) - 1));
        key = OP2(IOR, key, OP2(SHL, bits, INT(axis * PART_TREE_DEPTH)));
    }
    return ir_select(builder, at_home, key, INT(OUTSIDE));
}

static IrValue find_leaf(IrBuilder *builder, const PartLookup *lookup, IrValue key) {
    IrValue cell = ir_select(builder, OP2(IEQUAL, key, INT(OUTSIDE)), INT(GRID_CELLS),
                             key_bits(builder, key, INT(PART_TREE_DEPTH - GRID_DEPTH), GRID_DEPTH));
    IrValue first = read_word(builder, lookup, IR_INT, cell, 0),
            branch = ir_if(builder, OP2(ILESS, first, INT(0)));
    IrValue top_shift = INT(PART_TREE_DEPTH - GRID_DEPTH - 1), loop = ir_loop(builder);
    IrValue link = ir_carry(builder, first), shift = ir_carry(builder, top_shift);
    IrValue next = read_word(builder, lookup, IR_INT, OP2(ISUB, key_bits(builder, key, shift, 1), link), 0);
    IrValue next_shift = OP2(ISUB, shift, INT(1)), again = OP2(ILESS, next, INT(0));
    ir_next(builder, link, next);
    ir_next(builder, shift, next_shift);
    ir_end_loop(builder, loop, again);
    next = ir_result(builder, loop, next);
    ir_else(builder, branch);
    ir_end_if(builder, branch);
    return ir_merge(builder, branch, next, first);
}

// `record` may be 0, for columns that are undefined.
static IrValue join_part(IrBuilder *builder, const PartLookup *lookup, const PartKind *kind,
                         const IrValue *point, IrValue record, IrValue before) {
    IrValue *arguments = ARENA_NEW(&builder->scratch, IrValue, kind->step->parameter_count), joined;
    for (uint32_t i = 0; i < 3 + kind->column_count; i++) {
        IrType type = kind->step->parameters[i];
        arguments[i] = i < 3    ? point[i]
                       : record ? read_word(builder, lookup, type, record, (int)i - 2)
                                : ir_undefined(builder, type);
    }
    arguments[3 + kind->column_count] = before;
    ir_inline(builder, kind->step, arguments, &joined);
    return joined;
}

// For a part whose kind is one from `first` up to `end`.
static IrValue join_any_part(IrBuilder *builder, const PartLookup *lookup, uint32_t first, uint32_t end,
                             const IrValue *point, IrValue record, IrValue before) {
    if (end - first == 1)
        return join_part(builder, lookup, &lookup->parts->kinds.items[first], point, record, before);
    uint32_t middle = (first + end) / 2;
    IrValue branch =
        ir_if(builder, OP2(ILESS, read_word(builder, lookup, IR_INT, record, 0), INT((int32_t)middle)));
    IrValue lower = join_any_part(builder, lookup, first, middle, point, record, before);
    ir_else(builder, branch);
    IrValue upper = join_any_part(builder, lookup, middle, end, point, record, before);
    ir_end_if(builder, branch);
    return ir_merge(builder, branch, lower, upper);
}

static IrValue join_list(IrBuilder *builder, const PartLookup *lookup, IrValue first, IrValue end,
                         const IrValue *point, IrValue before) {
    IrValue loop = ir_loop(builder), entry = ir_carry(builder, first), sofar = ir_carry(builder, before);
    IrValue joined = join_any_part(builder, lookup, 0, (uint32_t)lookup->parts->kinds.count, point,
                                   read_word(builder, lookup, IR_INT, entry, 0), sofar);
    IrValue next = OP2(IADD, entry, INT(1)), again = OP2(ILESS, next, end);
    ir_next(builder, entry, next);
    ir_next(builder, sofar, joined);
    ir_end_loop(builder, loop, again);
    return ir_result(builder, loop, joined);
}

static IrValue lesser(IrBuilder *builder, IrValue a, IrValue number) {
    return ir_select(builder, OP2(LESS, a, number), a, number);
}

static IrValue visit_leaves(IrBuilder *builder, const PartLookup *lookup, IrValue key, const IrValue *point,
                            IrValue before, IrValue reach) {
    IrValue loop = ir_loop(builder), leader = ir_leader(builder, key),
            leaf = find_leaf(builder, lookup, leader);
    IrValue mask = read_word(builder, lookup, IR_INT, leaf, LEAF_MASK),
            low = read_word(builder, lookup, IR_FLOAT, leaf, LEAF_LOW);
    IrValue first = OP2(IADD, leaf, INT(LEAF_LIST)), end = read_word(builder, lookup, IR_INT, leaf, LEAF_END);
    IrValue here = OP2(IEQUAL, OP2(IAND, key, mask), OP2(IAND, leader, mask));
    IrValue is_far =
        OP2(AND, OP2(LESS_EQUAL, reach, low), OP2(ILESS, INT(CHEAP_LIST), OP2(ISUB, end, first)));
    IrValue settled = OP2(OR, is_far, OP2(LESS_EQUAL, before, low)), bound = lesser(builder, before, low);
    IrValue branch = ir_if(builder, OP2(AND, here, OP1(NOT, settled)));
    IrValue joined = join_list(builder, lookup, first, end, point, before);
    ir_else(builder, branch);
    ir_end_if(builder, branch);
    joined = ir_merge(builder, branch, joined, bound);
    ir_end_loop(builder, loop, OP1(NOT, here));
    return ir_result(builder, loop, joined);
}

static IrValue distance_to_box(IrBuilder *builder, const PartLookup *lookup, const IrValue *point) {
    IrValue square = REAL(0);
    for (int axis = 0; axis < 3; axis++) {
        IrValue offset = OP1(ABS, OP2(SUB, point[axis], REAL((lookup->low[axis] + lookup->high[axis]) / 2)));
        IrValue gap = OP2(MAX, OP2(SUB, offset, REAL((lookup->high[axis] - lookup->low[axis]) / 2)), REAL(0));
        square = OP2(ADD, square, OP2(MUL, gap, gap));
    }
    return OP1(SQRT, square);
}

IrValue part_lookup_emit(IrBuilder *builder, const PartLookup *lookup, const IrValue *point, IrValue before,
                         IrValue reach) {
    // What parts compute from the point alone is put here, outside the loops, where the builder finds it
    // again.
    for (size_t i = 0; i < lookup->parts->kinds.count; i++)
        join_part(builder, lookup, &lookup->parts->kinds.items[i], point, 0, before);
    Cube home = lookup->bounds.home;
    IrValue remoteness = REAL(0);
    for (int axis = 0; axis < 3; axis++)
        remoteness = OP2(MAX, remoteness, OP1(ABS, OP2(SUB, point[axis], REAL(home.centre[axis]))));
    reach = ir_select(builder, OP2(LESS, REAL(0), reach), reach, REAL(FLT_MAX));
    IrValue at_home = OP2(LESS, remoteness, REAL(0.999F * home.half));
    IrValue in_world = OP2(LESS, remoteness, REAL(home.half * (1 << PART_WORLD_DOUBLINGS)));
    IrValue away = OP2(MUL, distance_to_box(builder, lookup, point), REAL(lookup->bounds.slope));
    IrValue hidden = OP2(AND, OP2(LESS, REAL(home.half), remoteness), OP2(LESS_EQUAL, before, REAL(0)));
    IrValue settled = OP2(AND, in_world, OP2(OR, OP2(LESS_EQUAL, reach, away), hidden));
    IrValue bound = lesser(builder, before, away), branch = ir_if(builder, OP1(NOT, settled));
    IrValue joined =
        visit_leaves(builder, lookup, find_key(builder, home, point, at_home), point, before, reach);
    ir_else(builder, branch);
    ir_end_if(builder, branch);
    return ir_merge(builder, branch, joined, bound);
}
