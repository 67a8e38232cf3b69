// A recording is the graph of the values that one run made, with its loops laid out. Two runs at points close
// together give two graphs of much the same shape, which are walked side by side.

#include "profile/blame.h"

#include "ir/interpreter.h"

#include <string.h>

enum { MOST_NODES = 1 << 20, MOST_GAINS = 1000 };

typedef struct Node {
    IrValue at;
    IrWord value;
    uint32_t operands[3]; // nodes; 0 is none
    uint32_t rounds;      // that the loop took, for a result
    float dimension;      // 1 for a length, 2 for an area, 0 for a plain number
} Node;

typedef struct Recording {
    Arena *arena;
    const IrFunction *function;
    ARRAY(Node) nodes;
    uint32_t *latest; // for each instruction: its newest node, or for a loop, its rounds so far
    uint32_t result;
    double distance;
} Recording;

// ---- Recording ----

// Whether the op's result is of the same kind as what it adds up or chooses from.
static bool keeps_dimension(IrOp op) {
    return op == IR_ADD || op == IR_SUB || op == IR_MIN || op == IR_MAX || op == IR_NEG || op == IR_ABS ||
           op == IR_MERGE || op == IR_SELECT || op == IR_RESULT;
}

static float dimension_of(IrOp op, const float *operands) {
    if (op == IR_MERGE || op == IR_SELECT) operands++;
    // Constants have hidden units, so the sum of a length and anything is taken for a length.
    if (keeps_dimension(op))
        return operands[0] == 1 || operands[1] == 1 ? 1 : fmaxf(operands[0], operands[1]);
    switch (op) {
    case IR_PARAMETER: return 1;
    case IR_MUL: return operands[0] + operands[1];
    case IR_DIV: return operands[0] - operands[1];
    case IR_SQRT: return operands[0] / 2;
    default: return 0;
    }
}

static void add_node(Recording *recording, IrValue at, IrWord value) {
    const IrInstruction *instruction = &recording->function->instructions[at];
    Node node = {.at = at, .value = value};
    float dimensions[3] = {};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        node.operands[i] = recording->latest[instruction->operands[i]];
        dimensions[i] = recording->nodes.items[node.operands[i]].dimension;
    }
    node.dimension = dimension_of(instruction->op, dimensions);
    if (instruction->op == IR_RESULT) node.rounds = recording->latest[instruction->immediate];
    bool fits = recording->nodes.count < MOST_NODES;
    recording->latest[at] = fits ? (uint32_t)recording->nodes.count : 0;
    if (fits) ARRAY_PUSH(recording->arena, &recording->nodes, node);
}

static void observe(void *user, const IrFunction *function, IrValue at, IrWord value) {
    Recording *recording = user;
    const IrInstruction *instruction = &function->instructions[at];
    uint32_t *latest = recording->latest;
    switch (instruction->op) {
    case IR_LOOP: latest[at] = 0; break;
    case IR_CARRY: latest[at] = latest[instruction->operands[0]]; break;
    case IR_NEXT: latest[at] = latest[instruction->operands[1]]; break;
    case IR_END_LOOP:
        latest[instruction->immediate]++;
        for (IrValue carry = instruction->immediate + 1;
             value.u && function->instructions[carry].op == IR_CARRY; carry++)
            latest[carry] = latest[function->instructions[carry].immediate];
        break;
    default: add_node(recording, at, value); break;
    }
}

static double run(const Witness *witness, Vector point, Recording *recording) {
    IrWord arguments[] = {{(float)point.x}, {(float)point.y}, {(float)point.z}}, distance;
    IrEnvironment environment = {
        .uniforms = witness->uniforms, .observe = recording ? observe : nullptr, .user = recording};
    ir_interpret(witness->field, &environment, arguments, &distance);
    return distance.f;
}

static Recording record(Arena *arena, const Witness *witness, Vector point) {
    Recording recording = {arena, witness->field,
                           .latest = ARENA_NEW(arena, uint32_t, witness->field->count)};
    ARRAY_PUSH(arena, &recording.nodes, (Node){});
    recording.distance = run(witness, point, &recording);
    recording.result = recording.latest[witness->field->outputs[0]];
    return recording;
}

static const IrInstruction *instruction_of(const Recording *recording, uint32_t node) {
    return &recording->function->instructions[recording->nodes.items[node].at];
}

// The operand that a merge or a select has taken, or else -1.
static int taken_operand(const Recording *recording, uint32_t node) {
    IrOp op = instruction_of(recording, node)->op;
    const Node *nodes = recording->nodes.items;
    if (op != IR_MERGE && op != IR_SELECT) return -1;
    return nodes[nodes[node].operands[0]].value.u ? 1 : 2;
}

// ---- NaN ----

static bool is_nan(const Recording *recording, uint32_t node) {
    return instruction_of(recording, node)->type == IR_FLOAT && isnan(recording->nodes.items[node].value.f);
}

IrSiteId blame_nan(const Witness *witness, Vector point) {
    Arena arena = {};
    Recording recording = record(&arena, witness, point);
    IrSiteId site = 0;
    for (uint32_t node = recording.result, next; is_nan(&recording, node); node = next) {
        if (instruction_of(&recording, node)->site) site = instruction_of(&recording, node)->site;
        const uint32_t *operands = recording.nodes.items[node].operands;
        int taken = taken_operand(&recording, node);
        next = operands[taken >= 0 ? taken : !is_nan(&recording, operands[0])];
    }
    arena_free(&arena);
    return site;
}

// ---- Differences between two runs ----

typedef struct Pair {
    const Recording *first, *second;
    uint32_t a, b; // a node of each
} Pair;

static Pair operand_of(Pair pair, int operand) {
    return (Pair){pair.first, pair.second, pair.first->nodes.items[pair.a].operands[operand],
                  pair.second->nodes.items[pair.b].operands[operand]};
}

static IrWord first_value(Pair pair) { return pair.first->nodes.items[pair.a].value; }
static IrWord second_value(Pair pair) { return pair.second->nodes.items[pair.b].value; }

// Infinite between ints or bools that are not the same.
static double difference(IrType type, IrWord a, IrWord b) {
    if (a.u == b.u) return 0;
    return type == IR_FLOAT ? fabs((double)a.f - b.f) : INFINITY;
}

// The operand that does most to make the two values differ. Its nodes are 0 if none does anything.
static Pair find_cause(Pair pair) {
    const IrInstruction *instruction = instruction_of(pair.first, pair.a);
    int taken = taken_operand(pair.first, pair.a);
    if (taken >= 0) return operand_of(pair, taken == taken_operand(pair.second, pair.b) ? taken : 0);
    if (!ir_is_arithmetic(instruction->op) || instruction->operand_count == 1) return operand_of(pair, 0);
    Pair left = operand_of(pair, 0), right = operand_of(pair, 1);
    IrWord by_left = ir_compute(instruction->op, second_value(left), first_value(right), (IrWord){});
    IrWord by_right = ir_compute(instruction->op, first_value(left), second_value(right), (IrWord){});
    double left_effect = difference(instruction->type, first_value(pair), by_left),
           right_effect = difference(instruction->type, first_value(pair), by_right);
    if (left_effect == right_effect) return first_value(left).u != second_value(left).u ? left : right;
    return left_effect > right_effect ? left : right;
}

// ---- Jumps ----

static bool jumps(Pair pair, double gap) {
    const double steepest = 2000, rounding = 1e-5;
    if (!pair.a || pair.first->nodes.items[pair.a].at != pair.second->nodes.items[pair.b].at) return false;
    IrType type = instruction_of(pair.first, pair.a)->type;
    double size = type == IR_FLOAT ? fabsf(first_value(pair).f) : 0;
    return difference(type, first_value(pair), second_value(pair)) > steepest * gap + rounding * size;
}

IrSiteId blame_jump(const Witness *witness, Vector from, Vector to) {
    const double precision = 2e-7;
    double gap = precision * fmax(vector_length(from), vector_length(vector_subtract(to, from)));
    double low = run(witness, from, nullptr), high = run(witness, to, nullptr);
    while (vector_length(vector_subtract(to, from)) > gap) {
        Vector middle = vector_scale(vector_add(from, to), 0.5);
        double value = run(witness, middle, nullptr);
        bool is_before = fabs(value - low) > fabs(high - value);
        *(is_before ? &to : &from) = middle;
        *(is_before ? &high : &low) = value;
    }
    Arena arena = {};
    Recording first = record(&arena, witness, from), second = record(&arena, witness, to);
    IrSiteId site = 0;
    for (Pair pair = {&first, &second, first.result, second.result}; jumps(pair, gap);
         pair = find_cause(pair)) {
        const IrInstruction *instruction = instruction_of(&first, pair.a);
        if (instruction->site) site = instruction->site;
        if (first.nodes.items[pair.a].rounds == second.nodes.items[pair.b].rounds) continue;
        site = witness->field->instructions[instruction->immediate].site; // one run left the loop sooner
        break;
    }
    arena_free(&arena);
    return site;
}

// ---- Slopes ----

enum { HERE, AHEAD, ASIDE, ABOVE, RUNS };

static bool have_one_shape(const Recording *runs) {
    for (int run = AHEAD; run < RUNS; run++) {
        if (runs[run].nodes.count != runs[HERE].nodes.count) return false;
        for (size_t i = 0; i < runs[run].nodes.count; i++)
            if (runs[run].nodes.items[i].at != runs[HERE].nodes.items[i].at) return false;
    }
    return true;
}

static double change_of(const Recording *runs, uint32_t node) {
    double square = 0;
    for (int run = AHEAD; run < RUNS; run++)
        square += pow((double)runs[run].nodes.items[node].value.f - runs[HERE].nodes.items[node].value.f, 2);
    return sqrt(square);
}

// Of the lengths whose squares are summed in an area, the one that changes most.
static double steepest_side(const Recording *runs, uint32_t node, int depth) {
    const Node *own = &runs[HERE].nodes.items[node];
    if (own->dimension == 1) return change_of(runs, node);
    if (own->dimension != 2 || !depth) return 0;
    return fmax(steepest_side(runs, own->operands[0], depth - 1),
                steepest_side(runs, own->operands[1], depth - 1));
}

// A length is no steeper than its steepest side, so that side is followed, even where it is the shorter.
static Pair find_steep_cause(const Recording *runs, Pair pair) {
    const double clearly = 1.05;
    const int depth = 4;
    if (instruction_of(pair.first, pair.a)->op != IR_ADD || pair.first->nodes.items[pair.a].dimension != 2)
        return find_cause(pair);
    Pair left = operand_of(pair, 0), right = operand_of(pair, 1);
    double by_left = steepest_side(runs, left.a, depth), by_right = steepest_side(runs, right.a, depth);
    return by_left > clearly * by_right ? left : by_right > clearly * by_left ? right : find_cause(pair);
}

// What a line does to the slope of a length on the way to the result, as a logarithm.
typedef struct Gain {
    IrSiteId site;
    double amount;
} Gain;

typedef ARRAY(Gain) Gains;

static void add_gain(Arena *arena, Gains *gains, IrSiteId site, double amount) {
    size_t index = 0;
    while (index < gains->count && gains->items[index].site != site) index++;
    if (index == gains->count) ARRAY_PUSH(arena, gains, (Gain){site, 0});
    gains->items[index].amount += amount;
}

// Only lengths have slopes that can be compared, and only what a line hands on counts.
static Gains find_gains(Arena *arena, const Recording *runs, double step) {
    Gains gains = {};
    Pair pair = {&runs[HERE], &runs[AHEAD], runs[HERE].result, runs[AHEAD].result};
    IrSiteId site = instruction_of(&runs[HERE], pair.a)->site;
    double slope = change_of(runs, pair.a) / step;
    for (bool is_length = true; pair.a && pair.a == pair.b && gains.count < MOST_GAINS;
         pair = find_steep_cause(runs, pair)) {
        const IrInstruction *instruction = instruction_of(&runs[HERE], pair.a);
        IrSiteId own = instruction->site;
        double own_slope = change_of(runs, pair.a) / step;
        bool counts = is_length || runs[HERE].nodes.items[pair.a].dimension == 1;
        is_length = counts && keeps_dimension(instruction->op);
        if (!own || own == site || !counts || !isnormal(own_slope)) continue;
        add_gain(arena, &gains, site, log(slope / own_slope));
        site = own;
        slope = own_slope;
    }
    add_gain(arena, &gains, site, log(slope));
    return gains;
}

// A scale that is divided out again is innocent, so each loss is set against the gain nearest to it in size.
static void settle_loss(Gains *gains, Gain *loss) {
    while (loss->amount < 0) {
        Gain *match = nullptr;
        for (Gain *gain = gains->items; gain < gains->items + gains->count; gain++)
            if (gain->amount > 0 &&
                (!match || fabs(gain->amount + loss->amount) < fabs(match->amount + loss->amount)))
                match = gain;
        if (!match) return;
        double settled = fmin(match->amount, -loss->amount);
        match->amount -= settled;
        loss->amount += settled;
    }
}

IrSiteId blame_slope(const Witness *witness, Vector point, Vector step) {
    double length = vector_length(step);
    Vector other = fabs(step.x) < 0.7 * length ? (Vector){1, 0, 0} : (Vector){0, 1, 0};
    Vector aside = vector_scale(vector_unit(vector_cross(step, other)), length);
    Vector offsets[RUNS] = {{0}, step, aside, vector_scale(vector_cross(step, aside), 1 / length)};
    Arena arena = {};
    Recording runs[RUNS];
    for (int run = 0; run < RUNS; run++) runs[run] = record(&arena, witness, vector_add(point, offsets[run]));
    Gains gains = have_one_shape(runs) ? find_gains(&arena, runs, length) : (Gains){};
    for (size_t i = 0; i < gains.count; i++) settle_loss(&gains, &gains.items[i]);
    Gain worst = {};
    for (size_t i = 0; i < gains.count; i++)
        if (gains.items[i].amount > worst.amount) worst = gains.items[i];
    arena_free(&arena);
    return worst.site;
}
