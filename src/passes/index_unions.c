// Replaces each large union with a lookup of the parts near the point, so that neither its cost nor its code
// grows with the number of parts. docs/large-scenes.md has the method.

#include "ir/copy.h"
#include "passes/analysis.h"
#include "passes/part_lookup.h"
#include "passes/passes.h"

#include <math.h>

enum {
    FEWEST_PARTS = 48,
    LEAST_COST = 1000,       // of a union's parts: below it, computing them all is as quick
    UNROLL_BUDGET = 1 << 22, // lays out a loop over some tens of thousands of parts
};

// How exact a value must be: up to scale * reach + offset. A scale of 0 means that nothing needs the value,
// and an infinite one that it must be exact everywhere.
typedef struct Need {
    float scale, offset;
} Need;

typedef struct Indexed {
    Union parts;
    PartLookup lookup;
    Need need;
} Indexed;

typedef struct Indexer {
    Arena arena;
    UnionSearch search;
    Indexed **indexed; // for each value
} Indexer;

// ---- What the function makes of a union ----

static void pass_on(Need *needs, IrValue value, Need need) {
    needs[value] = (Need){fmaxf(needs[value].scale, need.scale), fmaxf(needs[value].offset, need.offset)};
}

// A lower bound stays one through min, max, a positive factor and a constant term.
static void pass_need_to_operands(const UnionSearch *search, Need *needs, IrValue at) {
    const IrInstruction *instruction = &search->function->instructions[at];
    const Join *join = &search->joins[at];
    Need need = needs[at];
    if (*join->operands) {
        for (int i = 0; i < 2; i++)
            pass_on(needs, join->operands[i], (Need){need.scale, need.offset + join->blend});
        return;
    }
    IrOp op = instruction->op;
    const IrInstruction *second =
        &search->function->instructions[instruction->operand_count == 2 ? instruction->operands[1] : 0];
    float constant = second->op == IR_CONSTANT ? (IrWord){.u = second->immediate}.f : NAN;
    if (op == IR_MUL && constant > 0)
        need = (Need){need.scale / constant, need.offset / constant};
    else if (op == IR_DIV && constant > 0)
        need = (Need){need.scale * constant, need.offset * constant};
    else if (op == IR_ADD && !isnan(constant))
        need.offset -= constant;
    else if (op != IR_MAX && op != IR_SELECT && op != IR_MERGE)
        need.scale = INFINITY;
    for (uint32_t i = 0; i < instruction->operand_count; i++) pass_on(needs, instruction->operands[i], need);
}

static const Need *find_needs(Arena *arena, const UnionSearch *search) {
    const IrFunction *function = search->function;
    Need *needs = ARENA_NEW(arena, Need, function->count);
    for (uint32_t i = 0; i < function->output_count; i++) needs[function->outputs[i]].scale = 1;
    for (IrValue at = function->count - 1; at > 0; at--)
        if (needs[at].scale || function->instructions[at].type == IR_VOID)
            pass_need_to_operands(search, needs, at);
    return needs;
}

// ---- Building ----

// The order of a blended union matters, so only its longest run of bounded parts can be looked up.
static void keep_longest_run(bool *bounded, size_t count) {
    size_t best_end = 0, best_length = 0;
    for (size_t i = 0, length = 0; i < count; i++) {
        length = bounded[i] ? length + 1 : 0;
        if (length > best_length) best_length = length, best_end = i + 1;
    }
    for (size_t i = 0; i < count; i++) bounded[i] = i < best_end && i >= best_end - best_length;
}

static bool is_costly(const Union *parts, const bool *among) {
    int64_t cost = 0, count = 0;
    for (size_t i = 0; i < parts->parts.count; i++) {
        if (among && !among[i]) continue;
        const IrFunction *step = parts->kinds.items[parts->parts.items[i].kind].step;
        cost += ir_cost(step, 1, step->count);
        count++;
    }
    return count >= FEWEST_PARTS && cost >= LEAST_COST;
}

// Whether the lists near the surface are much shorter than the whole.
static bool prunes_well(const PartTree *tree) {
    double listed = 0, whole = 0;
    for (const PartCell *cell = tree->items; cell < tree->items + tree->count; cell++) {
        if (cell->children || cell->low > 0) continue;
        listed += cell->part_count;
        whole += tree->items->part_count;
    }
    return 4 * listed <= whole;
}

// Leaves the union's root at the value that the lookup gives, and its `others` at what that starts from.
static bool build_lookup(Arena *arena, Arena *scratch, IrModule *module, Indexed *indexed) {
    Union *parts = &indexed->parts;
    PartOracle *oracle = part_oracle_create(scratch, parts);
    PartBounds bounds = part_bounds_find(scratch, parts, oracle);
    if (parts->blend) keep_longest_run(bounds.bounded, parts->parts.count);
    if (!is_costly(parts, bounds.bounded)) return false;
    ARRAY(uint32_t) listed = {};
    for (uint32_t i = 0; i < parts->parts.count; i++) {
        const Part *part = &parts->parts.items[i];
        if (bounds.bounded[i]) ARRAY_PUSH(scratch, &listed, i);
        if (!parts->blend && !bounds.bounded[i]) ARRAY_PUSH(arena, &parts->others, part->value);
        if (parts->blend && bounds.bounded[i] && listed.count == 1)
            ARRAY_PUSH(arena, &parts->others, part->before);
        if (parts->blend && bounds.bounded[i]) parts->root = part->joined;
    }
    PartTree tree =
        part_tree_build(scratch, oracle, &bounds, parts->blend, listed.items, (uint32_t)listed.count);
    if (!prunes_well(&tree)) return false;
    indexed->lookup = part_lookup_create(arena, module, parts, &bounds, &tree);
    return true;
}

static bool index_union(Indexer *indexer, IrValue root, const Need *needs) {
    Union parts = unions_gather(&indexer->arena, &indexer->search, root, FEWEST_PARTS);
    if (!is_costly(&parts, nullptr)) return false;
    Indexed *indexed = arena_copy(&indexer->arena, &(Indexed){.parts = parts}, sizeof *indexed);
    Arena scratch = {};
    bool built = build_lookup(&indexer->arena, &scratch, indexer->search.function->module, indexed);
    arena_free(&scratch);
    indexed->need = parts.negated ? (Need){INFINITY, 0} : needs[indexed->parts.root];
    if (built) indexer->indexed[indexed->parts.root] = indexed;
    return built;
}

// ---- Rewriting ----

static IrValue with_sign(IrBuilder *builder, const Union *parts, IrValue value) {
    return parts->negated ? ir_unary(builder, IR_NEG, value) : value;
}

static IrValue look_up(IrCopy *copy, const Indexed *indexed) {
    IrBuilder *builder = copy->builder;
    const Union *parts = &indexed->parts;
    IrValue before = ir_float(builder, 1e30F), reach = ir_float(builder, 0);
    for (size_t i = 0; i < parts->others.count; i++) {
        IrValue other = with_sign(builder, parts, *ir_copied(copy, parts->others.items[i]));
        before = i ? ir_binary(builder, IR_MIN, before, other) : other;
    }
    if (isfinite(indexed->need.scale)) {
        IrValue asked = copy->arguments[3];
        IrValue needed = ir_binary(builder, IR_ADD,
                                   ir_binary(builder, IR_MUL, asked, ir_float(builder, indexed->need.scale)),
                                   ir_float(builder, indexed->need.offset));
        reach = ir_select(builder, ir_binary(builder, IR_LESS, reach, asked), needed, reach);
    }
    return with_sign(builder, parts,
                     part_lookup_emit(builder, &indexed->lookup, copy->arguments, before, reach));
}

// A root that is a merge is met with its branch, which the copy takes whole.
static IrValue replace_union(IrCopy *copy, IrValue at) {
    const Indexer *indexer = copy->context;
    IrValue first = copy->source->instructions[at].op == IR_IF ? ir_branch_end(copy->source, at) + 1 : at;
    IrValue end = first == at ? at + 1 : ir_skip(copy->source, first, IR_MERGE), next = 0;
    for (IrValue value = first; value < end; value++) {
        if (!indexer->indexed[value]) continue;
        if (!next) next = ir_copy_unchanged(copy, at);
        *ir_copied(copy, value) = look_up(copy, indexer->indexed[value]);
    }
    return next;
}

static const IrFunction *replace_unions(Indexer *indexer) {
    const IrFunction *source = indexer->search.function;
    IrBuilder builder = ir_begin(source->module);
    IrValue arguments[4], distance;
    for (size_t i = 0; i < COUNT_OF(arguments); i++) arguments[i] = ir_parameter(&builder, IR_FLOAT);
    ir_copy(&(IrCopy){&builder, source, replace_union, indexer, .arguments = arguments}, &distance);
    return ir_finish(&builder, source->name, &distance, 1);
}

const IrFunction *pass_index_unions(const IrFunction *function) {
    Indexer indexer = {};
    Arena *arena = &indexer.arena;
    const IrFunction *whole =
        ir_contains(function, IR_LOOP) ? pass_unroll_within(function, UNROLL_BUDGET) : function;
    indexer.search = (UnionSearch){whole, unions_find_joins(arena, whole), ir_count_uses(arena, whole),
                                   ARENA_NEW(arena, bool, whole->count)};
    indexer.indexed = ARENA_NEW(arena, Indexed *, whole->count);
    const Need *needs = find_needs(arena, &indexer.search);
    bool any = false;
    for (IrValue at = whole->count - 1; at > 0; at--)
        if (!indexer.search.taken[at] &&
            (*indexer.search.joins[at].operands || analysis_match_extremum(whole, at).op))
            any |= index_union(&indexer, at, needs);
    const IrFunction *result = any ? replace_unions(&indexer) : function;
    arena_free(arena);
    // Unrolling may have laid out other loops too, which are better left as they were.
    enum { LOOKUP_SIZE = 5000 };
    return result->count < function->count + LOOKUP_SIZE ? result : function;
}
