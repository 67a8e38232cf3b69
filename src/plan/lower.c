// Runs the passes.

#include "plan/lower.h"

#include "ir/copy.h"
#include "ir/interpreter.h"
#include "passes/passes.h"
#include "plan/shaders.h"

// Each round can make constants that let the next drop more carries, branches and loops.
const IrFunction *plan_simplify(const IrFunction *function) {
    enum { MOST_ROUNDS = 4 };
    function = ir_rewrite(function, nullptr, nullptr);
    for (uint32_t round = 0, before = 0; round < MOST_ROUNDS && function->count != before; round++) {
        before = function->count;
        function = pass_flatten(pass_unroll(function));
    }
    return function;
}

// Replaces the ops from `first` to `last` with their definitions in shaders/maths.glsl.
static const IrFunction *expand_maths(PlanLowering *lowering, const IrFunction *function, IrOp first,
                                      IrOp last) {
    Arena *arena = lowering->module->arena;
    if (!lowering->maths) lowering->maths = shaders_load_maths(arena);
    for (IrOp op = first; op <= last; op++) {
        if (lowering->definitions[op] || !ir_contains(function, op)) continue;
        const char *name = arena_format(arena, "maths_%s", ir_ops[op].name);
        lowering->definitions[op] =
            plan_simplify(shaders_lower(lowering->maths, name, &(FrontLinks){.module = lowering->module}));
    }
    return pass_expand(function, lowering->definitions);
}

static const IrFunction *suit_to_target(PlanLowering *lowering, const IrFunction *function) {
    function = pass_use_reciprocals(function);
    if (lowering->target == ISOMARCH_DEVICE_CPU)
        return expand_maths(lowering, pass_use_comparisons(function), IR_SIN, IR_POW);
    // No GPU has instructions for these, and Vulkan lets a driver's polynomials be 4096 ulp out.
    return expand_maths(lowering, function, IR_ASIN, IR_ATAN);
}

const IrFunction *plan_lower(PlanLowering *lowering, const IrFunction *function) {
    PlanPrelude prelude = {.first_slot = lowering->slot_count};
    function = pass_move_invariants(function);
    function =
        pass_hoist(suit_to_target(lowering, pass_add_fuel(function)), prelude.first_slot, &prelude.function);
    lowering->slot_count += prelude.function->output_count;
    if (prelude.function->output_count) ARRAY_PUSH(lowering->module->arena, &lowering->preludes, prelude);
    return function;
}

const IrFunction *plan_lower_kernel(PlanLowering *lowering, const IrFunction *kernel) {
    return suit_to_target(lowering, plan_simplify(kernel));
}

void plan_run_preludes(const PlanLowering *lowering, IrWord *uniforms) {
    for (size_t i = 0; i < lowering->preludes.count; i++) {
        const PlanPrelude *prelude = &lowering->preludes.items[i];
        ir_interpret(prelude->function, &(IrEnvironment){.uniforms = uniforms}, nullptr,
                     &uniforms[prelude->first_slot]);
    }
}
