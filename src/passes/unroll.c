// Loop unrolling. Loops that may leave early stay loops: they skip work, and are quicker to compile.

#include "ir/copy.h"
#include "passes/analysis.h"
#include "passes/passes.h"

// The cost of the code that one loop, with those inside it, may grow to.
enum { UNROLL_BUDGET = 1500 };
// How many budgets a nest of fixed loops may come to over all runs of the pass.
enum { NEST_ALLOWANCE = 4 };
// In instructions. However many loops a function has, it stops growing here.
enum { LARGEST_RESULT = IR_MAX_SIZE / 5 };

static bool copied_constant(const void *context, IrValue value, IrWord *word) {
    const IrCopy *copy = context;
    return ir_is_constant(copy->builder, *ir_copied(copy, value), word);
}

// A loop round a call gains nothing from being laid out, and a GPU would compile the callee again for each
// trip. One that also has loops inside, such as a loop over lights, still has constants to fold.
static bool only_repeats_a_call(const IrFunction *function, IrValue loop) {
    bool calls = false;
    for (IrValue at = loop + 1; at < function->instructions[loop].immediate; at++) {
        if (function->instructions[at].op == IR_LOOP) return false;
        calls |= function->instructions[at].op == IR_CALL;
    }
    return calls;
}

// Of a loop's body, once later runs of this pass have laid out the loops inside it, each on a fresh budget.
static int64_t eventual_cost(const IrFunction *function, IrValue loop) {
    IrValue end = function->instructions[loop].immediate;
    int64_t cost = ir_cost(function, loop, end + 1);
    for (IrValue at = loop + 1; at < end; at++) {
        if (function->instructions[at].op != IR_LOOP) continue;
        IrValue inner_end = function->instructions[at].immediate;
        int once = ir_cost(function, at, inner_end + 1);
        int trips =
            analysis_count_trips(function, at, TRIPS_EXACTLY, 1 + UNROLL_BUDGET / once, nullptr, nullptr);
        cost += (trips ? trips : 1) * eventual_cost(function, at) - once;
        at = inner_end;
    }
    return cost;
}

static IrValue unroll(IrCopy *copy, IrValue at) {
    const IrInstruction *instruction = &copy->source->instructions[at];
    if (instruction->op != IR_LOOP || only_repeats_a_call(copy->source, at)) return 0;
    if (copy->builder->instructions.count > LARGEST_RESULT) return 0;
    int *budget = copy->context, whole_budget = *budget;
    // A loop that tests first makes one last, empty trip.
    int limit = 1 + whole_budget / ir_cost(copy->source, at, instruction->immediate + 1);
    int trips = analysis_count_trips(copy->source, at, TRIPS_EXACTLY, limit, copied_constant, copy);
    if (!trips || (trips - 1) * eventual_cost(copy->source, at) > NEST_ALLOWANCE * (int64_t)whole_budget)
        return 0;
    *budget /= trips > 1 ? trips - 1 : 1;
    IrValue end = ir_copy_unrolled(copy, at, trips);
    *budget = whole_budget;
    return end;
}

const IrFunction *pass_unroll_within(const IrFunction *function, int budget) {
    return ir_rewrite(function, unroll, &budget);
}

const IrFunction *pass_unroll(const IrFunction *function) {
    return pass_unroll_within(function, UNROLL_BUDGET);
}
