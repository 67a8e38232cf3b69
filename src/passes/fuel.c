// Loop fuel. A nest of loops that provably makes few trips burns none; any other loop pays each round for
// itself and for such nests inside it.

#include "ir/copy.h"
#include "passes/analysis.h"
#include "passes/passes.h"

enum { FREE_TRIPS = 4096 };

// Fills in the fuel a round for each loop from `begin` up to `end`, and returns the trips that nothing pays
// for.
static int price_loops(const IrFunction *function, IrValue begin, IrValue end, uint32_t *fuel) {
    int unpaid = 0;
    for (IrValue at = begin; at < end; at++) {
        if (function->instructions[at].op != IR_LOOP) continue;
        IrValue loop_end = function->instructions[at].immediate;
        int round = 1 + price_loops(function, at + 1, loop_end, fuel);
        int trips = analysis_count_trips(function, at, TRIPS_AT_MOST, FREE_TRIPS / round, nullptr, nullptr);
        fuel[at] = trips ? 0 : (uint32_t)round;
        unpaid += trips * round;
        at = loop_end;
    }
    return unpaid;
}

static IrValue add_fuel(IrCopy *copy, IrValue at) {
    const uint32_t *fuel = copy->context;
    return fuel[at] ? ir_copy_loop(copy, at, fuel[at]) : 0;
}

const IrFunction *pass_add_fuel(const IrFunction *function) {
    Arena arena = {};
    uint32_t *fuel = ARENA_NEW(&arena, uint32_t, function->count);
    price_loops(function, 1, function->count, fuel);
    const IrFunction *result = ir_rewrite(function, add_fuel, fuel);
    arena_free(&arena);
    return result;
}
