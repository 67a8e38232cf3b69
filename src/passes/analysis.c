// Trip counts, by constant propagation round a loop, and the values that hold for a whole frame.

#include "passes/analysis.h"

typedef enum Certainty { UNKNOWN, KNOWN, ANY } Certainty;

typedef struct Fact {
    Certainty certainty;
    IrWord word;
} Fact;

typedef struct Simulation {
    const IrFunction *function;
    IrValue loop;
    Fact *facts; // from the loop's first instruction on
    KnownValue *known;
    const void *context;
} Simulation;

static Fact fact_of(const Simulation *simulation, IrValue value) {
    if (value >= simulation->loop) return simulation->facts[value - simulation->loop];
    const IrInstruction *instruction = &simulation->function->instructions[value];
    if (instruction->op == IR_UNDEFINED) return (Fact){ANY, {0}};
    Fact fact = {KNOWN, {.u = instruction->immediate}};
    if (instruction->op != IR_CONSTANT &&
        !(simulation->known && simulation->known(simulation->context, value, &fact.word)))
        fact.certainty = UNKNOWN;
    return fact;
}

static bool is(Fact fact, uint32_t bits) { return fact.certainty == KNOWN && fact.word.u == bits; }

static Fact choose(Fact condition, Fact a, Fact b) {
    if (condition.certainty == KNOWN) return condition.word.u ? a : b;
    if (a.certainty == ANY) return b;
    return b.certainty == ANY || (b.certainty == KNOWN && is(a, b.word.u)) ? a : (Fact){UNKNOWN, {0}};
}

static Fact deduce(const Simulation *simulation, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    if (op == IR_NEXT) return fact_of(simulation, instruction->operands[1]);
    if (op != IR_MERGE && !ir_is_arithmetic(op)) return (Fact){UNKNOWN, {0}};
    Fact facts[3] = {{KNOWN, {0}}, {KNOWN, {0}}, {KNOWN, {0}}};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        facts[i] = fact_of(simulation, instruction->operands[i]);
    if (op == IR_MERGE || op == IR_SELECT) return choose(facts[0], facts[1], facts[2]);
    for (int i = 0; i < 2; i++)
        if ((op == IR_AND || op == IR_OR) && is(facts[i], op == IR_OR)) return facts[i];
    if (facts[0].certainty != KNOWN || facts[1].certainty != KNOWN) return (Fact){UNKNOWN, {0}};
    return (Fact){KNOWN, ir_compute(op, facts[0].word, facts[1].word, facts[2].word)};
}

// Returns whether any carry has changed. If none has, every later trip is like the last.
static bool start_trip(Simulation *simulation, IrValue body, bool is_first) {
    const IrInstruction *instructions = simulation->function->instructions;
    bool changed = is_first;
    for (IrValue at = simulation->loop + 1; at < body; at++) {
        Fact *fact = &simulation->facts[at - simulation->loop], before = *fact;
        *fact = fact_of(simulation, is_first ? instructions[at].operands[0] : instructions[at].immediate);
        changed |= fact->certainty == KNOWN ? !is(before, fact->word.u) : fact->certainty != before.certainty;
    }
    return changed;
}

int analysis_count_trips(const IrFunction *function, IrValue loop, TripCount wanted, int limit,
                         KnownValue *known, const void *context) {
    const IrInstruction *instructions = function->instructions;
    IrValue body = ir_skip(function, loop + 1, IR_CARRY), end = instructions[loop].immediate;
    Arena arena = {};
    Simulation simulation = {function, loop, ARENA_NEW(&arena, Fact, end - loop), known, context};
    int trips = 0;
    for (int trip = 1; trip <= limit && !trips && start_trip(&simulation, body, trip == 1); trip++) {
        for (IrValue at = body; at < end; at++)
            simulation.facts[at - loop] = deduce(&simulation, &instructions[at]);
        Fact again = fact_of(&simulation, instructions[end].operands[0]);
        if (wanted == TRIPS_EXACTLY && again.certainty != KNOWN) break;
        if (is(again, false)) trips = trip;
    }
    arena_free(&arena);
    return trips;
}

bool *analysis_find_frame_constants(Arena *arena, const IrFunction *function) {
    bool *constant = ARENA_NEW(arena, bool, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        IrOp op = instruction->op;
        constant[at] = ir_is_arithmetic(op) || op == IR_MERGE || op == IR_TABLE ||
                       (ir_is_leaf(op) && op != IR_PARAMETER);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            constant[at] &= constant[instruction->operands[i]];
    }
    return constant;
}

Extremum analysis_match_extremum(const IrFunction *function, IrValue value) {
    const IrInstruction *instruction = &function->instructions[value];
    const IrValue *operands = instruction->operands;
    if (instruction->op == IR_MIN || instruction->op == IR_MAX)
        return (Extremum){instruction->op, {operands[0], operands[1]}};
    if (instruction->op != IR_SELECT && instruction->op != IR_MERGE) return (Extremum){};
    const IrInstruction *test = &function->instructions[operands[0]];
    if (test->op != IR_LESS && test->op != IR_LESS_EQUAL) return (Extremum){};
    for (int swapped = 0; swapped < 2; swapped++)
        if (test->operands[swapped] == operands[1] && test->operands[!swapped] == operands[2])
            return (Extremum){swapped ? IR_MAX : IR_MIN, {operands[1], operands[2]}};
    return (Extremum){};
}
