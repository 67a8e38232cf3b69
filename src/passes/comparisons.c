// min and max ignore a NaN operand, which on x86 takes three instructions. `a < b ? a : b` takes one, and is
// the same if b is not NaN. This pass finds such operands by following signs through the function. It takes
// parameters and uniforms to be finite, and nothing outside a loop to overflow.

#include "ir/copy.h"
#include "passes/passes.h"

#include <math.h>

// What a float may be.
enum { NEGATIVE = 1, ZERO = 2, POSITIVE = 4, INFINITE = 8, NOT_A_NUMBER = 16 };
enum { FINITE = NEGATIVE | ZERO | POSITIVE, WILD = INFINITE | NOT_A_NUMBER, ANYTHING = FINITE | WILD };

static int classify_constant(float value) {
    if (isnan(value)) return NOT_A_NUMBER;
    return (value < 0 ? NEGATIVE : value > 0 ? POSITIVE : ZERO) | (isinf(value) ? INFINITE : 0);
}

static int negated(int a) {
    return (a & ~(NEGATIVE | POSITIVE)) | (a & NEGATIVE ? POSITIVE : 0) | (a & POSITIVE ? NEGATIVE : 0);
}
static int magnitude(int a) { return (a | negated(a)) & ~NEGATIVE; }
// For ops that can turn an infinity into NaN.
static int spoilt(int a) { return a & WILD ? WILD : 0; }

static int classify_sum(int a, int b) {
    int signs = (a | b) & NEGATIVE ? FINITE : POSITIVE | (a & b & ZERO);
    return signs | spoilt(a | b);
}

static int classify_product(int a, int b) {
    return ((a | b) & NEGATIVE ? FINITE : ZERO | POSITIVE) | spoilt(a | b);
}

static int classify_maximum(int a, int b) {
    int either = ((a | b) & ~NOT_A_NUMBER) | (a & b & NOT_A_NUMBER);
    for (int below = NEGATIVE; below <= (NEGATIVE | ZERO); below += ZERO)
        if (!(a & (below | NOT_A_NUMBER)) || !(b & (below | NOT_A_NUMBER))) either &= ~below;
    return either;
}

static int classify(const IrInstruction *instruction, const int *classes) {
    int operands[3] = {};
    for (uint32_t i = 0; i < instruction->operand_count && i < 3; i++)
        operands[i] = classes[instruction->operands[i]];
    int a = operands[0], b = operands[1];
    switch (instruction->op) {
    case IR_CONSTANT: return classify_constant((IrWord){.u = instruction->immediate}.f);
    case IR_UNDEFINED: return 0;
    case IR_PARAMETER:
    case IR_UNIFORM:
    case IR_INT_TO_FLOAT:
    case IR_UINT_TO_FLOAT: return FINITE;
    case IR_MERGE:
    case IR_SELECT: return b | operands[2];
    case IR_RESULT: return a;
    case IR_ADD: return classify_sum(a, b);
    case IR_SUB: return classify_sum(a, negated(b));
    case IR_MUL:
        return instruction->operands[0] == instruction->operands[1] ? magnitude(a) | ZERO
                                                                    : classify_product(a, b);
    case IR_DIV: return b & ZERO ? ANYTHING : classify_product(a, b);
    case IR_MAX: return classify_maximum(a, b);
    case IR_MIN: return negated(classify_maximum(negated(a), negated(b)));
    case IR_NEG: return negated(a);
    case IR_ABS: return magnitude(a);
    case IR_FLOOR:
    case IR_TRUNC:
    case IR_ROUND: return a | ZERO;
    case IR_SQRT: return a & NEGATIVE ? (a & ~NEGATIVE) | NOT_A_NUMBER : a;
    case IR_SIN:
    case IR_COS:
    case IR_ATAN: return FINITE | spoilt(a | b);
    case IR_EXP2: return ZERO | POSITIVE | INFINITE | (a & NOT_A_NUMBER);
    default: return ANYTHING;
    }
}

static IrValue use_comparison(IrCopy *copy, IrValue at) {
    const int *classes = copy->context;
    const IrInstruction *instruction = &copy->source->instructions[at];
    if (instruction->op != IR_MIN && instruction->op != IR_MAX) return 0;
    uint32_t safe = classes[instruction->operands[1]] & NOT_A_NUMBER ? 0 : 1;
    if (classes[instruction->operands[safe]] & NOT_A_NUMBER) return 0;
    IrValue a = *ir_copied_operand(copy, at, 1 - safe), b = *ir_copied_operand(copy, at, safe);
    IrValue wins = instruction->op == IR_MIN ? ir_binary(copy->builder, IR_LESS, a, b)
                                             : ir_binary(copy->builder, IR_LESS, b, a);
    *ir_copied(copy, at) = ir_select(copy->builder, wins, a, b);
    return at + 1;
}

const IrFunction *pass_use_comparisons(const IrFunction *function) {
    Arena arena = {};
    int *classes = ARENA_NEW(&arena, int, function->count);
    for (IrValue at = 1; at < function->count; at++)
        classes[at] = classify(&function->instructions[at], classes);
    const IrFunction *result = ir_rewrite(function, use_comparison, classes);
    arena_free(&arena);
    return result;
}
