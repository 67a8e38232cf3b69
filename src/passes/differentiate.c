// Forward-mode automatic differentiation: each float travels with its derivative by each parameter.
// Where a function has a corner, the derivative is that of the side that the value came from. Where the slope
// is infinite, as for length at the origin, it is made finite, so that a zero tangent stays zero.

#include "ir/copy.h"
#include "passes/passes.h"

#include <assert.h>
#include <float.h>
#include <math.h>

// An op's partial derivatives by its operands; 0 stands for zero.
typedef struct Slopes {
    IrValue by_a, by_b;
} Slopes;

static IrValue times(IrBuilder *builder, IrValue a, IrValue b) { return ir_binary(builder, IR_MUL, a, b); }
static IrValue negative(IrBuilder *builder, IrValue a) { return ir_unary(builder, IR_NEG, a); }
static IrValue over(IrBuilder *builder, float a, IrValue b) {
    return ir_binary(builder, IR_DIV, ir_float(builder, a), b);
}

// For a value that is never negative.
static IrValue off_zero(IrBuilder *builder, IrValue a) {
    return ir_binary(builder, IR_MAX, a, ir_float(builder, FLT_MIN));
}

static IrValue arcsine_slope(IrBuilder *builder, float sign, IrValue a) {
    IrValue rest = ir_binary(builder, IR_SUB, ir_float(builder, 1), times(builder, a, a));
    return over(builder, sign, ir_unary(builder, IR_SQRT, off_zero(builder, rest)));
}

static Slopes arctangent_slopes(IrBuilder *builder, IrValue y, IrValue x) {
    IrValue square = ir_binary(builder, IR_ADD, times(builder, x, x), times(builder, y, y));
    IrValue scale = over(builder, 1, off_zero(builder, square));
    return (Slopes){times(builder, x, scale), negative(builder, times(builder, y, scale))};
}

static Slopes power_slopes(IrBuilder *builder, IrValue a, IrValue b, IrValue value) {
    IrValue at_zero = ir_binary(builder, IR_EQUAL, a, ir_float(builder, 0));
    IrValue linear = ir_binary(builder, IR_EQUAL, b, ir_float(builder, 1));
    IrValue by_base = ir_binary(builder, IR_DIV, times(builder, b, value), a);
    IrValue logarithm = ir_unary(builder, IR_LOG2, off_zero(builder, ir_unary(builder, IR_ABS, a)));
    return (Slopes){ir_select(builder, at_zero, ir_select(builder, linear, b, a), by_base),
                    times(builder, value, times(builder, logarithm, ir_float(builder, (float)M_LN2)))};
}

static Slopes slopes_of(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue value) {
    IrValue one = ir_float(builder, 1), minus_one = ir_float(builder, -1);
    switch (op) {
    case IR_ADD: return (Slopes){one, one};
    case IR_SUB: return (Slopes){one, minus_one};
    case IR_MUL: return (Slopes){b, a};
    case IR_DIV:
        return (Slopes){over(builder, 1, b), negative(builder, times(builder, value, over(builder, 1, b)))};
    case IR_NEG: return (Slopes){minus_one, 0};
    case IR_ABS:
        return (Slopes){
            ir_select(builder, ir_binary(builder, IR_LESS, a, ir_float(builder, 0)), minus_one, one), 0};
    case IR_SQRT: return (Slopes){over(builder, 0.5F, off_zero(builder, value)), 0};
    case IR_SIN: return (Slopes){ir_unary(builder, IR_COS, a), 0};
    case IR_COS: return (Slopes){negative(builder, ir_unary(builder, IR_SIN, a)), 0};
    case IR_ASIN: return (Slopes){arcsine_slope(builder, 1, a), 0};
    case IR_ACOS: return (Slopes){arcsine_slope(builder, -1, a), 0};
    case IR_ATAN: return arctangent_slopes(builder, a, b);
    case IR_EXP2: return (Slopes){times(builder, value, ir_float(builder, (float)M_LN2)), 0};
    case IR_LOG2: return (Slopes){over(builder, (float)M_LOG2E, off_zero(builder, a)), 0};
    case IR_POW: return power_slopes(builder, a, b, value);
    default: return (Slopes){};
    }
}

static IrValue scaled(IrBuilder *builder, IrValue slope, IrValue tangent) {
    return slope ? times(builder, slope, tangent) : ir_float(builder, 0);
}

static IrValue differentiate(IrCopy *copy, IrValue at) {
    IrBuilder *builder = copy->builder;
    const IrInstruction *instruction = &copy->source->instructions[at];
    IrOp op = instruction->op;
    assert(op != IR_CALL);
    if (instruction->type != IR_FLOAT || op == IR_PARAMETER) return 0;
    ir_copy_unchanged(copy, at);
    IrValue *value = ir_copied(copy, at);
    const IrValue *a = ir_copied_operand(copy, at, 0), *b = ir_copied_operand(copy, at, 1);
    const IrValue *c = ir_copied_operand(copy, at, 2);
    Slopes slopes = slopes_of(builder, op, *a, *b, *value);
    for (uint32_t i = 1; i <= copy->companions; i++) {
        if (op == IR_UNDEFINED)
            value[i] = *value;
        else if (op == IR_SELECT)
            value[i] = ir_select(builder, *a, b[i], c[i]);
        else if (op == IR_MIN || op == IR_MAX)
            value[i] = ir_select(builder, ir_binary(builder, IR_EQUAL, *value, *a), a[i], b[i]);
        else
            value[i] = ir_binary(builder, IR_ADD, scaled(builder, slopes.by_a, a[i]),
                                 scaled(builder, slopes.by_b, b[i]));
    }
    return at + 1;
}

const IrFunction *pass_differentiate(const IrFunction *function) {
    IrBuilder builder = ir_begin(function->module);
    size_t count = function->parameter_count, width = 1 + count;
    IrValue *arguments = ARENA_NEW(&builder.scratch, IrValue, count * width);
    IrValue *outputs = ARENA_NEW(&builder.scratch, IrValue, function->output_count * width);
    for (size_t i = 0; i < count; i++) {
        arguments[i * width] = ir_parameter(&builder, IR_FLOAT);
        for (size_t by = 0; by < count; by++)
            arguments[i * width + 1 + by] = ir_float(&builder, by == i ? 1 : 0);
    }
    IrCopy copy = {&builder, function, differentiate, .companions = (uint32_t)count, .arguments = arguments};
    ir_copy(&copy, outputs);
    const char *name = arena_format(function->module->arena, "%s_gradient", function->name);
    return ir_finish(&builder, name, outputs, function->output_count * (uint32_t)width);
}
