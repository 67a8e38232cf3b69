// One table has a record of each part's columns, sorted by kind. The other has the tree:
// - a link for each cell of a grid that stands in for the top levels, and one for all that is outside;
// - branches, which are eight links;
// - leaves, which are a lower bound of the union and then the places of records, the last with its top bit
// set. A link is the place of a leaf, or the negated place of a branch. A point's key is its cell at the
// greatest depth, with PART_TREE_DEPTH bits for each of x, y and z.
//
// Each lane reads its own leaf. Among thousands of parts, the rays of a packet hardly ever share one.

#include "passes/part_lookup.h"

#include "ir/copy.h"

#include <float.h>
#include <math.h>

enum { DEEPEST_GRID = 6, OUTSIDE = 1 << 3 * PART_TREE_DEPTH };
// A list that is no longer than this is run even where a bound would do. The bound's lowest bit says so.
enum { CHEAP_LIST = 12, IS_CHEAP = 1 };

static int32_t grid_cells(const PartLookup *lookup) { return 1 << 3 * lookup->grid_depth; }

// ---- The tables ----

typedef struct Writer {
    Arena arena;
    PartLookup *lookup;
    const Union *parts;
    const PartCell *cells;
    int32_t *records; // for each part
    ARRAY(IrWord) words;
} Writer;

static int32_t put(Writer *writer, IrWord word) {
    ARRAY_PUSH(&writer->arena, &writer->words, word);
    return (int32_t)writer->words.count - 1;
}

static uint32_t finish_table(Writer *writer, IrModule *module) {
    uint32_t count = (uint32_t)writer->words.count;
    writer->words.count = 0;
    return ir_module_add_table(module, arena_copy(module->arena, writer->words.items, count * sizeof(IrWord)),
                               count);
}

// A record is whole rows, and any masked place has a record's worth of words after it.
static void write_records(Writer *writer, Arena *arena) {
    PartLookup *lookup = writer->lookup;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < writer->parts->kinds.count; i++) {
        PartShelf shelf = {&writer->parts->kinds.items[i], (int32_t)writer->words.count};
        uint32_t columns = shelf.kind->column_count,
                 length = columns ? (columns - 1) / IR_TABLE_ROW * IR_TABLE_ROW + IR_TABLE_ROW : IR_TABLE_ROW;
        for (uint32_t j = 0; j < writer->cells->part_count; j++) {
            const Part *part = &writer->parts->parts.items[writer->cells->parts[j]];
            if (part->kind != i) continue;
            writer->records[writer->cells->parts[j]] = (int32_t)writer->words.count;
            for (uint32_t k = 0; k < length; k++) put(writer, k < columns ? part->columns[k] : (IrWord){});
        }
        if (writer->words.count > (size_t)shelf.first) ARRAY_PUSH(arena, &lookup->shelves, shelf);
        if (length > longest) longest = length;
    }
    while ((size_t)lookup->record_mask < writer->words.count - 1)
        lookup->record_mask = 2 * lookup->record_mask + 1;
    while (writer->words.count < (size_t)lookup->record_mask + longest) put(writer, (IrWord){});
}

static int32_t write_leaf(Writer *writer, const PartCell *cell, float low) {
    IrWord bound = {.f = nextafterf(fmaxf(low, -FLT_MAX / 2), -INFINITY)};
    bound.u = (bound.u & ~(uint32_t)IS_CHEAP) | (cell->part_count <= CHEAP_LIST ? IS_CHEAP : 0);
    int32_t place = put(writer, bound);
    for (uint32_t i = 0; i < cell->part_count; i++)
        put(writer,
            (IrWord){.i = writer->records[cell->parts[i]] | (i + 1 == cell->part_count ? INT32_MIN : 0)});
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
    float low = cell->low - writer->parts->blend;
    for (int axis = 0; axis < 3 && low <= 0; axis++) {
        lookup->low[axis] = fminf(lookup->low[axis], cell->cube.centre[axis] - cell->cube.half);
        lookup->high[axis] = fmaxf(lookup->high[axis], cell->cube.centre[axis] + cell->cube.half);
    }
    return write_leaf(writer, cell, low);
}

// Fills in the grid's cells from `corner` on. `link` is 0 until the descent has passed a leaf.
static void write_grid(Writer *writer, const PartCell *cell, int depth, int corner, int32_t link) {
    int bottom = writer->lookup->grid_depth;
    if (!link && (!cell->children || depth == bottom)) link = write_cell(writer, cell);
    if (depth == bottom) writer->words.items[corner].i = link;
    for (int i = 0; i < 8 && depth < bottom; i++) {
        int offset = (i & 1) | (i >> 1 & 1) << bottom | (i >> 2) << 2 * bottom;
        write_grid(writer, link ? cell : &writer->cells[cell->children + (uint32_t)i], depth + 1,
                   corner + (offset << (bottom - 1 - depth)), link);
    }
}

// The grid has about as many words as the tree below it.
static void write_tree(Writer *writer, size_t cell_count) {
    PartLookup *lookup = writer->lookup;
    while (lookup->grid_depth < DEEPEST_GRID && (size_t)grid_cells(lookup) <= cell_count)
        lookup->grid_depth++;
    for (int i = 0; i <= grid_cells(lookup); i++) put(writer, (IrWord){});
    int32_t outside = write_leaf(writer, writer->cells, -INFINITY);
    writer->words.items[grid_cells(lookup)].i = outside;
    write_grid(writer, writer->cells, 0, 0, 0);
}

PartLookup part_lookup_create(Arena *arena, IrModule *module, const Union *parts, const PartBounds *bounds,
                              const PartTree *tree) {
    PartLookup lookup = {*bounds, .low = {FLT_MAX, FLT_MAX, FLT_MAX}, .high = {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    Writer writer = {.lookup = &lookup, .parts = parts, .cells = tree->items};
    writer.records = ARENA_NEW(&writer.arena, int32_t, parts->parts.count);
    write_records(&writer, arena);
    lookup.records = finish_table(&writer, module);
    write_tree(&writer, tree->count);
    lookup.tree = finish_table(&writer, module);
    // Parts that are nowhere negative have no box.
    for (int axis = 0; axis < 3 && lookup.low[axis] > lookup.high[axis]; axis++) {
        lookup.low[axis] = bounds->home.centre[axis] - bounds->home.half;
        lookup.high[axis] = bounds->home.centre[axis] + bounds->home.half;
    }
    arena_free(&writer.arena);
    return lookup;
}

// ---- The code ----

#define OP1(op, a) ir_unary(builder, IR_##op, a)
#define OP2(op, a, b) ir_binary(builder, IR_##op, a, b)
#define REAL(value) ir_float(builder, value)
#define INT(value) ir_int(builder, value)

static IrValue read_tree(IrBuilder *builder, const PartLookup *lookup, IrValue place) {
    return ir_table(builder, IR_INT, lookup->tree, place);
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
    IrValue cell =
        ir_select(builder, OP2(IEQUAL, key, INT(OUTSIDE)), INT(grid_cells(lookup)),
                  key_bits(builder, key, INT(PART_TREE_DEPTH - lookup->grid_depth), lookup->grid_depth));
    IrValue first = read_tree(builder, lookup, cell), branch = ir_if(builder, OP2(ILESS, first, INT(0)));
    IrValue top_shift = INT(PART_TREE_DEPTH - lookup->grid_depth - 1), loop = ir_loop(builder);
    IrValue link = ir_carry(builder, first), shift = ir_carry(builder, top_shift);
    IrValue next = read_tree(builder, lookup, OP2(ISUB, key_bits(builder, key, shift, 1), link));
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
                       : record ? ir_table(builder, type, lookup->records, OP2(IADD, record, INT((int)i - 3)))
                                : ir_undefined(builder, type);
    }
    arguments[3 + kind->column_count] = before;
    ir_inline(builder, kind->step, arguments, &joined);
    return joined;
}

// For a record on one of the shelves from `first` up to `end`.
static IrValue join_any_part(IrBuilder *builder, const PartLookup *lookup, size_t first, size_t end,
                             const IrValue *point, IrValue record, IrValue before) {
    const PartShelf *shelves = lookup->shelves.items;
    if (end - first == 1) return join_part(builder, lookup, shelves[first].kind, point, record, before);
    size_t middle = (first + end) / 2;
    IrValue branch = ir_if(builder, OP2(ILESS, record, INT(shelves[middle].first)));
    IrValue lower = join_any_part(builder, lookup, first, middle, point, record, before);
    ir_else(builder, branch);
    IrValue upper = join_any_part(builder, lookup, middle, end, point, record, before);
    ir_end_if(builder, branch);
    return ir_merge(builder, branch, lower, upper);
}

// Lanes of different kinds then share the reads of their first columns.
static void read_common_columns(IrBuilder *builder, const PartLookup *lookup, IrValue record) {
    enum { COMMON_COLUMNS = 16 };
    for (int i = 0; i < COMMON_COLUMNS; i++)
        ir_table(builder, IR_FLOAT, lookup->records, OP2(IADD, record, INT(i)));
}

static IrValue join_list(IrBuilder *builder, const PartLookup *lookup, IrValue leaf, const IrValue *point,
                         IrValue before) {
    IrValue loop = ir_loop(builder), last = ir_carry(builder, leaf), sofar = ir_carry(builder, before);
    IrValue place = OP2(IADD, last, INT(1)), entry = read_tree(builder, lookup, place);
    IrValue record = OP2(IAND, entry, INT(lookup->record_mask)), again = OP2(ILESS, INT(-1), entry);
    read_common_columns(builder, lookup, record);
    IrValue joined = join_any_part(builder, lookup, 0, lookup->shelves.count, point, record, sofar);
    ir_next(builder, last, place);
    ir_next(builder, sofar, joined);
    ir_end_loop(builder, loop, again);
    return ir_result(builder, loop, joined);
}

static IrValue lesser(IrBuilder *builder, IrValue a, IrValue number) {
    return ir_select(builder, OP2(LESS, a, number), a, number);
}

static IrValue visit_leaf(IrBuilder *builder, const PartLookup *lookup, IrValue key, const IrValue *point,
                          IrValue before, IrValue reach) {
    IrValue leaf = find_leaf(builder, lookup, key), bits = read_tree(builder, lookup, leaf),
            low = OP1(BITS_FLOAT, bits);
    IrValue is_far =
        OP2(AND, OP2(LESS_EQUAL, reach, low), OP2(IEQUAL, OP2(IAND, bits, INT(IS_CHEAP)), INT(0)));
    IrValue settled = OP2(OR, is_far, OP2(LESS_EQUAL, before, low)), bound = lesser(builder, before, low);
    IrValue branch = ir_if(builder, OP1(NOT, settled)),
            joined = join_list(builder, lookup, leaf, point, before);
    ir_else(builder, branch);
    ir_end_if(builder, branch);
    return ir_merge(builder, branch, joined, bound);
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
    for (size_t i = 0; i < lookup->shelves.count; i++)
        join_part(builder, lookup, lookup->shelves.items[i].kind, point, 0, before);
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
        visit_leaf(builder, lookup, find_key(builder, home, point, at_home), point, before, reach);
    ir_else(builder, branch);
    ir_end_if(builder, branch);
    return ir_merge(builder, branch, joined, bound);
}
