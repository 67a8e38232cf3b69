// The only way to make a function. It folds constants, applies identities and reuses equal instructions as
// they arrive, so every pass gets those for free.

#pragma once

#include "ir/ir.h"

typedef struct IrBuilder {
    IrModule *module;
    Arena scratch; // freed when the function is finished; passes may use it too
    IrSiteId site; // given to each new instruction
    ARRAY(IrInstruction) instructions;
    ARRAY(IrValue) regions; // for each instruction, the if, else or loop that holds it, or 0
    ARRAY(bool) open;       // for each instruction, whether it begins a region that has not ended
    ARRAY(IrType) parameters;
    IrValue region;
    IrValue *known; // a hash table of the instructions that may be reused
    size_t known_capacity, known_count;
} IrBuilder;

IrBuilder ir_begin(IrModule *module);
// Drops whatever the outputs do not need, and returns the function, in the module's arena.
const IrFunction *ir_finish(IrBuilder *builder, const char *name, const IrValue *outputs, uint32_t count);
void ir_abandon(IrBuilder *builder);

// Valid until the next instruction is added.
static inline const IrInstruction *ir_at(const IrBuilder *builder, IrValue value) {
    return &builder->instructions.items[value];
}
static inline IrType ir_type(const IrBuilder *builder, IrValue value) { return ir_at(builder, value)->type; }
// Whether the value is a constant; if so, and `word` is not null, which.
bool ir_is_constant(const IrBuilder *builder, IrValue value, IrWord *word);

IrValue ir_constant(IrBuilder *builder, IrType type, IrWord word);
IrValue ir_float(IrBuilder *builder, float value);
IrValue ir_int(IrBuilder *builder, int32_t value);
IrValue ir_bool(IrBuilder *builder, bool value);
IrValue ir_undefined(IrBuilder *builder, IrType type);
// Adds the function's next parameter.
IrValue ir_parameter(IrBuilder *builder, IrType type);
IrValue ir_uniform(IrBuilder *builder, IrType type, uint32_t slot);

// Arithmetic. Operands that the op does not take are 0.
IrValue ir_apply(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue c);
static inline IrValue ir_unary(IrBuilder *builder, IrOp op, IrValue a) {
    return ir_apply(builder, op, a, 0, 0);
}
static inline IrValue ir_binary(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    return ir_apply(builder, op, a, b, 0);
}
static inline IrValue ir_select(IrBuilder *builder, IrValue condition, IrValue a, IrValue b) {
    return ir_apply(builder, IR_SELECT, condition, a, b);
}

IrValue ir_table(IrBuilder *builder, IrType type, uint32_t table, IrValue index);
IrValue ir_load(IrBuilder *builder, uint32_t source, IrValue x, IrValue y);
// `op` is ddx or ddy.
IrValue ir_derivative(IrBuilder *builder, IrOp op, IrValue value);
// A device that runs lanes side by side gives them all the same value.
IrValue ir_leader(IrBuilder *builder, IrValue value);
IrValue ir_burn(IrBuilder *builder, uint32_t fuel);
void ir_call(IrBuilder *builder, uint32_t callee, const IrValue *arguments, IrValue *outputs);

// A branch is ir_if, ir_else, ir_end_if and then its merges. Callers resolve a constant condition themselves.
IrValue ir_if(IrBuilder *builder, IrValue condition);
void ir_else(IrBuilder *builder, IrValue branch);
void ir_end_if(IrBuilder *builder, IrValue branch);
IrValue ir_merge(IrBuilder *builder, IrValue branch, IrValue then_value, IrValue else_value);

// A loop is ir_loop, its carries, a body, a next for each carry, ir_end_loop and then its results.
IrValue ir_loop(IrBuilder *builder);
IrValue ir_carry(IrBuilder *builder, IrValue initial);
void ir_next(IrBuilder *builder, IrValue carry, IrValue value);
void ir_end_loop(IrBuilder *builder, IrValue loop, IrValue again);
IrValue ir_result(IrBuilder *builder, IrValue loop, IrValue value);
