// The walk behind every pass.

#include "ir/copy.h"

#include <assert.h>
#include <string.h>

static const IrInstruction *source_at(const IrCopy *copy, IrValue at) {
    return &copy->source->instructions[at];
}
static uint32_t width(const IrCopy *copy) { return 1 + copy->companions; }

static void assign(const IrCopy *copy, IrValue *to, const IrValue *from) {
    memmove(to, from, width(copy) * sizeof *to);
}

// An instruction with no site of its own, as in the built-in maths, keeps its caller's.
static void adopt_site(IrCopy *copy, IrValue at) {
    if (source_at(copy, at)->site) copy->builder->site = source_at(copy, at)->site;
}

const IrValue *ir_copied_operand(const IrCopy *copy, IrValue at, uint32_t operand) {
    const IrInstruction *instruction = source_at(copy, at);
    return ir_copied(copy, operand < instruction->operand_count ? instruction->operands[operand] : 0);
}

// Joins the sides of a copied branch: by merges if it is still one, else by selects.
static IrValue join_sides(IrCopy *copy, IrValue branch, IrValue new_branch) {
    IrValue first = ir_branch_end(copy->source, branch) + 1, end = ir_skip(copy->source, first, IR_MERGE);
    IrValue condition = *ir_copied_operand(copy, branch, 0);
    adopt_site(copy, branch);
    for (IrValue at = first; at < end; at++) {
        const IrValue *a = ir_copied_operand(copy, at, 1), *b = ir_copied_operand(copy, at, 2);
        for (uint32_t i = 0; i < width(copy) && a[i]; i++)
            ir_copied(copy, at)[i] = new_branch ? ir_merge(copy->builder, new_branch, a[i], b[i])
                                                : ir_select(copy->builder, condition, a[i], b[i]);
    }
    return end;
}

static void copy_side(IrCopy *copy, IrValue branch, bool then_side) {
    IrValue begin = then_side ? branch : source_at(copy, branch)->immediate;
    ir_copy_range(copy, begin + 1, source_at(copy, begin)->immediate);
}

static IrValue copy_taken_side(IrCopy *copy, IrValue branch, bool then_side) {
    copy_side(copy, branch, then_side);
    IrValue first = ir_branch_end(copy->source, branch) + 1, end = ir_skip(copy->source, first, IR_MERGE);
    for (IrValue at = first; at < end; at++)
        assign(copy, ir_copied(copy, at), ir_copied_operand(copy, at, then_side ? 1 : 2));
    return end;
}

static IrValue copy_branch(IrCopy *copy, IrValue branch, bool flatten) {
    IrValue condition = *ir_copied_operand(copy, branch, 0);
    IrWord word;
    if (ir_is_constant(copy->builder, condition, &word)) return copy_taken_side(copy, branch, word.u);
    IrValue new_branch = flatten ? 0 : ir_if(copy->builder, condition);
    copy_side(copy, branch, true);
    if (new_branch) ir_else(copy->builder, new_branch);
    copy_side(copy, branch, false);
    if (new_branch) ir_end_if(copy->builder, new_branch);
    return join_sides(copy, branch, new_branch);
}

IrValue ir_copy_flattened(IrCopy *copy, IrValue branch) { return copy_branch(copy, branch, true); }

// Hands a loop's values out: as results of `new_loop`, or directly if that is 0.
static IrValue copy_results(IrCopy *copy, IrValue loop, IrValue new_loop) {
    IrValue first = source_at(copy, loop)->immediate + 1, end = ir_skip(copy->source, first, IR_RESULT);
    for (IrValue at = first; at < end; at++) {
        const IrValue *value = ir_copied_operand(copy, at, 0);
        for (uint32_t i = 0; i < width(copy) && value[i]; i++)
            ir_copied(copy, at)[i] = new_loop ? ir_result(copy->builder, new_loop, value[i]) : value[i];
    }
    return end;
}

static bool carry_changes(const IrCopy *copy, IrValue carry) {
    IrValue next = ir_next_value(copy->source, carry);
    return next != carry && next != source_at(copy, carry)->operands[0] &&
           source_at(copy, next)->op != IR_UNDEFINED;
}

// Whether `condition` is plainly a part of the conjunction `truth`.
static bool implies(const IrBuilder *builder, IrValue truth, IrValue condition, bool wanted, int depth) {
    const IrInstruction *instruction = ir_at(builder, truth);
    if (wanted ? truth == condition : instruction->op == IR_NOT && instruction->operands[0] == condition)
        return true;
    return instruction->op == IR_AND && depth &&
           (implies(builder, instruction->operands[0], condition, wanted, depth - 1) ||
            implies(builder, instruction->operands[1], condition, wanted, depth - 1));
}

// A next value matters only if the loop goes round again. Without the choices that this settles, the counter
// of a loop that may leave early is the same in every lane, and bounds its trips.
static IrValue given_again(const IrBuilder *builder, IrValue value, IrValue again) {
    constexpr int DEPTH = 6;
    while (ir_at(builder, value)->op == IR_SELECT) {
        const IrValue *operands = ir_at(builder, value)->operands;
        bool holds = implies(builder, again, operands[0], true, DEPTH);
        if (!holds && !implies(builder, again, operands[0], false, DEPTH)) break;
        value = operands[holds ? 1 : 2];
    }
    return value;
}

IrValue ir_copy_loop(IrCopy *copy, IrValue loop, uint32_t fuel) {
    IrBuilder *builder = copy->builder;
    IrValue body = ir_skip(copy->source, loop + 1, IR_CARRY), end = source_at(copy, loop)->immediate;
    IrValue new_loop = ir_loop(builder);
    for (IrValue at = loop + 1; at < body; at++) {
        const IrValue *initial = ir_copied_operand(copy, at, 0);
        for (uint32_t i = 0; i < width(copy) && initial[i]; i++)
            ir_copied(copy, at)[i] = carry_changes(copy, at) ? ir_carry(builder, initial[i]) : initial[i];
    }
    ir_copy_range(copy, body, end);
    adopt_site(copy, loop);
    IrValue again = *ir_copied_operand(copy, end, 0);
    if (fuel) again = ir_binary(builder, IR_AND, again, ir_burn(builder, fuel));
    for (IrValue at = loop + 1; at < body; at++) {
        const IrValue *next = ir_copied(copy, ir_next_value(copy->source, at));
        for (uint32_t i = 0; i < width(copy) && next[i] && carry_changes(copy, at); i++)
            ir_next(builder, ir_copied(copy, at)[i], given_again(builder, next[i], again));
    }
    ir_end_loop(builder, new_loop, again);
    return copy_results(copy, loop, new_loop);
}

IrValue ir_copy_unrolled(IrCopy *copy, IrValue loop, int trips) {
    IrValue body = ir_skip(copy->source, loop + 1, IR_CARRY);
    for (int trip = 0; trip < trips; trip++) {
        for (IrValue at = loop + 1; at < body; at++)
            assign(copy, ir_copied(copy, at),
                   trip ? ir_copied(copy, source_at(copy, at)->immediate) : ir_copied_operand(copy, at, 0));
        ir_copy_range(copy, body, source_at(copy, loop)->immediate);
    }
    return copy_results(copy, loop, 0);
}

static IrValue copy_call(IrCopy *copy, IrValue call) {
    const IrInstruction *instruction = source_at(copy, call);
    Arena *scratch = &copy->builder->scratch;
    const IrFunction *callee = copy->builder->module->callees.items[instruction->immediate];
    IrValue *arguments = ARENA_NEW(scratch, IrValue, callee->parameter_count);
    IrValue *outputs = ARENA_NEW(scratch, IrValue, callee->output_count);
    for (uint32_t i = 0; i < callee->parameter_count; i++) arguments[i] = *ir_copied_operand(copy, call, i);
    ir_call(copy->builder, instruction->immediate, arguments, outputs);
    IrValue end = ir_skip(copy->source, call + 1, IR_OUTPUT);
    for (IrValue at = call + 1; at < end; at++)
        *ir_copied(copy, at) = outputs[source_at(copy, at)->immediate];
    return end;
}

static IrValue copy_value(IrCopy *copy, IrValue at) {
    IrBuilder *builder = copy->builder;
    const IrInstruction *instruction = source_at(copy, at);
    IrValue a = *ir_copied_operand(copy, at, 0), b = *ir_copied_operand(copy, at, 1);
    switch (instruction->op) {
    case IR_CONSTANT: return ir_constant(builder, instruction->type, (IrWord){.u = instruction->immediate});
    case IR_UNDEFINED: return ir_undefined(builder, instruction->type);
    case IR_UNIFORM: return ir_uniform(builder, instruction->type, instruction->immediate);
    case IR_BURN: return ir_burn(builder, instruction->immediate);
    case IR_LEADER: return ir_leader(builder, a);
    case IR_TABLE: return ir_table(builder, instruction->type, instruction->immediate, a);
    case IR_DDX:
    case IR_DDY: return ir_derivative(builder, instruction->op, a);
    case IR_LOAD: return ir_load(builder, instruction->immediate, a, b);
    default: return ir_apply(builder, instruction->op, a, b, *ir_copied_operand(copy, at, 2));
    }
}

IrValue ir_copy_unchanged(IrCopy *copy, IrValue at) {
    const IrInstruction *instruction = source_at(copy, at);
    IrValue *copied = ir_copied(copy, at);
    switch (instruction->op) {
    case IR_IF: return copy_branch(copy, at, false);
    case IR_LOOP: return ir_copy_loop(copy, at, 0);
    case IR_CALL: return copy_call(copy, at);
    case IR_PARAMETER:
        assign(copy, copied, &copy->arguments[(size_t)instruction->immediate * width(copy)]);
        break;
    case IR_NEXT: assign(copy, copied, ir_copied_operand(copy, at, 1)); break;
    default: *copied = copy_value(copy, at); break;
    }
    return at + 1;
}

void ir_copy_range(IrCopy *copy, IrValue begin, IrValue end) {
    for (IrValue at = begin; at < end;) {
        adopt_site(copy, at);
        IrValue next = copy->rewrite ? copy->rewrite(copy, at) : 0;
        at = next ? next : ir_copy_unchanged(copy, at);
    }
}

void ir_copy(IrCopy *copy, IrValue *outputs) {
    assert(copy->source->module == copy->builder->module);
    copy->map = ARENA_NEW(&copy->builder->scratch, IrValue, (size_t)copy->source->count * width(copy));
    ir_copy_range(copy, 1, copy->source->count);
    for (uint32_t i = 0; i < copy->source->output_count; i++)
        assign(copy, &outputs[(size_t)i * width(copy)], ir_copied(copy, copy->source->outputs[i]));
}

void ir_inline(IrBuilder *builder, const IrFunction *function, const IrValue *arguments, IrValue *outputs) {
    ir_copy(&(IrCopy){.builder = builder, .source = function, .arguments = arguments}, outputs);
}

const IrFunction *ir_rewrite(const IrFunction *source, IrRewrite *rewrite, void *context) {
    IrBuilder builder = ir_begin(source->module);
    IrValue *arguments = ARENA_NEW(&builder.scratch, IrValue, source->parameter_count);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, source->output_count);
    for (uint32_t i = 0; i < source->parameter_count; i++)
        arguments[i] = ir_parameter(&builder, source->parameters[i]);
    IrCopy copy = {.builder = &builder,
                   .source = source,
                   .rewrite = rewrite,
                   .context = context,
                   .arguments = arguments};
    ir_copy(&copy, outputs);
    return ir_finish(&builder, source->name, outputs, source->output_count);
}
