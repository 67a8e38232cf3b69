// Arithmetic ops as LLVM instructions, on a scalar or a vector alike, with ir_compute's meaning where LLVM's
// would be poison or a trap. Transcendental ops never arrive: the plan expands them first.

#include "jit/generator.h"

#include <assert.h>

static const LLVMOpcode OPCODES[IR_OP_COUNT] = {
    [IR_ADD] = LLVMFAdd, [IR_SUB] = LLVMFSub, [IR_MUL] = LLVMFMul, [IR_DIV] = LLVMFDiv,
    [IR_IADD] = LLVMAdd, [IR_ISUB] = LLVMSub, [IR_IMUL] = LLVMMul, [IR_IAND] = LLVMAnd,
    [IR_IOR] = LLVMOr,   [IR_IXOR] = LLVMXor, [IR_AND] = LLVMAnd,  [IR_OR] = LLVMOr,
};

static const char *const INTRINSICS[IR_OP_COUNT] = {
    [IR_ABS] = "llvm.fabs",  [IR_FLOOR] = "llvm.floor", [IR_TRUNC] = "llvm.trunc", [IR_ROUND] = "llvm.rint",
    [IR_SQRT] = "llvm.sqrt", [IR_MIN] = "llvm.minnum",  [IR_MAX] = "llvm.maxnum",
};

static bool is_sum_or_product(IrOp op) { return op == IR_ADD || op == IR_SUB || op == IR_MUL; }

// Sums and products that lead from one floor to another are a hash, which magnifies their last bit.
static bool *find_hashes(Arena *arena, const IrFunction *function) {
    bool *after = ARENA_NEW(arena, bool, function->count), *between = ARENA_NEW(arena, bool, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        after[at] = instruction->op == IR_FLOOR ||
                    (is_sum_or_product(instruction->op) &&
                     (after[instruction->operands[0]] || after[instruction->operands[1]]));
    }
    for (IrValue at = function->count - 1; at; at--) {
        const IrInstruction *instruction = &function->instructions[at];
        if (instruction->op != IR_FLOOR && !between[at]) continue;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            between[instruction->operands[i]] |= after[instruction->operands[i]];
    }
    return between;
}

// A hash is not fused, so that it gives the same noise on every processor.
bool *arithmetic_find_fused(Arena *arena, const IrFunction *function, const bool *varying) {
    const uint32_t *uses = ir_count_uses(arena, function);
    const bool *in_hash = find_hashes(arena, function);
    bool *fused = ARENA_NEW(arena, bool, function->count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *sum = &function->instructions[at];
        for (int i = 1; i >= 0 && !in_hash[at] && (sum->op == IR_ADD || sum->op == IR_SUB); i--) {
            IrValue term = sum->operands[i];
            fused[term] =
                function->instructions[term].op == IR_MUL && uses[term] == 1 && varying[term] == varying[at];
            if (fused[term]) break;
        }
    }
    return fused;
}

static LLVMValueRef fused_sum(Generator *generator, IrValue value, int part) {
    const IrInstruction *instructions = generator->function->instructions, *sum = &instructions[value];
    bool varying = generator->varying[value], product_second = generator->fused[sum->operands[1]];
    const IrValue *factors = instructions[sum->operands[product_second]].operands;
    LLVMValueRef arguments[] = {generator_part(generator, factors[0], part, varying),
                                generator_part(generator, factors[1], part, varying),
                                generator_part(generator, sum->operands[!product_second], part, varying)};
    LLVMValueRef *subtracted = &arguments[product_second ? 0 : 2];
    if (sum->op == IR_SUB) *subtracted = LLVMBuildFNeg(generator->builder, *subtracted, "");
    return generator_intrinsic(generator, "llvm.fmuladd", arguments, 3);
}

static LLVMValueRef real(const Generator *generator, double value, bool varying) {
    return generator_splat(generator, LLVMConstReal(generator_type(generator, IR_FLOAT, false), value),
                           varying);
}

static LLVMValueRef clamp_or_zero(const Generator *generator, LLVMValueRef a, double low, double high,
                                  bool varying) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef floor = real(generator, low, varying), ceiling = real(generator, high, varying);
    a = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, a, a, ""), a,
                        real(generator, 0, varying), "");
    a = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, a, floor, ""), a, floor, "");
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOLT, a, ceiling, ""), a, ceiling, "");
}

// Processors trap on a divisor of 0, and on the lowest int over -1, even in an idle lane.
static LLVMValueRef quotient(const Generator *generator, bool is_signed, LLVMValueRef a, LLVMValueRef b,
                             bool varying) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef zero = generator_int(generator, 0, varying), one = generator_int(generator, 1, varying);
    LLVMValueRef by_zero = LLVMBuildICmp(builder, LLVMIntEQ, b, zero, "");
    a = LLVMBuildSelect(builder, by_zero, zero, a, "");
    b = LLVMBuildSelect(builder, by_zero, one, b, "");
    if (!is_signed) return LLVMBuildUDiv(builder, a, b, "");
    LLVMValueRef by_minus_one =
        LLVMBuildICmp(builder, LLVMIntEQ, b, generator_int(generator, -1, varying), "");
    a = LLVMBuildSelect(builder, by_minus_one, LLVMBuildNeg(builder, a, ""), a, "");
    return LLVMBuildSDiv(builder, a, LLVMBuildSelect(builder, by_minus_one, one, b, ""), "");
}

static LLVMValueRef shift(const Generator *generator, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b,
                          bool varying) {
    return LLVMBuildBinOp(generator->builder, opcode, a,
                          LLVMBuildAnd(generator->builder, b, generator_int(generator, 31, varying), ""), "");
}

LLVMValueRef arithmetic_generate(Generator *generator, IrValue value, int part) {
    const IrInstruction *instruction = &generator->function->instructions[value];
    IrOp op = instruction->op;
    bool varying = generator->varying[value];
    LLVMValueRef operands[3] = {};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = instruction->operands[i];
        if (generator->fused[operand]) return fused_sum(generator, value, part);
        operands[i] = generator_part(generator, operand, part, varying);
    }
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef a = operands[0], b = operands[1];
    LLVMTypeRef type = generator_type(generator, instruction->type, varying);
    if (OPCODES[op]) return LLVMBuildBinOp(builder, OPCODES[op], a, b, "");
    if (INTRINSICS[op])
        return generator_intrinsic(generator, INTRINSICS[op], operands, instruction->operand_count);
    switch (op) {
    case IR_SELECT: return LLVMBuildSelect(builder, generator_test(generator, a), b, operands[2], "");
    case IR_NEG: return LLVMBuildFNeg(builder, a, "");
    case IR_NOT: return LLVMBuildNot(builder, a, "");
    case IR_LESS: return generator_bool(generator, LLVMBuildFCmp(builder, LLVMRealOLT, a, b, ""));
    case IR_LESS_EQUAL: return generator_bool(generator, LLVMBuildFCmp(builder, LLVMRealOLE, a, b, ""));
    case IR_EQUAL: return generator_bool(generator, LLVMBuildFCmp(builder, LLVMRealOEQ, a, b, ""));
    case IR_ILESS: return generator_bool(generator, LLVMBuildICmp(builder, LLVMIntSLT, a, b, ""));
    case IR_ULESS: return generator_bool(generator, LLVMBuildICmp(builder, LLVMIntULT, a, b, ""));
    case IR_IEQUAL: return generator_bool(generator, LLVMBuildICmp(builder, LLVMIntEQ, a, b, ""));
    case IR_IDIV:
    case IR_UDIV: return quotient(generator, op == IR_IDIV, a, b, varying);
    case IR_SHL: return shift(generator, LLVMShl, a, b, varying);
    case IR_ISHR: return shift(generator, LLVMAShr, a, b, varying);
    case IR_USHR: return shift(generator, LLVMLShr, a, b, varying);
    case IR_FLOAT_TO_INT:
        return LLVMBuildFPToSI(builder, clamp_or_zero(generator, a, IR_LOWEST_INT, IR_HIGHEST_INT, varying),
                               type, "");
    case IR_FLOAT_TO_UINT:
        return LLVMBuildFPToUI(builder, clamp_or_zero(generator, a, 0, IR_HIGHEST_UINT, varying), type, "");
    case IR_INT_TO_FLOAT: return LLVMBuildSIToFP(builder, a, type, "");
    case IR_UINT_TO_FLOAT: return LLVMBuildUIToFP(builder, a, type, "");
    default:
        assert(op == IR_FLOAT_BITS || op == IR_BITS_FLOAT);
        return LLVMBuildBitCast(builder, a, type, "");
    }
}
