// GLSL's built-in functions, by the formulas of its specification, applied to any input: smoothstep with
// its edges reversed, for one, gives the reversed ramp that people expect.

#include "front/lower.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

static IrValue add(IrBuilder *builder, IrValue a, IrValue b) { return ir_binary(builder, IR_ADD, a, b); }
static IrValue subtract(IrBuilder *builder, IrValue a, IrValue b) { return ir_binary(builder, IR_SUB, a, b); }
static IrValue multiply(IrBuilder *builder, IrValue a, IrValue b) { return ir_binary(builder, IR_MUL, a, b); }
static IrValue divide(IrBuilder *builder, IrValue a, IrValue b) { return ir_binary(builder, IR_DIV, a, b); }
static IrValue offset(IrBuilder *builder, IrValue a, double amount) {
    return add(builder, a, ir_float(builder, (float)amount));
}
static IrValue scale(IrBuilder *builder, IrValue a, double factor) {
    return multiply(builder, a, ir_float(builder, (float)factor));
}
static IrValue negate(IrBuilder *builder, IrValue a) { return ir_unary(builder, IR_NEG, a); }
static IrValue reciprocal(IrBuilder *builder, IrValue a) { return divide(builder, ir_float(builder, 1), a); }
static IrValue root(IrBuilder *builder, IrValue a) { return ir_unary(builder, IR_SQRT, a); }
static IrValue exponential(IrBuilder *builder, IrValue a, double rate) {
    return ir_unary(builder, IR_EXP2, scale(builder, a, rate * M_LOG2E));
}
static IrValue logarithm(IrBuilder *builder, IrValue a) {
    return scale(builder, ir_unary(builder, IR_LOG2, a), M_LN2);
}
static IrValue is_negative(IrBuilder *builder, IrValue a) {
    return ir_binary(builder, IR_LESS, a, ir_float(builder, 0));
}

static IrValue clamp(IrBuilder *builder, IrValue a, IrValue low, IrValue high) {
    return ir_binary(builder, IR_MIN, ir_binary(builder, IR_MAX, a, low), high);
}

static IrValue integer_min(IrBuilder *builder, IrOp less, IrValue a, IrValue b) {
    return ir_select(builder, ir_binary(builder, less, a, b), a, b);
}
static IrValue integer_max(IrBuilder *builder, IrOp less, IrValue a, IrValue b) {
    return ir_select(builder, ir_binary(builder, less, a, b), b, a);
}

static IrValue integer_clamp(IrBuilder *builder, IrOp less, IrValue a, IrValue low, IrValue high) {
    return integer_min(builder, less, integer_max(builder, less, a, low), high);
}

static IrValue sign(IrBuilder *builder, IrValue a) {
    IrValue zero = ir_float(builder, 0), positive = ir_binary(builder, IR_LESS, zero, a);
    return ir_select(builder, is_negative(builder, a), ir_float(builder, -1),
                     ir_select(builder, positive, ir_float(builder, 1), zero));
}

// a - t a + t b is exact at both ends, even if one end is huge, and is two fused operations.
static IrValue mix(IrBuilder *builder, IrValue a, IrValue b, IrValue t) {
    if (ir_is_constant(builder, t, nullptr))
        return add(builder, multiply(builder, a, offset(builder, negate(builder, t), 1)),
                   multiply(builder, b, t));
    return add(builder, subtract(builder, a, multiply(builder, t, a)), multiply(builder, t, b));
}

static IrValue smoothstep(IrBuilder *builder, IrValue from, IrValue to, IrValue a) {
    IrValue ratio = divide(builder, subtract(builder, a, from), subtract(builder, to, from));
    IrValue t = clamp(builder, ratio, ir_float(builder, 0), ir_float(builder, 1));
    return multiply(builder, multiply(builder, t, t), offset(builder, scale(builder, t, -2), 3));
}

// The logarithm of a + sqrt(a a + constant), which gives both inverse hyperbolic functions.
static IrValue area_function(IrBuilder *builder, IrValue a, double constant) {
    return logarithm(builder,
                     add(builder, a, root(builder, offset(builder, multiply(builder, a, a), constant))));
}

// One component of the result, or 0 if the function does not work component by component.
static IrValue lower_scalar(IrBuilder *builder, uint32_t function, IrValue a, IrValue b, IrValue c) {
    switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return ir_unary(builder, IR_ROUND, a);
    case GLSLstd450Trunc: return ir_unary(builder, IR_TRUNC, a);
    case GLSLstd450FAbs: return ir_unary(builder, IR_ABS, a);
    case GLSLstd450SAbs:
        return integer_max(builder, IR_ILESS, a, ir_binary(builder, IR_ISUB, ir_int(builder, 0), a));
    case GLSLstd450FSign: return sign(builder, a);
    case GLSLstd450SSign: return integer_clamp(builder, IR_ILESS, a, ir_int(builder, -1), ir_int(builder, 1));
    case GLSLstd450Floor: return ir_unary(builder, IR_FLOOR, a);
    case GLSLstd450Ceil: return negate(builder, ir_unary(builder, IR_FLOOR, negate(builder, a)));
    case GLSLstd450Fract: return subtract(builder, a, ir_unary(builder, IR_FLOOR, a));
    case GLSLstd450Radians: return scale(builder, a, M_PI / 180);
    case GLSLstd450Degrees: return scale(builder, a, 180 / M_PI);
    case GLSLstd450Sin: return ir_unary(builder, IR_SIN, a);
    case GLSLstd450Cos: return ir_unary(builder, IR_COS, a);
    case GLSLstd450Tan: return divide(builder, ir_unary(builder, IR_SIN, a), ir_unary(builder, IR_COS, a));
    case GLSLstd450Asin: return ir_unary(builder, IR_ASIN, a);
    case GLSLstd450Acos: return ir_unary(builder, IR_ACOS, a);
    case GLSLstd450Atan: return ir_binary(builder, IR_ATAN, a, ir_float(builder, 1));
    case GLSLstd450Atan2: return ir_binary(builder, IR_ATAN, a, b);
    case GLSLstd450Sinh:
        return scale(builder, subtract(builder, exponential(builder, a, 1), exponential(builder, a, -1)),
                     0.5);
    case GLSLstd450Cosh:
        return scale(builder, add(builder, exponential(builder, a, 1), exponential(builder, a, -1)), 0.5);
    case GLSLstd450Tanh:
        return offset(builder,
                      divide(builder, ir_float(builder, -2), offset(builder, exponential(builder, a, 2), 1)),
                      1);
    case GLSLstd450Asinh:
        return ir_select(builder, is_negative(builder, a),
                         negate(builder, area_function(builder, negate(builder, a), 1)),
                         area_function(builder, a, 1));
    case GLSLstd450Acosh: return area_function(builder, a, -1);
    case GLSLstd450Atanh:
        return scale(builder,
                     logarithm(builder, divide(builder, offset(builder, a, 1),
                                               offset(builder, negate(builder, a), 1))),
                     0.5);
    case GLSLstd450Pow: return ir_binary(builder, IR_POW, a, b);
    case GLSLstd450Exp: return exponential(builder, a, 1);
    case GLSLstd450Log: return logarithm(builder, a);
    case GLSLstd450Exp2: return ir_unary(builder, IR_EXP2, a);
    case GLSLstd450Log2: return ir_unary(builder, IR_LOG2, a);
    case GLSLstd450Ldexp:
        return multiply(builder, a, ir_unary(builder, IR_EXP2, ir_unary(builder, IR_INT_TO_FLOAT, b)));
    case GLSLstd450Sqrt: return root(builder, a);
    case GLSLstd450InverseSqrt: return reciprocal(builder, root(builder, a));
    case GLSLstd450FMin: return ir_binary(builder, IR_MIN, a, b);
    case GLSLstd450UMin: return integer_min(builder, IR_ULESS, a, b);
    case GLSLstd450SMin: return integer_min(builder, IR_ILESS, a, b);
    case GLSLstd450FMax: return ir_binary(builder, IR_MAX, a, b);
    case GLSLstd450UMax: return integer_max(builder, IR_ULESS, a, b);
    case GLSLstd450SMax: return integer_max(builder, IR_ILESS, a, b);
    case GLSLstd450FClamp: return clamp(builder, a, b, c);
    case GLSLstd450UClamp: return integer_clamp(builder, IR_ULESS, a, b, c);
    case GLSLstd450SClamp: return integer_clamp(builder, IR_ILESS, a, b, c);
    case GLSLstd450FMix: return mix(builder, a, b, c);
    case GLSLstd450Step:
        return ir_select(builder, ir_binary(builder, IR_LESS, b, a), ir_float(builder, 0),
                         ir_float(builder, 1));
    case GLSLstd450SmoothStep: return smoothstep(builder, a, b, c);
    case GLSLstd450Fma: return add(builder, multiply(builder, a, b), c);
    default: return packing_find_bit(builder, function, a);
    }
}

// A call whose arguments, up to three, are each `size` scalars or one.
typedef struct Call {
    IrBuilder *builder;
    const IrValue *a, *b, *c;
    uint32_t size;
    IrValue *result;
} Call;

static IrValue length(const Call *call, const IrValue *vector) {
    if (call->size == 1) return ir_unary(call->builder, IR_ABS, *vector);
    return root(call->builder, operations_dot(call->builder, vector, vector, call->size));
}

static void lower_distance(const Call *call) {
    IrValue difference[4] = {};
    for (uint32_t i = 0; i < call->size; i++) difference[i] = subtract(call->builder, call->a[i], call->b[i]);
    *call->result = length(call, difference);
}

// result = a_factor a + b_factor b, where a b_factor of 0 stands for none.
static void combine(const Call *call, IrValue a_factor, IrValue b_factor) {
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = multiply(call->builder, call->a[i], a_factor);
        if (b_factor)
            call->result[i] =
                add(call->builder, call->result[i], multiply(call->builder, call->b[i], b_factor));
    }
}

static void lower_cross(const Call *call) {
    IrBuilder *builder = call->builder;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        call->result[i] = subtract(builder, multiply(builder, call->a[j], call->b[k]),
                                   multiply(builder, call->a[k], call->b[j]));
    }
}

static void lower_refract(const Call *call) {
    IrBuilder *builder = call->builder;
    IrValue cosine = operations_dot(builder, call->a, call->b, call->size), ratio = *call->c,
            zero = ir_float(builder, 0);
    IrValue k = offset(builder,
                       multiply(builder, multiply(builder, ratio, ratio),
                                offset(builder, multiply(builder, cosine, cosine), -1)),
                       1);
    IrValue along_normal = negate(builder, add(builder, multiply(builder, ratio, cosine), root(builder, k)));
    IrValue reflected = is_negative(builder, k);
    combine(call, ir_select(builder, reflected, zero, ratio),
            ir_select(builder, reflected, zero, along_normal));
}

// Of the square matrix left by striking out the rows and columns whose bits are set. The builder shares the
// minors.
static IrValue determinant(const Call *call, uint32_t side, uint32_t struck_rows, uint32_t struck_columns) {
    IrBuilder *builder = call->builder;
    uint32_t column = (uint32_t)__builtin_ctz(~struck_columns);
    if (column >= side) return ir_float(builder, 1);
    IrValue sum = ir_float(builder, 0);
    for (uint32_t row = 0, terms = 0; row < side; row++) {
        if (struck_rows >> row & 1) continue;
        IrValue minor = determinant(call, side, struck_rows | 1U << row, struck_columns | 1U << column);
        sum = ir_binary(builder, terms++ % 2 ? IR_SUB : IR_ADD, sum,
                        multiply(builder, call->a[column * side + row], minor));
    }
    return sum;
}

static void lower_inverse(const Call *call, uint32_t side) {
    IrValue factor = reciprocal(call->builder, determinant(call, side, 0, 0));
    for (uint32_t column = 0; column < side; column++)
        for (uint32_t row = 0; row < side; row++) {
            IrValue entry = multiply(call->builder, determinant(call, side, 1U << column, 1U << row), factor);
            call->result[column * side + row] = (row + column) % 2 ? negate(call->builder, entry) : entry;
        }
}

static bool lower_geometric(const Call *call, uint32_t function) {
    IrBuilder *builder = call->builder;
    uint32_t side = (uint32_t)sqrt(call->size);
    IrValue one = ir_float(builder, 1);
    switch (function) {
    case GLSLstd450Length: *call->result = length(call, call->a); break;
    case GLSLstd450Distance: lower_distance(call); break;
    case GLSLstd450Cross: lower_cross(call); break;
    case GLSLstd450Normalize: combine(call, reciprocal(builder, length(call, call->a)), 0); break;
    case GLSLstd450Reflect:
        combine(call, one, scale(builder, operations_dot(builder, call->a, call->b, call->size), -2));
        break;
    case GLSLstd450Refract: lower_refract(call); break;
    case GLSLstd450FaceForward:
        combine(call,
                ir_select(builder,
                          is_negative(builder, operations_dot(builder, call->b, call->c, call->size)), one,
                          negate(builder, one)),
                0);
        break;
    case GLSLstd450Determinant: *call->result = determinant(call, side, 0, 0); break;
    case GLSLstd450MatrixInverse: lower_inverse(call, side); break;
    default: return false;
    }
    return true;
}

static void lower_modf(Lowering *lowering, SpirvWords instruction) {
    const IrValue *a = lower_value(lowering, instruction[5]);
    IrValue whole[4], *result = lower_define(lowering, instruction);
    for (uint32_t i = 0; i < lower_size(lowering, instruction[2]); i++) {
        whole[i] = ir_unary(lowering->builder, IR_TRUNC, a[i]);
        result[i] = subtract(lowering->builder, a[i], whole[i]);
    }
    cells_store(lowering, instruction[6], whole);
}

void builtins_lower(Lowering *lowering, SpirvWords instruction) {
    static const IrValue absent[16];
    uint32_t function = instruction[4], count = spirv_length(instruction) - 5;
    if (function == GLSLstd450Modf) {
        lower_modf(lowering, instruction);
        return;
    }
    Call call = {.builder = lowering->builder,
                 .a = lower_value(lowering, instruction[5]),
                 .b = count > 1 ? lower_value(lowering, instruction[6]) : absent,
                 .c = count > 2 ? lower_value(lowering, instruction[7]) : absent,
                 .size = lower_size(lowering, instruction[5]),
                 .result = lower_define(lowering, instruction)};
    if (lower_geometric(&call, function) || packing_lower(call.builder, function, call.a, call.result))
        return;
    for (uint32_t i = 0; i < call.size; i++) {
        call.result[i] = lower_scalar(call.builder, function, call.a[i], call.b[i], call.c[i]);
        if (!call.result[i])
            lower_fail(lowering, "this built-in function is not supported: see the scene reference");
    }
}
