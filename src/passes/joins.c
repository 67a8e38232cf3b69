// Recognises min, and the polynomial smooth minimums. People spell those in many ways, so one is known by
// what it does: it is a little arithmetic on two values and their difference, that gives the lesser unless
// they are close.

#include "passes/analysis.h"
#include "passes/unions.h"

#include <math.h>

enum { LONGEST_BLEND = 20 };

// The instructions between a value and the two that it is made of, latest first.
typedef struct Formula {
    const IrFunction *function;
    IrValue steps[LONGEST_BLEND], inputs[2 * LONGEST_BLEND + 1];
    int step_count, input_count;
    IrWord *words; // for each value of the function
} Formula;

static bool is_piecewise_polynomial(IrOp op) {
    return (op >= IR_SELECT && op <= IR_ABS) || op == IR_LESS || op == IR_LESS_EQUAL;
}

static void add_input(Formula *formula, IrValue value) {
    if (formula->function->instructions[value].op == IR_CONSTANT) return;
    for (int i = 0; i < formula->input_count; i++)
        if (formula->inputs[i] == value) return;
    int at = formula->input_count++;
    for (; at > 0 && formula->inputs[at - 1] > value; at--) formula->inputs[at] = formula->inputs[at - 1];
    formula->inputs[at] = value;
}

// Replaces the latest input by its operands, until just the two sides of a difference are left.
static bool trace(Formula *formula, IrValue value) {
    formula->step_count = formula->input_count = 0;
    add_input(formula, value);
    IrValue difference[2] = {};
    while (formula->input_count && formula->step_count < LONGEST_BLEND) {
        IrValue latest = formula->inputs[--formula->input_count];
        const IrInstruction *instruction = &formula->function->instructions[latest];
        if (!is_piecewise_polynomial(instruction->op)) return false;
        formula->steps[formula->step_count++] = latest;
        const IrValue *operands = instruction->operands;
        for (uint32_t i = 0; i < instruction->operand_count; i++) add_input(formula, operands[i]);
        if (instruction->op == IR_SUB && latest != value)
            for (int i = 0; i < 2; i++) difference[i] = operands[(operands[0] > operands[1]) != i];
        if (formula->input_count == 2 && formula->inputs[0] == difference[0] &&
            formula->inputs[1] == difference[1])
            return true;
    }
    return false;
}

// How far below the lesser of a and b the formula is.
static float dip(const Formula *formula, float a, float b) {
    IrWord *words = formula->words;
    words[formula->inputs[0]].f = a;
    words[formula->inputs[1]].f = b;
    for (int i = formula->step_count - 1; i >= 0; i--) {
        const IrInstruction *step = &formula->function->instructions[formula->steps[i]];
        IrWord operands[3] = {};
        for (uint32_t j = 0; j < step->operand_count; j++) operands[j] = words[step->operands[j]];
        words[formula->steps[i]] = ir_compute(step->op, operands[0], operands[1], operands[2]);
    }
    return fminf(a, b) - words[formula->steps[0]].f;
}

// 0 unless the formula is a smooth minimum.
static float measure_blend(const Formula *formula) {
    static const float GAPS[] = {0, 0.3F, -0.6F, 1, -1, 3, -3, 100, -100}, LEVELS[] = {-7, 20};
    float deepest = dip(formula, 0, 0), narrow = 0, wide = 64 * deepest;
    if (!(deepest > 0 && isfinite(wide))) return 0;
    for (int i = 0; i < 9; i++) {
        float gap = (narrow + wide) / 2;
        *(dip(formula, 0, gap) == 0 && dip(formula, gap, 0) == 0 ? &wide : &narrow) = gap;
    }
    float tolerance = 1e-4F * wide;
    for (size_t i = 0; i < COUNT_OF(GAPS) * COUNT_OF(LEVELS); i++) {
        float gap = GAPS[i % COUNT_OF(GAPS)], level = LEVELS[i / COUNT_OF(GAPS)] * wide;
        float depth = dip(formula, level, level + gap * wide);
        if (!(depth > -tolerance && depth < (fabsf(gap) < 1 ? deepest : 0) + tolerance)) return 0;
    }
    return wide;
}

Join *unions_find_joins(Arena *arena, const IrFunction *function) {
    Join *joins = ARENA_NEW(arena, Join, function->count);
    Formula formula = {.function = function, .words = ARENA_NEW(arena, IrWord, function->count)};
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        Extremum extremum = analysis_match_extremum(function, at);
        if (instruction->op == IR_CONSTANT) formula.words[at].u = instruction->immediate;
        if (extremum.op == IR_MIN) joins[at] = (Join){{extremum.operands[0], extremum.operands[1]}, 0};
        if ((instruction->op != IR_ADD && instruction->op != IR_SUB) || !trace(&formula, at)) continue;
        float blend = measure_blend(&formula);
        if (blend > 0) joins[at] = (Join){{formula.inputs[0], formula.inputs[1]}, blend};
    }
    return joins;
}
