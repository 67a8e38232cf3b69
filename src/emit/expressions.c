// Each op is GLSL's own where that has the meaning of ir_compute on real hardware, and otherwise a short
// function that fills in the cases which GLSL leaves undefined.

#include "emit/expressions.h"

#include "base/locale.h"
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Selects and no branches. A constant exponent, the usual kind, lets the driver fold all but the last.
static const char POWER[] =
    "float power(float x, float y) {\n"
    "    float size = exp2(y * log2(abs(x))), parity = fract(0.5 * y), nan = uintBitsToFloat(0x7fc00000u);\n"
    "    float opposite = -size, signed_size = parity == 0.5 ? opposite : size;\n"
    "    float of_negative = y == floor(y) ? signed_size : nan, result = x < 0.0 ? of_negative : size;\n"
    "    return y == 0.0 ? 1.0 : result;\n"
    "}\n";

// The divisor is made safe, and not just the result, since a driver may divide on lanes that do not need it.
static const char SIGNED_QUOTIENT[] = "int signed_quotient(int a, int b) {\n"
                                      "    bool special = b == 0 || b == -1;\n"
                                      "    int quotient = a / (special ? 1 : b), product = a * b;\n"
                                      "    return special ? product : quotient;\n"
                                      "}\n";

static const char UNSIGNED_QUOTIENT[] = "int unsigned_quotient(int a, int b) {\n"
                                        "    int quotient = int(uint(a) / max(uint(b), 1u));\n"
                                        "    return b == 0 ? 0 : quotient;\n"
                                        "}\n";

#define QUOTE_TOKENS(tokens) #tokens
#define QUOTE(macro) QUOTE_TOKENS(macro)

typedef struct Spelling {
    const char *pattern; // A, B and C after a dollar sign stand for the operands
    const char *support; // the definition of a function that the pattern calls
} Spelling;

static const Spelling SPELLINGS[IR_OP_COUNT] = {
    [IR_SELECT] = {.pattern = "$A ? $B : $C"},
    [IR_ADD] = {.pattern = "$A + $B"},
    [IR_SUB] = {.pattern = "$A - $B"},
    [IR_MUL] = {.pattern = "$A * $B"},
    [IR_DIV] = {.pattern = "$A / $B"},
    [IR_MIN] = {.pattern = "least($A, $B)"},
    [IR_MAX] = {.pattern = "greatest($A, $B)"},
    [IR_NEG] = {.pattern = "-$A"},
    [IR_ABS] = {.pattern = "abs($A)"},
    [IR_FLOOR] = {.pattern = "floor($A)"},
    [IR_TRUNC] = {.pattern = "trunc($A)"},
    [IR_ROUND] = {.pattern = "roundEven($A)"},
    [IR_SQRT] = {.pattern = "sqrt($A)"},
    [IR_SIN] = {.pattern = "sin($A)"},
    [IR_COS] = {.pattern = "cos($A)"},
    // Drivers' own are loose and differ at the edges, so a plan expands these three before they get here.
    [IR_ASIN] = {.pattern = "asin($A)"},
    [IR_ACOS] = {.pattern = "acos($A)"},
    [IR_ATAN] = {.pattern = "atan($A, $B)"},
    [IR_EXP2] = {.pattern = "exp2($A)"},
    [IR_LOG2] = {.pattern = "log2($A)"},
    [IR_POW] = {.pattern = "power($A, $B)", .support = POWER},
    [IR_LESS] = {.pattern = "$A < $B"},
    [IR_LESS_EQUAL] = {.pattern = "$A <= $B"},
    [IR_EQUAL] = {.pattern = "$A == $B"},
    [IR_IADD] = {.pattern = "$A + $B"},
    [IR_ISUB] = {.pattern = "$A - $B"},
    [IR_IMUL] = {.pattern = "$A * $B"},
    [IR_IDIV] = {.pattern = "signed_quotient($A, $B)", .support = SIGNED_QUOTIENT},
    [IR_UDIV] = {.pattern = "unsigned_quotient($A, $B)", .support = UNSIGNED_QUOTIENT},
    [IR_IAND] = {.pattern = "$A & $B"},
    [IR_IOR] = {.pattern = "$A | $B"},
    [IR_IXOR] = {.pattern = "$A ^ $B"},
    [IR_SHL] = {.pattern = "$A << ($B & 31)"},
    [IR_ISHR] = {.pattern = "$A >> ($B & 31)"},
    [IR_USHR] = {.pattern = "int(uint($A) >> ($B & 31))"},
    [IR_ILESS] = {.pattern = "$A < $B"},
    [IR_ULESS] = {.pattern = "uint($A) < uint($B)"},
    [IR_IEQUAL] = {.pattern = "$A == $B"},
    [IR_AND] = {.pattern = "$A && $B"},
    [IR_OR] = {.pattern = "$A || $B"},
    [IR_NOT] = {.pattern = "!$A"},
    [IR_FLOAT_TO_INT] = {.pattern = "int(clamp(isnan($A) ? 0.0 : $A, " QUOTE(IR_LOWEST_INT) ", " QUOTE(
                             IR_HIGHEST_INT) "))"},
    [IR_FLOAT_TO_UINT] = {.pattern = "int(uint(min(greatest($A, 0.0), " QUOTE(IR_HIGHEST_UINT) ")))"},
    [IR_INT_TO_FLOAT] = {.pattern = "float($A)"},
    [IR_UINT_TO_FLOAT] = {.pattern = "float(uint($A))"},
    [IR_FLOAT_BITS] = {.pattern = "floatBitsToInt($A)"},
    [IR_BITS_FLOAT] = {.pattern = "intBitsToFloat($A)"},
};

const char *emit_arithmetic(Arena *arena, IrOp op, const char *const *operands) {
    const char *rest = SPELLINGS[op].pattern;
    assert(rest);
    Text text = {.arena = arena};
    for (const char *mark; (mark = strchr(rest, '$')); rest = mark + 2)
        text_format(&text, "%.*s%s", (int)(mark - rest), rest, operands[mark[1] - 'A']);
    text_append(&text, rest, strlen(rest));
    return text.chars;
}

void emit_support(Text *text, const bool used[IR_OP_COUNT]) {
    for (int op = 0; op < IR_OP_COUNT; op++)
        if (used[op] && SPELLINGS[op].support) text_format(text, "%s\n", SPELLINGS[op].support);
}

const char *emit_type(IrType type) { return type == IR_FLOAT ? "float" : type == IR_INT ? "int" : "bool"; }

// The fewest digits that give the value back, whether a compiler reads them as a float or as a double.
static const char *decimal(Arena *arena, float value) {
    char digits[32];
    locale_t own = locale_enter_plain();
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtof(digits, nullptr) == value && (float)strtod(digits, nullptr) == value) break;
    }
    locale_leave_plain(own);
    int whole = (int)strspn(digits, "-0123456789");
    const char *fraction = digits + whole + (digits[whole] == '.');
    return arena_format(arena, "%.*s.%s", whole, digits, *fraction ? fraction : "0");
}

const char *emit_literal(Arena *arena, IrType type, IrWord word) {
    if (type == IR_BOOL) return word.u ? "true" : "false";
    if (type == IR_INT) return word.i == INT32_MIN ? nullptr : arena_format(arena, "%d", word.i);
    return isnormal(word.f) || word.u == 0 ? decimal(arena, word.f) : nullptr;
}

const char *emit_from_bits(Arena *arena, IrType type, const char *bits) {
    return arena_format(arena, "%s(%s)", type == IR_FLOAT ? "uintBitsToFloat" : emit_type(type), bits);
}

const char *emit_to_bits(Arena *arena, IrType type, const char *value) {
    return arena_format(arena, "%s(%s)", type == IR_FLOAT ? "floatBitsToUint" : "uint", value);
}
