// SPIR-V's core arithmetic, comparisons, composites and matrices, as scalar IR. Matrices are column-major.

#include "front/lower.h"

#include <math.h>
#include <string.h>

enum { SWAPPED = 1, NEGATED = 2 };

// The ops that are one IR op on each component.
static const struct {
    IrOp op;
    int form;
} DIRECT[] = {
    [SpvOpConvertFToU] = {IR_FLOAT_TO_UINT, 0},
    [SpvOpConvertFToS] = {IR_FLOAT_TO_INT, 0},
    [SpvOpConvertSToF] = {IR_INT_TO_FLOAT, 0},
    [SpvOpConvertUToF] = {IR_UINT_TO_FLOAT, 0},
    [SpvOpFNegate] = {IR_NEG, 0},
    [SpvOpIAdd] = {IR_IADD, 0},
    [SpvOpFAdd] = {IR_ADD, 0},
    [SpvOpISub] = {IR_ISUB, 0},
    [SpvOpFSub] = {IR_SUB, 0},
    [SpvOpIMul] = {IR_IMUL, 0},
    [SpvOpFMul] = {IR_MUL, 0},
    [SpvOpUDiv] = {IR_UDIV, 0},
    [SpvOpSDiv] = {IR_IDIV, 0},
    [SpvOpFDiv] = {IR_DIV, 0},
    [SpvOpVectorTimesScalar] = {IR_MUL, 0},
    [SpvOpMatrixTimesScalar] = {IR_MUL, 0},
    [SpvOpLogicalOr] = {IR_OR, 0},
    [SpvOpLogicalAnd] = {IR_AND, 0},
    [SpvOpLogicalNot] = {IR_NOT, 0},
    [SpvOpSelect] = {IR_SELECT, 0},
    [SpvOpIEqual] = {IR_IEQUAL, 0},
    [SpvOpINotEqual] = {IR_IEQUAL, NEGATED},
    [SpvOpUGreaterThan] = {IR_ULESS, SWAPPED},
    [SpvOpSGreaterThan] = {IR_ILESS, SWAPPED},
    [SpvOpUGreaterThanEqual] = {IR_ULESS, NEGATED},
    [SpvOpSGreaterThanEqual] = {IR_ILESS, NEGATED},
    [SpvOpULessThan] = {IR_ULESS, 0},
    [SpvOpSLessThan] = {IR_ILESS, 0},
    [SpvOpULessThanEqual] = {IR_ULESS, SWAPPED | NEGATED},
    [SpvOpSLessThanEqual] = {IR_ILESS, SWAPPED | NEGATED},
    [SpvOpFOrdEqual] = {IR_EQUAL, 0},
    [SpvOpFOrdNotEqual] = {IR_EQUAL, NEGATED},
    [SpvOpFUnordNotEqual] = {IR_EQUAL, NEGATED},
    [SpvOpFOrdLessThan] = {IR_LESS, 0},
    [SpvOpFOrdGreaterThan] = {IR_LESS, SWAPPED},
    [SpvOpFOrdLessThanEqual] = {IR_LESS_EQUAL, 0},
    [SpvOpFOrdGreaterThanEqual] = {IR_LESS_EQUAL, SWAPPED},
    [SpvOpShiftRightLogical] = {IR_USHR, 0},
    [SpvOpShiftRightArithmetic] = {IR_ISHR, 0},
    [SpvOpShiftLeftLogical] = {IR_SHL, 0},
    [SpvOpBitwiseOr] = {IR_IOR, 0},
    [SpvOpBitwiseXor] = {IR_IXOR, 0},
    [SpvOpBitwiseAnd] = {IR_IAND, 0},
};

// As in C, a remainder has the sign of the dividend.
static IrValue integer_remainder(IrBuilder *builder, IrOp divide, IrValue a, IrValue b) {
    return ir_binary(builder, IR_ISUB, a, ir_binary(builder, IR_IMUL, ir_binary(builder, divide, a, b), b));
}

static IrValue float_modulo(IrBuilder *builder, IrValue a, IrValue b) {
    IrValue whole = ir_unary(builder, IR_FLOOR, ir_binary(builder, IR_DIV, a, b));
    return ir_binary(builder, IR_SUB, a, ir_binary(builder, IR_MUL, whole, b));
}

// One component of the result, or 0 if the op does not work component by component.
static IrValue lower_scalar(IrBuilder *builder, SpvOp op, IrType type, const IrValue operands[4]) {
    IrValue a = operands[0], b = operands[1], c = operands[2];
    if (op < COUNT_OF(DIRECT) && DIRECT[op].op) {
        bool swapped = DIRECT[op].form & SWAPPED;
        IrValue value = ir_apply(builder, DIRECT[op].op, swapped ? b : a, swapped ? a : b, c);
        return DIRECT[op].form & NEGATED ? ir_unary(builder, IR_NOT, value) : value;
    }
    switch (op) {
    case SpvOpCopyObject:
    case SpvOpFConvert: return a;
    case SpvOpBitcast:
        return ir_type(builder, a) == type
                   ? a
                   : ir_unary(builder, type == IR_INT ? IR_FLOAT_BITS : IR_BITS_FLOAT, a);
    case SpvOpSNegate: return ir_binary(builder, IR_ISUB, ir_int(builder, 0), a);
    case SpvOpNot: return ir_binary(builder, IR_IXOR, a, ir_int(builder, -1));
    case SpvOpUMod: return integer_remainder(builder, IR_UDIV, a, b);
    case SpvOpSMod: return integer_remainder(builder, IR_IDIV, a, b);
    case SpvOpFMod: return float_modulo(builder, a, b);
    case SpvOpLogicalEqual: return ir_select(builder, a, b, ir_unary(builder, IR_NOT, b));
    case SpvOpLogicalNotEqual: return ir_select(builder, a, ir_unary(builder, IR_NOT, b), b);
    case SpvOpIsNan: return ir_unary(builder, IR_NOT, ir_binary(builder, IR_EQUAL, a, a));
    case SpvOpIsInf:
        return ir_binary(builder, IR_EQUAL, ir_unary(builder, IR_ABS, a), ir_float(builder, INFINITY));
    default: return packing_move_bits(builder, op, operands);
    }
}

// A scalar operand serves every component.
static bool lower_componentwise(Lowering *lowering, SpirvWords instruction) {
    SpvOp op = spirv_op(instruction);
    if (op < SpvOpCopyObject || op > SpvOpBitCount || (op > SpvOpCopyObject && op < SpvOpConvertFToU))
        return false;
    IrValue *result = lower_define(lowering, instruction);
    for (uint32_t i = 0; i < lower_size(lowering, instruction[2]); i++) {
        IrValue operands[4] = {};
        for (uint32_t j = 0; j < COUNT_OF(operands) && 3 + j < spirv_length(instruction); j++)
            operands[j] =
                lower_value(lowering, instruction[3 + j])[i % lower_size(lowering, instruction[3 + j])];
        IrType type = spirv_scalar_type(lowering->spirv, instruction[1], i);
        result[i] = lower_scalar(lowering->builder, op, type, operands);
        if (!result[i]) return false;
    }
    return true;
}

// From the last term to the first, as Mesa adds them, since the order decides what a hash gives.
IrValue operations_dot(IrBuilder *builder, const IrValue *a, const IrValue *b, uint32_t count) {
    IrValue sum = ir_float(builder, 0);
    for (uint32_t i = count; i--;)
        sum = ir_binary(builder, IR_ADD, sum, ir_binary(builder, IR_MUL, a[i], b[i]));
    return sum;
}

// Every product is of matrices: `inner` is the left one's columns and the right one's rows.
static void lower_product(Lowering *lowering, SpirvWords instruction, uint32_t inner) {
    const IrValue *left = lower_value(lowering, instruction[3]),
                  *right = lower_value(lowering, instruction[4]);
    uint32_t rows = lower_size(lowering, instruction[3]) / inner;
    IrValue *result = lower_define(lowering, instruction);
    for (uint32_t i = 0; i < lower_size(lowering, instruction[2]); i++) {
        IrValue row[4];
        for (uint32_t k = 0; k < inner; k++) row[k] = left[k * rows + i % rows];
        result[i] = operations_dot(lowering->builder, row, &right[(size_t)(i / rows) * inner], inner);
    }
}

static uint32_t member_count(const Lowering *lowering, SpirvId id) {
    return spirv_member_count(lowering->spirv, lowering->spirv->entries[id].type);
}

static void lower_transpose(Lowering *lowering, SpirvWords instruction) {
    const IrValue *matrix = lower_value(lowering, instruction[3]);
    uint32_t columns = member_count(lowering, instruction[3]), rows = member_count(lowering, instruction[2]);
    IrValue *result = lower_define(lowering, instruction);
    for (uint32_t i = 0; i < rows * columns; i++) result[i] = matrix[i % columns * rows + i / columns];
}

static void lower_reduction(Lowering *lowering, SpirvWords instruction, IrOp op) {
    const IrValue *vector = lower_value(lowering, instruction[3]);
    IrValue result = *vector;
    for (uint32_t i = 1; i < lower_size(lowering, instruction[3]); i++)
        result = ir_binary(lowering->builder, op, result, vector[i]);
    *lower_define(lowering, instruction) = result;
}

// Where the literal indices after the composite at instruction[position] lead.
static uint32_t member_offset(const Lowering *lowering, SpirvWords instruction, uint32_t position) {
    SpirvId type = lowering->spirv->entries[instruction[position]].type;
    uint32_t offset = 0;
    for (uint32_t i = position + 1; i < spirv_length(instruction); i++)
        type = spirv_member(lowering->spirv, type, instruction[i], &offset);
    return offset;
}

static bool lower_composite(Lowering *lowering, SpirvWords instruction) {
    SpvOp op = spirv_op(instruction);
    if (op < SpvOpVectorExtractDynamic || op > SpvOpCompositeInsert || op == SpvOpVectorInsertDynamic)
        return false;
    IrValue *result = lower_define(lowering, instruction);
    const IrValue *first = lower_value(lowering, instruction[3]);
    if (op == SpvOpVectorExtractDynamic) {
        *result = cells_pick(lowering, first, lower_size(lowering, instruction[3]),
                             *lower_value(lowering, instruction[4]));
    } else if (op == SpvOpVectorShuffle) {
        IrValue both[8];
        lower_copy(lowering, lower_copy(lowering, both, instruction[3]), instruction[4]);
        for (uint32_t i = 5; i < spirv_length(instruction); i++) *result++ = both[instruction[i]];
    } else if (op == SpvOpCompositeConstruct) {
        for (uint32_t i = 3; i < spirv_length(instruction); i++)
            result = lower_copy(lowering, result, instruction[i]);
    } else if (op == SpvOpCompositeExtract) {
        memcpy(result, first + member_offset(lowering, instruction, 3),
               lower_size(lowering, instruction[2]) * sizeof *result);
    } else {
        lower_copy(lowering, result, instruction[4]);
        lower_copy(lowering, result + member_offset(lowering, instruction, 4), instruction[3]);
    }
    return true;
}

bool operations_lower(Lowering *lowering, SpirvWords instruction) {
    switch (spirv_op(instruction)) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        lower_product(lowering, instruction, member_count(lowering, instruction[3]));
        return true;
    case SpvOpOuterProduct: lower_product(lowering, instruction, 1); return true;
    case SpvOpTranspose: lower_transpose(lowering, instruction); return true;
    case SpvOpAny: lower_reduction(lowering, instruction, IR_OR); return true;
    case SpvOpAll: lower_reduction(lowering, instruction, IR_AND); return true;
    default: return lower_composite(lowering, instruction) || lower_componentwise(lowering, instruction);
    }
}
