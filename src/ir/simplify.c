// Identities. As in GLSL compilers, they may lose the sign of a zero, and a product with the constant zero
// is zero even if the other factor is not finite. None reorders a sum, so noise hashes keep their rounding.

#include "ir/simplify.h"

#include <math.h>

// The first operand of `value` if it is an `op`, else 0.
static IrValue inside(const IrBuilder *builder, IrValue value, IrOp op) {
    return ir_at(builder, value)->op == op ? ir_at(builder, value)->operands[0] : 0;
}

// NaN unless the value is a constant, so that every comparison with it fails.
static float constant_float(const IrBuilder *builder, IrValue value) {
    IrWord word;
    return ir_is_constant(builder, value, &word) ? word.f : NAN;
}

static bool has_bits(const IrBuilder *builder, IrValue value, uint32_t bits) {
    IrWord word;
    return ir_is_constant(builder, value, &word) && word.u == bits;
}

static IrValue simplify_add(IrBuilder *builder, IrValue a, IrValue b) {
    if (constant_float(builder, b) == 0) return a;
    if (inside(builder, b, IR_NEG)) return ir_binary(builder, IR_SUB, a, inside(builder, b, IR_NEG));
    if (inside(builder, a, IR_NEG)) return ir_binary(builder, IR_SUB, b, inside(builder, a, IR_NEG));
    return 0;
}

static IrValue simplify_sub(IrBuilder *builder, IrValue a, IrValue b) {
    if (constant_float(builder, a) == 0) return ir_unary(builder, IR_NEG, b);
    if (ir_is_constant(builder, b, nullptr) || inside(builder, b, IR_NEG))
        return ir_binary(builder, IR_ADD, a, ir_unary(builder, IR_NEG, b));
    return 0;
}

static bool is_power_of_two(float value) {
    int exponent;
    return fabsf(frexpf(value, &exponent)) == 0.5F;
}

// Two constant factors become one only if either is a power of two, since then no rounding changes.
// Those of two lines stay apart, so that a field that is too steep can be traced to the right one.
static IrValue merge_factors(IrBuilder *builder, IrValue product, float factor) {
    IrValue rest = ir_at(builder, product)->site == builder->site ? inside(builder, product, IR_MUL) : 0;
    float first = rest ? constant_float(builder, ir_at(builder, product)->operands[1]) : NAN;
    if (!isnormal(first * factor) || !(is_power_of_two(first) || is_power_of_two(factor))) return 0;
    return ir_binary(builder, IR_MUL, rest, ir_float(builder, first * factor));
}

static IrValue simplify_mul(IrBuilder *builder, IrValue a, IrValue b) {
    float factor = constant_float(builder, b);
    if (factor == 0) return ir_float(builder, 0);
    if (factor == 1) return a;
    if (factor == -1) return ir_unary(builder, IR_NEG, a);
    IrValue negated = inside(builder, a, IR_NEG), magnitude = inside(builder, a, IR_ABS);
    if (negated && (!isnan(factor) || inside(builder, b, IR_NEG)))
        return ir_binary(builder, IR_MUL, negated, ir_unary(builder, IR_NEG, b));
    if (magnitude && a == b) return ir_binary(builder, IR_MUL, magnitude, magnitude);
    return merge_factors(builder, a, factor);
}

static IrValue simplify_div(IrBuilder *builder, IrValue a, IrValue b) {
    float divisor = constant_float(builder, b);
    if (constant_float(builder, a) == 0) return a;
    if (isnormal(1 / divisor) && is_power_of_two(divisor))
        return ir_binary(builder, IR_MUL, a, ir_float(builder, 1 / divisor));
    return 0;
}

static IrValue whole_power(IrBuilder *builder, IrValue base, int exponent) {
    if (exponent < 0)
        return ir_binary(builder, IR_DIV, ir_float(builder, 1), whole_power(builder, base, -exponent));
    if (exponent == 0) return ir_float(builder, 1);
    IrValue half = whole_power(builder, base, exponent / 2), square = ir_binary(builder, IR_MUL, half, half);
    return exponent % 2 ? ir_binary(builder, IR_MUL, square, base) : square;
}

static IrValue simplify_pow(IrBuilder *builder, IrValue a, IrValue b) {
    float base = constant_float(builder, a), exponent = constant_float(builder, b);
    if (exponent == 0.5F) return ir_unary(builder, IR_SQRT, a);
    if (fabsf(exponent) <= 64 && exponent == floorf(exponent)) return whole_power(builder, a, (int)exponent);
    if (base > 0 && isfinite(base))
        return ir_unary(builder, IR_EXP2, ir_binary(builder, IR_MUL, b, ir_float(builder, log2f(base))));
    return 0;
}

static IrValue simplify_abs(IrBuilder *builder, IrValue a) {
    if (inside(builder, a, IR_ABS) || inside(builder, a, IR_SQRT)) return a;
    return inside(builder, a, IR_NEG) ? ir_unary(builder, IR_ABS, inside(builder, a, IR_NEG)) : 0;
}

static IrValue simplify_select(IrBuilder *builder, IrValue condition, IrValue a, IrValue b) {
    IrWord word;
    if (ir_is_constant(builder, condition, &word)) return word.u ? a : b;
    if (a == b || ir_at(builder, b)->op == IR_UNDEFINED) return a;
    if (ir_at(builder, a)->op == IR_UNDEFINED) return b;
    if (inside(builder, condition, IR_NOT))
        return ir_select(builder, inside(builder, condition, IR_NOT), b, a);
    if (ir_type(builder, a) != IR_BOOL) return 0;
    IrValue otherwise = ir_unary(builder, IR_NOT, condition);
    if (has_bits(builder, a, 1)) return ir_binary(builder, IR_OR, condition, b);
    if (has_bits(builder, a, 0)) return ir_binary(builder, IR_AND, otherwise, b);
    if (has_bits(builder, b, 1)) return ir_binary(builder, IR_OR, otherwise, a);
    if (has_bits(builder, b, 0)) return ir_binary(builder, IR_AND, condition, a);
    return 0;
}

// `decisive` is the operand that settles the result: false for and, true for or.
static IrValue simplify_logic(IrBuilder *builder, IrValue a, IrValue b, bool decisive) {
    if (a == b || has_bits(builder, b, !decisive)) return a;
    bool opposite = inside(builder, a, IR_NOT) == b || inside(builder, b, IR_NOT) == a;
    return opposite || has_bits(builder, b, decisive) ? ir_bool(builder, decisive) : 0;
}

IrValue ir_simplify(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue c) {
    switch (op) {
    case IR_SELECT: return simplify_select(builder, a, b, c);
    case IR_ADD: return simplify_add(builder, a, b);
    case IR_SUB: return simplify_sub(builder, a, b);
    case IR_MUL: return simplify_mul(builder, a, b);
    case IR_DIV: return simplify_div(builder, a, b);
    case IR_POW: return simplify_pow(builder, a, b);
    case IR_ABS: return simplify_abs(builder, a);
    case IR_MIN:
    case IR_MAX: return a == b ? a : 0;
    case IR_NEG:
    case IR_NOT: return inside(builder, a, op);
    case IR_AND:
    case IR_OR: return simplify_logic(builder, a, b, op == IR_OR);
    case IR_IADD:
    case IR_ISUB:
    case IR_IOR:
    case IR_IXOR:
    case IR_SHL:
    case IR_ISHR:
    case IR_USHR: return has_bits(builder, b, 0) ? a : 0;
    case IR_IMUL:
    case IR_IDIV:
    case IR_UDIV: return has_bits(builder, b, 1) ? a : has_bits(builder, b, 0) ? b : 0;
    case IR_IAND: return has_bits(builder, b, 0) ? b : 0;
    case IR_FLOAT_BITS: return inside(builder, a, IR_BITS_FLOAT);
    case IR_BITS_FLOAT: return inside(builder, a, IR_FLOAT_BITS);
    default: return 0;
    }
}
