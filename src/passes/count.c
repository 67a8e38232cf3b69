// Threads the tallies through branches, loops and calls. Whatever only the colour needs is then dead, so
// counting is no dearer than drawing.

#include "passes/count.h"

#include "ir/copy.h"
#include "passes/work.h"

#include <string.h>

// Region r adds to the tally REGIONS + r % IR_MAX_CHANNELS, but only while the window shows it.
static constexpr int REGIONS = IR_MAX_CHANNELS;
static constexpr int TALLIES = 2 * IR_MAX_CHANNELS;
static_assert(COUNT_ROUNDS < REGIONS, "the totals fit in an image");

typedef struct Tallies {
    IrValue values[TALLIES];
} Tallies;

typedef struct Counter {
    Counting *counting;
    Tallies tallies;
    uint32_t *regions;
    const int *costs;
    IrValue lane; // a number that no other lane of the packet has
} Counter;

static IrValue own_uniform(IrBuilder *builder, const Counting *counting, uint32_t which) {
    return ir_uniform(builder, IR_INT, counting->first_slot + which);
}

static void add(IrCopy *copy, uint32_t tally, IrValue amount) {
    IrValue *value = &((Counter *)copy->context)->tallies.values[tally];
    *value = ir_binary(copy->builder, IR_IADD, *value, amount);
}

static int stage_at(const IrCopy *copy, IrValue at) {
    const Counter *counter = copy->context;
    return counter->counting->stage_of(copy->source->module, copy->source->instructions[at].site);
}

// The next instruction of the same region.
static IrValue step_over(const IrFunction *function, IrValue at) {
    const IrInstruction *instruction = &function->instructions[at];
    if (instruction->op == IR_IF) return ir_branch_end(function, at);
    return instruction->op == IR_LOOP ? instruction->immediate + 1 : at + 1;
}

// Counts one run of the region that holds the instructions from `begin` up to `end`.
static void enter_region(IrCopy *copy, IrValue begin, IrValue end) {
    Counter *counter = copy->context;
    IrBuilder *builder = copy->builder;
    uint32_t region = counter->counting->region_count++;
    int work[COUNT_STAGES] = {};
    for (IrValue at = begin; at < end; at = step_over(copy->source, at)) {
        counter->regions[at] = region;
        work[stage_at(copy, at)] += counter->costs[at];
    }
    for (uint32_t stage = 0; stage < COUNT_STAGES; stage++)
        add(copy, COUNT_WORK + stage, ir_int(builder, work[stage]));
    IrValue shown = ir_binary(builder, IR_IEQUAL, own_uniform(builder, counter->counting, COUNT_WINDOW),
                              ir_int(builder, (int32_t)(1 + region / IR_MAX_CHANNELS)));
    IrValue leads = ir_binary(builder, IR_IEQUAL, ir_leader(builder, counter->lane), counter->lane);
    add(copy, REGIONS + region % IR_MAX_CHANNELS,
        ir_select(builder, ir_binary(builder, IR_AND, shown, leads), ir_int(builder, 1), ir_int(builder, 0)));
}

static Tallies count_side(IrCopy *copy, IrValue opening, Tallies before) {
    Counter *counter = copy->context;
    IrValue end = copy->source->instructions[opening].immediate;
    counter->tallies = before;
    if (opening + 1 < end) enter_region(copy, opening + 1, end);
    ir_copy_range(copy, opening + 1, end);
    return counter->tallies;
}

static IrValue count_branch(IrCopy *copy, IrValue at) {
    Counter *counter = copy->context;
    IrBuilder *builder = copy->builder;
    Tallies before = counter->tallies;
    IrValue branch = ir_if(builder, *ir_copied_operand(copy, at, 0));
    Tallies then_side = count_side(copy, at, before);
    ir_else(builder, branch);
    Tallies else_side = count_side(copy, copy->source->instructions[at].immediate, before);
    ir_end_if(builder, branch);
    for (int i = 0; i < TALLIES; i++)
        counter->tallies.values[i] = ir_merge(builder, branch, then_side.values[i], else_side.values[i]);
    for (at = ir_branch_end(copy->source, at) + 1;
         at < copy->source->count && copy->source->instructions[at].op == IR_MERGE; at++)
        *ir_copied(copy, at) =
            ir_merge(builder, branch, *ir_copied_operand(copy, at, 1), *ir_copied_operand(copy, at, 2));
    return at;
}

static IrValue count_loop(IrCopy *copy, IrValue opening) {
    Counter *counter = copy->context;
    IrBuilder *builder = copy->builder;
    const IrFunction *source = copy->source;
    IrValue body = ir_skip(source, opening + 1, IR_CARRY), end = source->instructions[opening].immediate;
    IrValue loop = ir_loop(builder), *tallies = counter->tallies.values;
    for (IrValue at = opening + 1; at < body; at++)
        *ir_copied(copy, at) = ir_carry(builder, *ir_copied_operand(copy, at, 0));
    for (int i = 0; i < TALLIES; i++) tallies[i] = ir_carry(builder, tallies[i]);
    Tallies carried = counter->tallies;
    enter_region(copy, opening + 1, end + 1);
    add(copy, COUNT_ROUNDS, ir_int(builder, 1));
    ir_copy_range(copy, body, end);
    for (IrValue at = opening + 1; at < body; at++)
        ir_next(builder, *ir_copied(copy, at), *ir_copied(copy, ir_next_value(source, at)));
    for (int i = 0; i < TALLIES; i++) ir_next(builder, carried.values[i], tallies[i]);
    ir_end_loop(builder, loop, *ir_copied_operand(copy, end, 0));
    for (int i = 0; i < TALLIES; i++) tallies[i] = ir_result(builder, loop, tallies[i]);
    IrValue after = ir_skip(source, end + 1, IR_RESULT);
    for (IrValue at = end + 1; at < after; at++)
        *ir_copied(copy, at) = ir_result(builder, loop, *ir_copied_operand(copy, at, 0));
    return after;
}

static CountedFunction *count_function(Counting *counting, const IrFunction *function);

static IrValue count_call(IrCopy *copy, IrValue call) {
    Counting *counting = ((Counter *)copy->context)->counting;
    IrBuilder *builder = copy->builder;
    const IrFunction *callee = builder->module->callees.items[copy->source->instructions[call].immediate];
    CountedFunction *counted = count_function(counting, callee);
    if (!counted->callee) counted->callee = 1 + ir_module_add_callee(builder->module, counted->counting);
    IrValue *arguments = ARENA_NEW(&builder->scratch, IrValue, callee->parameter_count + 1);
    IrValue *outputs = ARENA_NEW(&builder->scratch, IrValue, callee->output_count + TALLIES);
    for (uint32_t i = 0; i < callee->parameter_count; i++) arguments[i] = *ir_copied_operand(copy, call, i);
    arguments[callee->parameter_count] = ((Counter *)copy->context)->lane;
    ir_call(builder, counted->callee - 1, arguments, outputs);

    uint32_t stage = (uint32_t)stage_at(copy, call);
    for (uint32_t i = 0; i < TALLIES; i++) {
        const IrFunction *made = counted->counting;
        const IrInstruction *tally = &made->instructions[made->outputs[callee->output_count + i]];
        add(copy, i < COUNT_ROUNDS ? i - i % COUNT_STAGES + stage : i,
            tally->op == IR_CONSTANT ? ir_int(builder, (int32_t)tally->immediate)
                                     : outputs[callee->output_count + i]);
    }
    if (!strcmp(callee->name, counting->watched)) add(copy, COUNT_CALLS + stage, ir_int(builder, 1));
    IrValue after = ir_skip(copy->source, call + 1, IR_OUTPUT);
    for (IrValue at = call + 1; at < after; at++)
        *ir_copied(copy, at) = outputs[copy->source->instructions[at].immediate];
    return after;
}

static IrValue count_instruction(IrCopy *copy, IrValue at) {
    switch (copy->source->instructions[at].op) {
    case IR_IF: return count_branch(copy, at);
    case IR_LOOP: return count_loop(copy, at);
    case IR_CALL: return count_call(copy, at);
    default: return 0;
    }
}

// A loop carries every tally. Each copy drops those that the innermost loops leave alone.
static const IrFunction *drop_idle_carries(const IrFunction *function) {
    for (uint32_t before = 0; function->count != before; function = ir_rewrite(function, nullptr, nullptr))
        before = function->count;
    return function;
}

// Makes a function that also takes the lane's number, and gives the tallies after the original's outputs.
// Valid until the next is made.
static CountedFunction *count_function(Counting *counting, const IrFunction *function) {
    for (size_t i = 0; i < counting->functions.count; i++)
        if (counting->functions.items[i].original == function) return &counting->functions.items[i];
    IrBuilder builder = ir_begin(function->module);
    IrValue *arguments = ARENA_NEW(&builder.scratch, IrValue, function->parameter_count);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, function->output_count + TALLIES);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        arguments[i] = ir_parameter(&builder, function->parameters[i]);
    Counter counter = {counting, .regions = ARENA_NEW(counting->arena, uint32_t, function->count),
                       .costs = work_of_instructions(counting->arena, function, counting->waits),
                       .lane = ir_parameter(&builder, IR_INT)};
    for (int i = 0; i < TALLIES; i++) counter.tallies.values[i] = ir_int(&builder, 0);
    IrCopy copy = {&builder, function, count_instruction, &counter, .arguments = arguments};
    enter_region(&copy, 1, function->count);
    ir_copy(&copy, outputs);
    memcpy(&outputs[function->output_count], counter.tallies.values, sizeof counter.tallies.values);
    const IrFunction *made = ir_finish(&builder, "count", outputs, function->output_count + TALLIES);
    CountedFunction counted = {function, drop_idle_carries(made), .regions = counter.regions,
                               .costs = counter.costs};
    ARRAY_PUSH(counting->arena, &counting->functions, counted);
    return &counting->functions.items[counting->functions.count - 1];
}

// count_row, in the IR.
static IrValue choose_row(IrBuilder *builder, const Counting *counting, IrValue x, IrValue y) {
    static_assert(COUNT_TILE == 1 << 3, "tiles are found by shifting");
    IrValue stride = own_uniform(builder, counting, COUNT_STRIDE), shift = ir_int(builder, 3);
    IrValue slant = ir_binary(builder, IR_IMUL, ir_binary(builder, IR_ISHR, x, shift), ir_int(builder, 5));
    IrValue offset =
        ir_binary(builder, IR_IAND, slant, ir_binary(builder, IR_ISUB, stride, ir_int(builder, 1)));
    IrValue tile = ir_binary(builder, IR_IMUL, ir_binary(builder, IR_ISHR, y, shift), stride);
    IrValue top = ir_binary(builder, IR_SHL, ir_binary(builder, IR_IADD, tile, offset), shift);
    IrValue row =
        ir_binary(builder, IR_IADD, top, ir_binary(builder, IR_IAND, y, ir_int(builder, COUNT_TILE - 1)));
    return ir_binary(builder, IR_IADD, row, own_uniform(builder, counting, COUNT_FIRST_ROW));
}

const IrFunction *count_kernel(Counting *counting, const IrFunction *kernel) {
    const IrFunction *counted = count_function(counting, kernel)->counting;
    IrBuilder builder = ir_begin(kernel->module);
    IrValue x = ir_parameter(&builder, IR_INT), y = ir_parameter(&builder, IR_INT);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, counted->output_count);
    IrValue lane = ir_binary(&builder, IR_IADD, x, ir_binary(&builder, IR_SHL, y, ir_int(&builder, 16)));
    ir_inline(&builder, counted, (IrValue[]){x, choose_row(&builder, counting, x, y), lane}, outputs);
    IrValue *tallies = &outputs[kernel->output_count];
    IrValue totals =
        ir_binary(&builder, IR_IEQUAL, own_uniform(&builder, counting, COUNT_WINDOW), ir_int(&builder, 0));
    for (int i = 0; i < IR_MAX_CHANNELS; i++)
        tallies[i] = ir_select(&builder, totals, tallies[i], tallies[REGIONS + i]);
    return ir_finish(&builder, "count", tallies, IR_MAX_CHANNELS);
}
