// GLSL's functions on bits: packing floats into words, and counting, finding and moving bits.

#include "front/lower.h"

#include <spirv/unified1/GLSL.std.450.h>

static IrValue with_int(IrBuilder *builder, IrOp op, IrValue a, uint32_t b) {
    return ir_binary(builder, op, a, ir_int(builder, (int32_t)b));
}
static IrValue with_float(IrBuilder *builder, IrOp op, IrValue a, float b) {
    return ir_binary(builder, op, a, ir_float(builder, b));
}

// ---- Packing ----

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_SMALLEST_NORMAL = 0x400 };
enum { FLOAT_INFINITY = 0x7F800000, EXPONENT_GAP = (127 - 15) << 23, MANTISSA_GAP = 13 };

static IrValue to_half(IrBuilder *builder, IrValue a) {
    IrValue size = ir_unary(builder, IR_ABS, a), bits = ir_unary(builder, IR_FLOAT_BITS, size);
    IrValue odd = with_int(builder, IR_IAND, with_int(builder, IR_USHR, bits, MANTISSA_GAP), 1);
    IrValue rounded =
        ir_binary(builder, IR_IADD, with_int(builder, IR_ISUB, bits, EXPONENT_GAP - 0xFFF), odd);
    IrValue tiny = ir_unary(builder, IR_FLOAT_TO_INT,
                            ir_unary(builder, IR_ROUND, with_float(builder, IR_MUL, size, 0x1p24F)));
    IrValue beyond = ir_select(builder, ir_binary(builder, IR_EQUAL, a, a), ir_int(builder, HALF_INFINITY),
                               ir_int(builder, HALF_NAN));
    IrValue half = ir_select(builder, with_float(builder, IR_LESS, size, 0x1p16F),
                             with_int(builder, IR_USHR, rounded, MANTISSA_GAP), beyond);
    half = ir_select(builder, with_float(builder, IR_LESS, size, 0x1p-14F), tiny, half);
    IrValue sign = with_int(builder, IR_USHR, ir_unary(builder, IR_FLOAT_BITS, a), 16);
    return ir_binary(builder, IR_IOR, half, with_int(builder, IR_IAND, sign, HALF_SIGN));
}

static IrValue from_half(IrBuilder *builder, IrValue half) {
    IrValue size = with_int(builder, IR_IAND, half, HALF_SIGN - 1),
            shifted = with_int(builder, IR_SHL, size, MANTISSA_GAP);
    IrValue tiny = with_float(builder, IR_MUL, ir_unary(builder, IR_INT_TO_FLOAT, size), 0x1p-24F);
    IrValue bits = ir_select(builder, with_int(builder, IR_ILESS, size, HALF_INFINITY),
                             with_int(builder, IR_IADD, shifted, EXPONENT_GAP),
                             with_int(builder, IR_IOR, shifted, FLOAT_INFINITY));
    bits = ir_select(builder, with_int(builder, IR_ILESS, size, HALF_SMALLEST_NORMAL),
                     ir_unary(builder, IR_FLOAT_BITS, tiny), bits);
    IrValue sign = with_int(builder, IR_SHL, with_int(builder, IR_IAND, half, HALF_SIGN), 16);
    return ir_unary(builder, IR_BITS_FLOAT, ir_binary(builder, IR_IOR, bits, sign));
}

typedef struct Format {
    uint32_t pack, unpack, bits;
    float lowest, scale; // a scale of 0 stands for half precision
} Format;

static const Format FORMATS[] = {
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, 0, 0},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, 0, 65535},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, -1, 32767},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, 0, 255},
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, -1, 127},
};

static IrValue to_field(IrBuilder *builder, const Format *format, IrValue a) {
    if (!format->scale) return to_half(builder, a);
    a = with_float(builder, IR_MIN, with_float(builder, IR_MAX, a, format->lowest), 1);
    a = ir_unary(builder, IR_ROUND, with_float(builder, IR_MUL, a, format->scale));
    return with_int(builder, IR_IAND, ir_unary(builder, IR_FLOAT_TO_INT, a), (1U << format->bits) - 1);
}

static IrValue from_field(IrBuilder *builder, const Format *format, IrValue word, uint32_t index) {
    IrValue at_top = with_int(builder, IR_SHL, word, 32 - format->bits * (index + 1));
    IrValue field = with_int(builder, format->lowest ? IR_ISHR : IR_USHR, at_top, 32 - format->bits);
    if (!format->scale) return from_half(builder, field);
    return with_float(builder, IR_MAX,
                      with_float(builder, IR_DIV, ir_unary(builder, IR_INT_TO_FLOAT, field), format->scale),
                      format->lowest);
}

bool packing_lower(IrBuilder *builder, uint32_t function, const IrValue *argument, IrValue *result) {
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (function != format->pack && function != format->unpack) continue;
        *result = ir_int(builder, 0);
        for (uint32_t i = 0; i < 32 / format->bits; i++) {
            if (function == format->unpack)
                result[i] = from_field(builder, format, *argument, i);
            else
                *result = ir_binary(
                    builder, IR_IOR, *result,
                    with_int(builder, IR_SHL, to_field(builder, format, argument[i]), format->bits * i));
        }
        return true;
    }
    return false;
}

// ---- Bits ----

// Pairs up neighbouring fields of 1, 2, 4, 8 and then 16 bits, to swap or to add them.
static IrValue fold_fields(IrBuilder *builder, IrValue a, bool swap) {
    for (uint32_t width = 1; width < 32; width *= 2) {
        uint32_t mask = UINT32_MAX / ((1U << width) + 1);
        IrValue low = with_int(builder, IR_IAND, a, mask),
                high = with_int(builder, IR_IAND, with_int(builder, IR_USHR, a, width), mask);
        a = ir_binary(builder, IR_IADD, with_int(builder, IR_SHL, low, swap ? width : 0), high);
    }
    return a;
}

static IrValue highest_bit(IrBuilder *builder, IrValue a) {
    for (uint32_t width = 1; width < 32; width *= 2)
        a = ir_binary(builder, IR_IOR, a, with_int(builder, IR_USHR, a, width));
    return with_int(builder, IR_ISUB, fold_fields(builder, a, false), 1);
}

IrValue packing_find_bit(IrBuilder *builder, uint32_t function, IrValue a) {
    switch (function) {
    case GLSLstd450FindUMsb: return highest_bit(builder, a);
    case GLSLstd450FindSMsb:
        return highest_bit(builder, ir_binary(builder, IR_IXOR, a, with_int(builder, IR_ISHR, a, 31)));
    case GLSLstd450FindILsb:
        return highest_bit(
            builder, ir_binary(builder, IR_IAND, a, ir_binary(builder, IR_ISUB, ir_int(builder, 0), a)));
    default: return 0;
    }
}

// Shifts the low `count` bits to the top, and down again by `down`.
static IrValue low_bits(IrBuilder *builder, IrOp down, IrValue a, IrValue count) {
    IrValue rest = ir_binary(builder, IR_ISUB, ir_int(builder, 32), count);
    return ir_select(builder, with_int(builder, IR_IEQUAL, count, 0), count,
                     ir_binary(builder, down, ir_binary(builder, IR_SHL, a, rest), rest));
}

static IrValue insert_bits(IrBuilder *builder, IrValue base, IrValue field, IrValue offset, IrValue count) {
    IrValue mask = ir_binary(builder, IR_SHL, low_bits(builder, IR_USHR, ir_int(builder, -1), count), offset);
    IrValue changes = ir_binary(builder, IR_IXOR, base, ir_binary(builder, IR_SHL, field, offset));
    return ir_binary(builder, IR_IXOR, base, ir_binary(builder, IR_IAND, changes, mask));
}

IrValue packing_move_bits(IrBuilder *builder, SpvOp op, const IrValue operands[4]) {
    switch (op) {
    case SpvOpBitCount:
    case SpvOpBitReverse: return fold_fields(builder, operands[0], op == SpvOpBitReverse);
    case SpvOpBitFieldInsert: return insert_bits(builder, operands[0], operands[1], operands[2], operands[3]);
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return low_bits(builder, op == SpvOpBitFieldSExtract ? IR_ISHR : IR_USHR,
                        ir_binary(builder, IR_USHR, operands[0], operands[1]), operands[2]);
    default: return 0;
    }
}
