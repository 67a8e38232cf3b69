// The order of the passes, from the front end's IR to what a device compiles.

#pragma once

#include "front/front.h"

// Computes uniforms from other uniforms, once a frame.
typedef struct PlanPrelude {
    const IrFunction *function;
    uint32_t first_slot;
} PlanPrelude;

// What the functions lowered for one device, in one module, share.
typedef struct PlanLowering {
    IrModule *module;
    IsomarchDeviceKind target; // CPU or GPU
    uint32_t slot_count;       // of uniforms; it grows as values are hoisted
    ARRAY(PlanPrelude) preludes;
    const FrontProgram *maths;
    const IrFunction *definitions[IR_OP_COUNT]; // of the ops that the target lacks, once they are needed
} PlanLowering;

// Unrolls, flattens and folds: the form that every later pass starts from.
const IrFunction *plan_simplify(const IrFunction *function);
// For a simplified function of the user's: bounds its loops, suits it to the target, and hoists from it.
const IrFunction *plan_lower(PlanLowering *lowering, const IrFunction *function);
// For a kernel of the renderer's. Its loops end, and its code stays the same from scene to scene.
const IrFunction *plan_lower_kernel(PlanLowering *lowering, const IrFunction *kernel);
// Fills in the hoisted uniforms. There must be room for `slot_count`.
void plan_run_preludes(const PlanLowering *lowering, IrWord *uniforms);
