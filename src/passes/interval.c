// Each float becomes a range, together with a plane and the range of what is left when that plane is taken
// away: reduced affine arithmetic (Messine 2002). The plane keeps a rotation from widening a box, and its
// error falls with the square of the box's size. The range keeps large boxes tight.

#include "passes/interval.h"

#include "ir/builder.h"
#include "passes/analysis.h"

#include <float.h>
#include <math.h>

static const float LARGEST_UNIFORM = 1e12F, LARGEST_VALUE = 1e30F;

typedef struct Range {
    IrValue low, high;
} Range;

// A value that is the same all over the box has one IR value for both ends. For a bool, `low` is whether it
// must be true and `high` whether it may be. An int is either the same all over, or wild.
typedef struct Form {
    Range range, rest;
    IrValue slopes[3];
    IrValue wild; // a bool: the rest means nothing
} Form;

#define OP1(op, a) ir_unary(builder, IR_##op, a)
#define OP2(op, a, b) ir_binary(builder, IR_##op, a, b)
#define REAL(value) ir_float(builder, value)

// ---- Ranges ----

static bool is_exact(Range a) { return a.low == a.high; }

static IrValue middle(IrBuilder *builder, Range a) { return OP2(MUL, OP2(ADD, a.low, a.high), REAL(0.5F)); }
static IrValue radius(IrBuilder *builder, Range a) { return OP2(MUL, OP2(SUB, a.high, a.low), REAL(0.5F)); }

static Range around(IrBuilder *builder, IrValue centre, IrValue reach) {
    return (Range){OP2(SUB, centre, reach), OP2(ADD, centre, reach)};
}

static Range ends(IrBuilder *builder, IrOp op, Range a, Range b) {
    return (Range){ir_binary(builder, op, a.low, b.low), ir_binary(builder, op, a.high, b.high)};
}

static Range hull(IrBuilder *builder, Range a, Range b) {
    return (Range){OP2(MIN, a.low, b.low), OP2(MAX, a.high, b.high)};
}

static Range intersect(IrBuilder *builder, Range a, Range b) {
    return (Range){OP2(MAX, a.low, b.low), OP2(MIN, a.high, b.high)};
}

// For an op that is monotonic in each operand.
static Range corners(IrBuilder *builder, IrOp op, Range a, Range b) {
    Range lows = ends(builder, op, a, (Range){b.low, b.low}),
          highs = ends(builder, op, a, (Range){b.high, b.high});
    Range both = hull(builder, lows, (Range){lows.high, lows.low});
    return is_exact(b) ? both : hull(builder, both, hull(builder, highs, (Range){highs.high, highs.low}));
}

static Range scale_range(IrBuilder *builder, Range a, IrValue factor) {
    return corners(builder, IR_MUL, a, (Range){factor, factor});
}

static Range magnitude(IrBuilder *builder, Range a) {
    return (Range){OP2(MAX, OP2(MAX, a.low, OP1(NEG, a.high)), REAL(0)), OP2(MAX, OP1(NEG, a.low), a.high)};
}

static IrValue holds_zero(IrBuilder *builder, Range a) {
    return OP2(AND, OP2(LESS_EQUAL, a.low, REAL(0)), OP2(LESS_EQUAL, REAL(0), a.high));
}

// ---- Forms ----

static Form level(IrBuilder *builder, Range range) {
    return (Form){range, range, {REAL(0), REAL(0), REAL(0)}, ir_bool(builder, false)};
}

static Form exact(IrBuilder *builder, IrValue value) { return level(builder, (Range){value, value}); }

static Form doubt(IrBuilder *builder, Form a, IrValue wild) {
    a.wild = OP2(OR, a.wild, wild);
    return a;
}

static Form unknown(IrBuilder *builder, IrType type) {
    if (type == IR_BOOL) return level(builder, (Range){ir_bool(builder, false), ir_bool(builder, true)});
    return doubt(builder, exact(builder, ir_constant(builder, type, (IrWord){})), ir_bool(builder, true));
}

static Form doubt_overflow(IrBuilder *builder, Form a) {
    IrValue size = OP2(ADD, OP1(ABS, a.range.low), OP1(ABS, a.range.high));
    return doubt(builder, a, OP1(NOT, OP2(LESS, size, REAL(LARGEST_VALUE))));
}

// Narrows the form's range to what its plane allows.
static Form tighten(IrBuilder *builder, Form a) {
    IrValue rise = REAL(0);
    for (int axis = 0; axis < 3; axis++) rise = OP2(ADD, rise, OP1(ABS, a.slopes[axis]));
    a.range = intersect(builder, a.range, (Range){OP2(SUB, a.rest.low, rise), OP2(ADD, a.rest.high, rise)});
    return a;
}

static Form scale(IrBuilder *builder, Form a, IrValue factor) {
    a.range = scale_range(builder, a.range, factor);
    a.rest = scale_range(builder, a.rest, factor);
    for (int axis = 0; axis < 3; axis++) a.slopes[axis] = OP2(MUL, a.slopes[axis], factor);
    return a;
}

static Form negate(IrBuilder *builder, Form a) {
    a.range = (Range){OP1(NEG, a.range.high), OP1(NEG, a.range.low)};
    a.rest = (Range){OP1(NEG, a.rest.high), OP1(NEG, a.rest.low)};
    for (int axis = 0; axis < 3; axis++) a.slopes[axis] = OP1(NEG, a.slopes[axis]);
    return a;
}

static Form add(IrBuilder *builder, Form a, Form b) {
    bool shifts = is_exact(a.range) || is_exact(b.range);
    a.range = ends(builder, IR_ADD, a.range, b.range);
    a.rest = ends(builder, IR_ADD, a.rest, b.rest);
    for (int axis = 0; axis < 3; axis++) a.slopes[axis] = OP2(ADD, a.slopes[axis], b.slopes[axis]);
    return shifts ? a : tighten(builder, a);
}

// A function of `a` that lies in `range`, and that is slope * a plus something in `residue`.
static Form linearise(IrBuilder *builder, Form a, IrValue slope, Range residue, Range range) {
    a = scale(builder, a, slope);
    a.rest = ends(builder, IR_ADD, a.rest, residue);
    a.range = range;
    return a;
}

// ---- Ops on floats ----

static Form square(IrBuilder *builder, Form a) {
    Range size = magnitude(builder, a.range);
    IrValue centre = middle(builder, a.range);
    Range residue = {OP1(NEG, OP2(MUL, centre, centre)), OP1(NEG, OP2(MUL, a.range.low, a.range.high))};
    return linearise(builder, a, OP2(ADD, a.range.low, a.range.high), residue,
                     ends(builder, IR_MUL, size, size));
}

// ab = a middle(b) + b middle(a) - middle(a) middle(b), give or take the product of their radii.
static Form multiply(IrBuilder *builder, Form a, Form b) {
    if (is_exact(b.range)) return scale(builder, a, b.range.low);
    if (is_exact(a.range)) return scale(builder, b, a.range.low);
    IrValue middle_a = middle(builder, a.range), middle_b = middle(builder, b.range);
    Form product = add(builder, scale(builder, a, middle_b), scale(builder, b, middle_a));
    Range residue = around(builder, OP1(NEG, OP2(MUL, middle_a, middle_b)),
                           OP2(MUL, radius(builder, a.range), radius(builder, b.range)));
    return linearise(builder, product, REAL(1), residue, corners(builder, IR_MUL, a.range, b.range));
}

static Form divide(IrBuilder *builder, Form a, Form b) {
    Range inverse = {OP2(DIV, REAL(1), b.range.high), OP2(DIV, REAL(1), b.range.low)};
    return doubt(builder, multiply(builder, a, level(builder, inverse)), holds_zero(builder, b.range));
}

// max(a, 0), under its chord.
static Form ramp(IrBuilder *builder, Form a) {
    IrValue above = OP2(MAX, a.range.high, REAL(0)), below = OP2(MAX, OP1(NEG, a.range.low), REAL(0));
    IrValue slope = OP2(DIV, above, OP2(MAX, OP2(ADD, above, below), REAL(FLT_MIN)));
    return linearise(builder, a, slope, (Range){REAL(0), OP2(MUL, slope, below)},
                     (Range){OP2(MAX, a.range.low, REAL(0)), above});
}

static Form absolute(IrBuilder *builder, Form a) {
    Range size = magnitude(builder, a.range);
    IrValue above = OP2(MAX, a.range.high, REAL(0)), below = OP2(MAX, OP1(NEG, a.range.low), REAL(0));
    IrValue slope = OP2(DIV, OP2(SUB, above, below), OP2(MAX, OP2(ADD, above, below), REAL(FLT_MIN)));
    return linearise(builder, a, slope, (Range){REAL(0), OP2(MUL, below, OP2(ADD, slope, REAL(1)))}, size);
}

static Form choose(IrBuilder *builder, IrValue condition, Form a, Form b) {
    Form form = {{ir_select(builder, condition, a.range.low, b.range.low),
                  ir_select(builder, condition, a.range.high, b.range.high)},
                 {ir_select(builder, condition, a.rest.low, b.rest.low),
                  ir_select(builder, condition, a.rest.high, b.rest.high)},
                 .wild = ir_select(builder, condition, a.wild, b.wild)};
    for (int axis = 0; axis < 3; axis++)
        form.slopes[axis] = ir_select(builder, condition, a.slopes[axis], b.slopes[axis]);
    return form;
}

// A mean of the two, weighted by how far each can lead. Unlike b + ramp(a - b), it is exact if one always
// leads.
static Form maximum(IrBuilder *builder, Form a, Form b) {
    Range lead = add(builder, a, negate(builder, b)).range;
    IrValue above = OP2(MAX, lead.high, REAL(0)), below = OP2(MAX, OP1(NEG, lead.low), REAL(0));
    IrValue weight = OP2(DIV, above, OP2(MAX, OP2(ADD, above, below), REAL(FLT_MIN)));
    Form mean = add(builder, scale(builder, a, weight), scale(builder, b, OP2(SUB, REAL(1), weight)));
    return linearise(builder, mean, REAL(1), (Range){REAL(0), OP2(MUL, weight, below)},
                     ends(builder, IR_MAX, a.range, b.range));
}

static Form minimum(IrBuilder *builder, Form a, Form b) {
    return negate(builder, maximum(builder, negate(builder, a), negate(builder, b)));
}

// Between its chord and the parallel tangent.
static Form square_root(IrBuilder *builder, Form a) {
    Range root = {OP1(SQRT, OP2(MAX, a.range.low, REAL(0))), OP1(SQRT, OP2(MAX, a.range.high, REAL(0)))};
    IrValue sum = OP2(MAX, OP2(ADD, root.low, root.high), REAL(1e-15F)), slope = OP2(DIV, REAL(1), sum);
    Range residue = {OP2(MUL, OP2(MUL, root.low, root.high), slope), OP2(MUL, sum, REAL(0.25F))};
    return doubt(builder, linearise(builder, a, slope, residue, root), OP2(LESS, a.range.low, REAL(0)));
}

// By Taylor's theorem, given the value and slope at the middle.
static Form wave(IrBuilder *builder, Form a, IrValue value, IrValue slope) {
    IrValue reach = radius(builder, a.range), bend = OP2(MUL, OP2(MUL, reach, reach), REAL(0.5F));
    Range range = intersect(builder, (Range){REAL(-1), REAL(1)},
                            around(builder, value, OP2(ADD, OP2(MUL, OP1(ABS, slope), reach), bend)));
    Range residue = around(builder, OP2(SUB, value, OP2(MUL, slope, middle(builder, a.range))), bend);
    return choose(builder, OP2(LESS, reach, REAL(1)), linearise(builder, a, slope, residue, range),
                  level(builder, range));
}

static Range apply_to_ends(IrBuilder *builder, IrOp op, Range a) {
    return (Range){ir_unary(builder, op, a.low), ir_unary(builder, op, a.high)};
}

// Across a step it follows its operand, so that x - floor(x) stays between 0 and 1.
static Form staircase(IrBuilder *builder, IrOp op, Form a) {
    Range range = apply_to_ends(builder, op, a.range);
    Range residue =
        op == IR_ROUND ? (Range){REAL(-0.5F), REAL(0.5F)} : (Range){REAL(-1), REAL(op == IR_FLOOR ? 0 : 1)};
    return choose(builder, OP2(LESS, range.low, range.high), linearise(builder, a, REAL(1), residue, range),
                  level(builder, range));
}

static Form arc(IrBuilder *builder, IrOp op, Range a) {
    Range range = apply_to_ends(builder, op, op == IR_ASIN ? a : (Range){a.high, a.low});
    return doubt(builder, level(builder, range), OP2(LESS, REAL(1), magnitude(builder, a).high));
}

static Form arctangent(IrBuilder *builder, Range y, Range x) {
    IrValue wraps = OP2(AND, holds_zero(builder, y), OP2(LESS_EQUAL, x.low, REAL(0)));
    return choose(builder, wraps, level(builder, (Range){REAL(-(float)M_PI), REAL((float)M_PI)}),
                  level(builder, corners(builder, IR_ATAN, y, x)));
}

static Form enclose_float(IrBuilder *builder, IrOp op, Form a, Form b, bool same_operands) {
    IrValue centre = middle(builder, a.range), negative = OP2(LESS, a.range.low, REAL(0));
    switch (op) {
    case IR_ADD: return add(builder, a, b);
    case IR_SUB: return add(builder, a, negate(builder, b));
    case IR_MUL: return doubt_overflow(builder, same_operands ? square(builder, a) : multiply(builder, a, b));
    case IR_DIV: return doubt_overflow(builder, divide(builder, a, b));
    case IR_MIN: return minimum(builder, a, b);
    case IR_MAX:
        return is_exact(b.range) && b.range.low == REAL(0) ? ramp(builder, a) : maximum(builder, a, b);
    case IR_NEG: return negate(builder, a);
    case IR_ABS: return absolute(builder, a);
    case IR_FLOOR:
    case IR_TRUNC:
    case IR_ROUND: return staircase(builder, op, a);
    case IR_SQRT: return square_root(builder, a);
    case IR_SIN: return wave(builder, a, OP1(SIN, centre), OP1(COS, centre));
    case IR_COS: return wave(builder, a, OP1(COS, centre), OP1(NEG, OP1(SIN, centre)));
    case IR_ASIN:
    case IR_ACOS: return arc(builder, op, a.range);
    case IR_ATAN: return arctangent(builder, a.range, b.range);
    case IR_EXP2:
    case IR_LOG2: return doubt_overflow(builder, level(builder, apply_to_ends(builder, op, a.range)));
    case IR_POW:
        return doubt(builder, doubt_overflow(builder, level(builder, corners(builder, op, a.range, b.range))),
                     negative);
    default: return unknown(builder, IR_FLOAT);
    }
}

// ---- Conditions ----

static Form enclose_bool(IrBuilder *builder, IrOp op, Form a, Form b) {
    Range x = a.range, y = b.range;
    switch (op) {
    case IR_LESS:
    case IR_LESS_EQUAL: return level(builder, ends(builder, op, (Range){x.high, x.low}, y));
    case IR_EQUAL:
        return level(builder, (Range){ir_bool(builder, false),
                                      holds_zero(builder, add(builder, a, negate(builder, b)).range)});
    case IR_AND:
    case IR_OR: return level(builder, ends(builder, op, x, y));
    case IR_NOT: return level(builder, apply_to_ends(builder, op, (Range){x.high, x.low}));
    default: return unknown(builder, IR_BOOL);
    }
}

// A bool is never wild: it is just undecided.
static Form settle(IrBuilder *builder, Form a) {
    return level(builder, (Range){OP2(AND, a.range.low, OP1(NOT, a.wild)), OP2(OR, a.range.high, a.wild)});
}

static Form enclose_select(IrBuilder *builder, Range condition, Form a, Form b) {
    IrType type = ir_type(builder, a.range.low);
    if (is_exact(condition)) return choose(builder, condition.low, a, b);
    Form either = unknown(builder, type);
    if (type == IR_FLOAT)
        either = doubt(builder, level(builder, hull(builder, a.range, b.range)), OP2(OR, a.wild, b.wild));
    return choose(builder, condition.low, a, choose(builder, condition.high, either, b));
}

// ---- Functions ----

typedef struct Encloser {
    IrBuilder builder;
    const IrFunction *source;
    const IrWord *uniforms;
    Form *forms;
} Encloser;

static Form enclose_arithmetic(Encloser *encloser, IrValue at) {
    IrBuilder *builder = &encloser->builder;
    const IrInstruction *instruction = &encloser->source->instructions[at];
    Extremum extremum = analysis_match_extremum(encloser->source, at);
    IrOp op = extremum.op ? extremum.op : instruction->op;
    const IrValue *operands = extremum.op ? extremum.operands : instruction->operands;
    if (!extremum.op && (op == IR_SELECT || op == IR_MERGE))
        return enclose_select(builder, encloser->forms[operands[0]].range, encloser->forms[operands[1]],
                              encloser->forms[operands[2]]);
    bool binary = instruction->operand_count > 1;
    Form a = encloser->forms[operands[0]], b = encloser->forms[operands[binary]], form;
    if (is_exact(a.range) && is_exact(b.range)) {
        form = exact(builder, ir_binary(builder, op, a.range.low, binary ? b.range.low : 0));
        if (instruction->type == IR_FLOAT) form = doubt_overflow(builder, form);
    } else if (instruction->type == IR_FLOAT) {
        form = enclose_float(builder, op, a, b, operands[0] == operands[binary]);
    } else {
        form = instruction->type == IR_BOOL ? enclose_bool(builder, op, a, b) : unknown(builder, IR_INT);
    }
    form = doubt(builder, form, OP2(OR, a.wild, b.wild));
    return instruction->type == IR_BOOL ? settle(builder, form) : form;
}

static Form enclose_word(IrBuilder *builder, IrType type, IrWord word) {
    return type == IR_FLOAT && isnan(word.f) ? unknown(builder, type)
                                             : exact(builder, ir_constant(builder, type, word));
}

static Form enclose_instruction(Encloser *encloser, IrValue at, const Form *arguments) {
    IrBuilder *builder = &encloser->builder;
    const IrInstruction *instruction = &encloser->source->instructions[at];
    IrType type = instruction->type;
    switch (instruction->op) {
    case IR_CONSTANT: return enclose_word(builder, type, (IrWord){.u = instruction->immediate});
    case IR_UNDEFINED: return enclose_word(builder, type, (IrWord){});
    case IR_PARAMETER: return arguments[instruction->immediate];
    case IR_UNIFORM:
        if (encloser->uniforms)
            return enclose_word(builder, type, encloser->uniforms[instruction->immediate]);
        if (type != IR_FLOAT) return unknown(builder, type);
        return level(builder, around(builder, REAL(0), REAL(LARGEST_UNIFORM)));
    case IR_MERGE: return enclose_arithmetic(encloser, at);
    default:
        return ir_is_arithmetic(instruction->op) ? enclose_arithmetic(encloser, at) : unknown(builder, type);
    }
}

static Form *declare_arguments(IrBuilder *builder, const IrFunction *source) {
    Form *arguments = ARENA_NEW(&builder->scratch, Form, source->parameter_count);
    for (int axis = 0; axis < 3; axis++) arguments[axis] = exact(builder, ir_parameter(builder, IR_FLOAT));
    for (int axis = 0; axis < 3; axis++) {
        Form *form = &arguments[axis];
        form->slopes[axis] = ir_parameter(builder, IR_FLOAT);
        form->range = around(builder, form->rest.low, form->slopes[axis]);
    }
    for (uint32_t i = 3; i < source->parameter_count; i++)
        arguments[i] = exact(builder, ir_parameter(builder, source->parameters[i]));
    return arguments;
}

const IrFunction *pass_enclose(const IrFunction *function, const IrWord *uniforms) {
    Encloser encloser = {ir_begin(function->module), function, uniforms, nullptr};
    IrBuilder *builder = &encloser.builder;
    encloser.forms = ARENA_NEW(&builder->scratch, Form, function->count);
    const Form *arguments = declare_arguments(builder, function);
    for (IrValue at = 1; at <= function->outputs[0]; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        if (instruction->op == IR_LOOP) at = instruction->immediate;
        if (instruction->type != IR_VOID) encloser.forms[at] = enclose_instruction(&encloser, at, arguments);
    }
    Form form = doubt_overflow(builder, encloser.forms[function->outputs[0]]);
    form = choose(builder, form.wild, level(builder, (Range){REAL(-INFINITY), REAL(INFINITY)}), form);
    IrValue outputs[] = {form.range.low, form.range.high, form.rest.low, form.rest.high,
                         form.slopes[0], form.slopes[1],  form.slopes[2]};
    return ir_finish(builder, "interval", outputs, COUNT_OF(outputs));
}
