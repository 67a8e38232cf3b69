// A part is all the arithmetic from the point to one operand of a union. Written out in a standard order,
// with its constants set aside, it is a recipe; parts with the same recipe are one kind.

#include "passes/unions.h"

#include "ir/builder.h"
#include "passes/analysis.h"

#include <string.h>

enum { LARGEST_PART = 600 };

// Operands count from 1. A constant's immediate is its place among the constants.
typedef struct RecipeStep {
    uint32_t op, type, immediate, operands[3];
} RecipeStep;

typedef struct Recipe {
    ARRAY(RecipeStep) steps;
    uint32_t distance; // the step that gives it; in a blended union, the last step gives the join
    uint32_t constant_count;
    ARRAY(size_t) members;
    IrSiteId site;
} Recipe;

typedef struct Gatherer {
    Arena *arena, scratch;
    const IrFunction *function;
    Union found;
    uint32_t *shapes; // for each value: a hash that ignores constants
    uint32_t *places; // for each value: its step in the draft, or 0
    ARRAY(IrValue) placed;
    Recipe draft;
    ARRAY(IrWord) constants;
    ARRAY(Recipe) recipes;
} Gatherer;

// ---- Recipes ----

static bool is_copyable(IrOp op) { return ir_is_arithmetic(op) || ir_is_leaf(op) || op == IR_MERGE; }

static void hash_shapes(Gatherer *gatherer, IrValue end) {
    for (IrValue at = 1; at <= end; at++) {
        const IrInstruction *instruction = &gatherer->function->instructions[at];
        bool named = instruction->op == IR_PARAMETER || instruction->op == IR_UNIFORM;
        uint32_t hash = instruction->op + (named ? instruction->immediate << 8 : 0);
        for (uint32_t i = 0; is_copyable(instruction->op) && i < instruction->operand_count; i++)
            hash += gatherer->shapes[instruction->operands[i]] *
                    (ir_ops[instruction->op].commutes ? 1 : 2 * i + 3);
        hash *= 0x9E3779B1U;
        gatherer->shapes[at] = hash ^ hash >> 15;
    }
}

static uint32_t add_step(Gatherer *gatherer, IrValue value, RecipeStep step) {
    ARRAY_PUSH(&gatherer->scratch, &gatherer->draft.steps, step);
    if (step.op == IR_CONSTANT) return (uint32_t)gatherer->draft.steps.count;
    ARRAY_PUSH(&gatherer->scratch, &gatherer->placed, value);
    return gatherer->places[value] = (uint32_t)gatherer->draft.steps.count;
}

// Returns the value's step in the draft, or 0 if it cannot be part of one.
static uint32_t write_out(Gatherer *gatherer, IrValue value, bool sorted, int depth) {
    if (gatherer->places[value]) return gatherer->places[value];
    const IrInstruction *instruction = &gatherer->function->instructions[value];
    if (!is_copyable(instruction->op) || gatherer->draft.steps.count + (size_t)depth > LARGEST_PART) return 0;
    RecipeStep step = {instruction->op == IR_MERGE ? IR_SELECT : instruction->op,
                       instruction->type,
                       ir_is_leaf(instruction->op) ? instruction->immediate : 0,
                       {0}};
    if (step.op == IR_CONSTANT) {
        ARRAY_PUSH(&gatherer->scratch, &gatherer->constants, (IrWord){.u = step.immediate});
        step.immediate = gatherer->draft.constant_count++;
    }
    const IrValue *operands = instruction->operands;
    bool swap =
        sorted && ir_ops[step.op].commutes && gatherer->shapes[operands[0]] > gatherer->shapes[operands[1]];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!(step.operands[i] = write_out(gatherer, operands[i ^ swap], sorted, depth + 1))) return 0;
    return add_step(gatherer, value, step);
}

static bool draft_part(Gatherer *gatherer, Part part) {
    while (gatherer->placed.count) gatherer->places[gatherer->placed.items[--gatherer->placed.count]] = 0;
    Recipe *draft = &gatherer->draft;
    draft->steps.count = gatherer->constants.count = draft->constant_count = 0;
    draft->site = gatherer->function->instructions[part.value].site;
    draft->distance = write_out(gatherer, part.value, true, 0);
    if (!draft->distance || !part.joined) return draft->distance;
    add_step(gatherer, part.before, (RecipeStep){.op = IR_CARRY});
    return write_out(gatherer, part.joined, false, 0);
}

static uint32_t find_recipe(Gatherer *gatherer) {
    Recipe draft = gatherer->draft;
    size_t size = draft.steps.count * sizeof(RecipeStep);
    for (uint32_t i = 0; i < gatherer->recipes.count; i++) {
        const Recipe *recipe = &gatherer->recipes.items[i];
        if (recipe->steps.count == draft.steps.count && recipe->distance == draft.distance &&
            !memcmp(recipe->steps.items, draft.steps.items, size))
            return i;
    }
    draft.steps.items = arena_copy(&gatherer->scratch, draft.steps.items, size);
    ARRAY_PUSH(&gatherer->scratch, &gatherer->recipes, draft);
    return (uint32_t)gatherer->recipes.count - 1;
}

static bool add_part(Gatherer *gatherer, Part part) {
    if (!draft_part(gatherer, part)) return false;
    part.kind = find_recipe(gatherer);
    part.columns =
        arena_copy(gatherer->arena, gatherer->constants.items, gatherer->constants.count * sizeof(IrWord));
    ARRAY_PUSH(&gatherer->scratch, &gatherer->recipes.items[part.kind].members, gatherer->found.parts.count);
    ARRAY_PUSH(gatherer->arena, &gatherer->found.parts, part);
    return true;
}

// ---- Kinds ----

static const uint32_t SHARED = UINT32_MAX;

// Whether, in each part of the recipe, constant `a` equals its own constant `b`, or else the first part's
// `a`.
static bool always_equal(const Gatherer *gatherer, const Recipe *recipe, uint32_t a, uint32_t b) {
    const Part *parts = gatherer->found.parts.items;
    for (size_t i = 0; i < recipe->members.count; i++) {
        const IrWord *own = parts[recipe->members.items[i]].columns;
        if (own[a].u != (b == SHARED ? parts[*recipe->members.items].columns[a] : own[b]).u) return false;
    }
    return true;
}

// For each constant: SHARED if all parts agree on it, and otherwise the first constant that always equals it.
static uint32_t *match_constants(Gatherer *gatherer, const Recipe *recipe) {
    uint32_t *matches = ARENA_NEW(&gatherer->scratch, uint32_t, recipe->constant_count);
    for (uint32_t i = 0; i < recipe->constant_count; i++) {
        matches[i] = always_equal(gatherer, recipe, i, SHARED) ? SHARED : 0;
        while (!always_equal(gatherer, recipe, i, matches[i])) matches[i]++;
    }
    return matches;
}

static const IrFunction *cook(const Gatherer *gatherer, const Recipe *recipe, const uint32_t *matches,
                              bool joins) {
    IrBuilder whole = ir_begin(gatherer->function->module), *builder = &whole;
    builder->site = recipe->site;
    const IrWord *example = gatherer->found.parts.items[*recipe->members.items].columns;
    IrValue point[3], *values = ARENA_NEW(&builder->scratch, IrValue, recipe->steps.count + 1);
    IrValue *constants = ARENA_NEW(&builder->scratch, IrValue, recipe->constant_count), before = 0;
    for (int axis = 0; axis < 3; axis++) point[axis] = ir_parameter(builder, IR_FLOAT);
    for (const RecipeStep *step = recipe->steps.items; step < recipe->steps.items + recipe->steps.count;
         step++) {
        if (step->op != IR_CONSTANT) continue;
        uint32_t own = step->immediate, match = matches[own];
        if (match == SHARED)
            constants[own] = ir_constant(builder, step->type, example[own]);
        else
            constants[own] = match == own ? ir_parameter(builder, step->type) : constants[match];
    }
    if (joins) before = ir_parameter(builder, IR_FLOAT);
    size_t count = joins ? recipe->steps.count : recipe->distance;
    for (size_t i = 0; i < count; i++) {
        const RecipeStep *step = &recipe->steps.items[i];
        const uint32_t *operands = step->operands;
        switch (step->op) {
        case IR_CONSTANT: values[i + 1] = constants[step->immediate]; break;
        case IR_PARAMETER: values[i + 1] = point[step->immediate]; break;
        case IR_UNIFORM: values[i + 1] = ir_uniform(builder, step->type, step->immediate); break;
        case IR_UNDEFINED: values[i + 1] = ir_undefined(builder, step->type); break;
        case IR_CARRY: values[i + 1] = before; break;
        default:
            values[i + 1] =
                ir_apply(builder, step->op, values[operands[0]], values[operands[1]], values[operands[2]]);
        }
    }
    IrValue result = gatherer->found.negated ? ir_unary(builder, IR_NEG, values[count]) : values[count];
    if (joins && !gatherer->found.blend) result = ir_binary(builder, IR_MIN, before, result);
    return ir_finish(builder, "part", &result, 1);
}

static void add_kind(Gatherer *gatherer, const Recipe *recipe) {
    const uint32_t *matches = match_constants(gatherer, recipe);
    PartKind kind = {cook(gatherer, recipe, matches, false), cook(gatherer, recipe, matches, true), 0};
    kind.column_count = kind.distance->parameter_count - 3;
    for (size_t i = 0; i < recipe->members.count; i++) {
        IrWord *columns = (IrWord *)gatherer->found.parts.items[recipe->members.items[i]].columns;
        for (uint32_t constant = 0, column = 0; constant < recipe->constant_count; constant++)
            if (matches[constant] == constant) columns[column++] = columns[constant];
    }
    ARRAY_PUSH(gatherer->arena, &gatherer->found.kinds, kind);
}

// ---- Unions ----

typedef ARRAY(Part) Parts;

// The operands of a tree of mins, or of maxes. `inner` gets the tree's own values. One that is also used
// elsewhere has to be computed anyway, so it counts as an operand.
static void list_tree(Gatherer *gatherer, const uint32_t *uses, IrOp op, Parts *parts, Parts *inner) {
    const IrFunction *function = gatherer->function;
    ARRAY_PUSH(&gatherer->scratch, inner, (Part){.value = gatherer->found.root});
    for (size_t next = 0; next < inner->count; next++) {
        IrValue value = inner->items[next].value;
        uint32_t own_uses = function->instructions[value].op == op ? 1 : 2;
        for (int i = 0; i < 2; i++) {
            IrValue operand = analysis_match_extremum(function, value).operands[i];
            bool branches = uses[operand] == own_uses && analysis_match_extremum(function, operand).op == op;
            ARRAY_PUSH(&gatherer->scratch, branches ? inner : parts, (Part){.value = operand});
        }
    }
}

static size_t chain_length(const Join *joins, IrValue value, size_t most) {
    if (!*joins[value].operands || !most) return 0;
    size_t a = chain_length(joins, joins[value].operands[0], most - 1);
    size_t b = a == most - 1 ? 0 : chain_length(joins, joins[value].operands[1], most - 1);
    return 1 + (a > b ? a : b);
}

// The parts that are joined on one after another, last first.
static void list_chain(Gatherer *gatherer, const Join *joins, Parts *parts, Parts *inner) {
    enum { LOOK_AHEAD = 6 };
    size_t blended = 0;
    for (IrValue value = gatherer->found.root; *joins[value].operands;) {
        const IrValue *operands = joins[value].operands;
        bool second =
            chain_length(joins, operands[1], LOOK_AHEAD) > chain_length(joins, operands[0], LOOK_AHEAD);
        ARRAY_PUSH(&gatherer->scratch, inner, (Part){.value = value});
        ARRAY_PUSH(&gatherer->scratch, parts,
                   (Part){.value = operands[!second], .before = operands[second], .joined = value});
        blended += joins[value].blend > 0;
        if (joins[value].blend > gatherer->found.blend) gatherer->found.blend = joins[value].blend;
        value = operands[second];
    }
    // A plain union that is then blended with a few things is better found as a tree.
    if (8 * blended < parts->count) parts->count = 0;
}

static void sort_into_kinds(Gatherer *gatherer, const Parts *parts) {
    Union *found = &gatherer->found;
    gatherer->shapes = ARENA_NEW(&gatherer->scratch, uint32_t, found->root + 1);
    gatherer->places = ARENA_NEW(&gatherer->scratch, uint32_t, found->root + 1);
    hash_shapes(gatherer, found->root);
    // A chain starts after its last part that has no recipe.
    size_t count = 0;
    while (count < parts->count && (!found->blend || draft_part(gatherer, parts->items[count]))) count++;
    for (size_t i = count; i-- > 0;)
        if (!add_part(gatherer, parts->items[i]))
            ARRAY_PUSH(gatherer->arena, &found->others, parts->items[i].value);
    for (size_t i = 0; i < gatherer->recipes.count; i++) add_kind(gatherer, &gatherer->recipes.items[i]);
}

Union unions_gather(Arena *arena, const UnionSearch *search, IrValue root, size_t fewest) {
    const IrFunction *function = search->function;
    Gatherer gatherer = {.arena = arena, .function = function, .found.root = root};
    Parts parts = {}, inner = {};
    IrOp op = analysis_match_extremum(function, root).op;
    gatherer.found.negated = op == IR_MAX;
    if (op)
        list_tree(&gatherer, search->uses, op, &parts, &inner);
    else
        list_chain(&gatherer, search->joins, &parts, &inner);
    if (parts.count >= fewest) sort_into_kinds(&gatherer, &parts);
    size_t used = op ? inner.count : gatherer.found.parts.count;
    for (size_t i = 0; parts.count >= fewest && i < used; i++) search->taken[inner.items[i].value] = true;
    if (gatherer.found.parts.count < fewest) gatherer.found.parts.count = 0;
    arena_free(&gatherer.scratch);
    return gatherer.found;
}
