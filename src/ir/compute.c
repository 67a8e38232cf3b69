// The meaning of each arithmetic op, including the cases that GLSL leaves undefined.

#include "ir/ir.h"

#include <assert.h>
#include <math.h>

static IrWord real(float value) { return (IrWord){.f = value}; }
static IrWord bits(uint32_t value) { return (IrWord){.u = value}; }

// Unlike fminf and fmaxf, these also ignore a signalling NaN.
static float least(float a, float b) { return a < b || isnan(b) ? a : b; }
static float greatest(float a, float b) { return a > b || isnan(b) ? a : b; }

static float clamp_or_zero(float value, float low, float high) {
    return isnan(value) ? 0.0F : least(greatest(value, low), high);
}

static uint32_t signed_quotient(IrWord a, IrWord b) {
    if (b.i == 0) return 0;
    return b.i == -1 ? 0U - a.u : (uint32_t)(a.i / b.i);
}

IrWord ir_compute(IrOp op, IrWord a, IrWord b, IrWord c) {
    switch (op) {
    case IR_SELECT: return a.u ? b : c;
    case IR_ADD: return real(a.f + b.f);
    case IR_SUB: return real(a.f - b.f);
    case IR_MUL: return real(a.f * b.f);
    case IR_DIV: return real(a.f / b.f);
    case IR_MIN: return real(least(a.f, b.f));
    case IR_MAX: return real(greatest(a.f, b.f));
    case IR_NEG: return real(-a.f);
    case IR_ABS: return real(fabsf(a.f));
    case IR_FLOOR: return real(floorf(a.f));
    case IR_TRUNC: return real(truncf(a.f));
    case IR_ROUND: return real(rintf(a.f));
    case IR_SQRT: return real(sqrtf(a.f));
    case IR_SIN: return real(sinf(a.f));
    case IR_COS: return real(cosf(a.f));
    case IR_ASIN: return real(asinf(a.f));
    case IR_ACOS: return real(acosf(a.f));
    case IR_ATAN: return real(atan2f(a.f + 0.0F, b.f + 0.0F)); // adding zero drops a zero's sign
    case IR_EXP2: return real(exp2f(a.f));
    case IR_LOG2: return real(log2f(a.f));
    case IR_POW: return real(powf(a.f, b.f));
    case IR_LESS: return bits(a.f < b.f);
    case IR_LESS_EQUAL: return bits(a.f <= b.f);
    case IR_EQUAL: return bits(a.f == b.f);
    case IR_IADD: return bits(a.u + b.u);
    case IR_ISUB: return bits(a.u - b.u);
    case IR_IMUL: return bits(a.u * b.u);
    case IR_IDIV: return bits(signed_quotient(a, b));
    case IR_UDIV: return bits(b.u ? a.u / b.u : 0);
    case IR_IAND:
    case IR_AND: return bits(a.u & b.u);
    case IR_IOR:
    case IR_OR: return bits(a.u | b.u);
    case IR_IXOR: return bits(a.u ^ b.u);
    case IR_SHL: return bits(a.u << (b.u & 31));
    case IR_ISHR: return bits((uint32_t)(a.i >> (b.u & 31)));
    case IR_USHR: return bits(a.u >> (b.u & 31));
    case IR_ILESS: return bits(a.i < b.i);
    case IR_ULESS: return bits(a.u < b.u);
    case IR_IEQUAL: return bits(a.u == b.u);
    case IR_NOT: return bits(!a.u);
    case IR_FLOAT_TO_INT: return bits((uint32_t)(int32_t)clamp_or_zero(a.f, IR_LOWEST_INT, IR_HIGHEST_INT));
    case IR_FLOAT_TO_UINT: return bits((uint32_t)clamp_or_zero(a.f, 0.0F, IR_HIGHEST_UINT));
    case IR_INT_TO_FLOAT: return real((float)a.i);
    case IR_UINT_TO_FLOAT: return real((float)a.u);
    case IR_FLOAT_BITS:
    case IR_BITS_FLOAT: return a;
    default: assert(!"not arithmetic"); return a;
    }
}
