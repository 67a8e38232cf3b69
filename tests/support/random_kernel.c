// Grows a program a statement at a time, from the values that are in scope.

#include "support/random_kernel.h"

#include "support/rig.h"

enum { OUTPUTS = 4, STATEMENTS = 40, NESTED_STATEMENTS = 6, DEEPEST = 3, CARRIES = 3, LARGEST_FLOAT = 1000 };

typedef struct Generator {
    IrBuilder builder;
    uint32_t *random;
    ARRAY(IrValue) values; // in scope
    uint32_t table;
    int callee; // or -1
} Generator;

uint32_t random_next(uint32_t *state) {
    uint32_t word = *state += 0x9E3779B9U;
    word = (word ^ word >> 16) * 0x85EBCA6BU;
    word = (word ^ word >> 13) * 0xC2B2AE35U;
    return word ^ word >> 16;
}

static uint32_t below(Generator *generator, size_t count) {
    return random_next(generator->random) % (uint32_t)count;
}

static IrType any_type(Generator *generator) { return (IrType)(IR_FLOAT + below(generator, 3)); }

static void offer(Generator *generator, IrValue value) {
    ARRAY_PUSH(&generator->builder.scratch, &generator->values, value);
}

// Favours recent values, so that chains grow long.
static IrValue pick(Generator *generator, IrType type) {
    for (;;) {
        size_t count = generator->values.count;
        IrValue value = generator->values.items[count - 1 - below(generator, 1 + below(generator, count))];
        if (ir_type(&generator->builder, value) == type) return value;
    }
}

static IrValue low_bits(IrBuilder *builder, IrValue value, int32_t mask) {
    return ir_binary(builder, IR_IAND, value, ir_int(builder, mask));
}

static IrValue keep_small(IrBuilder *builder, IrValue value) {
    if (ir_type(builder, value) != IR_FLOAT) return value;
    value = ir_binary(builder, IR_MIN, value, ir_float(builder, LARGEST_FLOAT));
    return ir_binary(builder, IR_MAX, value, ir_float(builder, -LARGEST_FLOAT));
}

static IrValue arithmetic(Generator *generator) {
    static const IrOp ops[] = {IR_SELECT, IR_ADD,  IR_SUB,  IR_MUL,        IR_MIN,          IR_MAX,
                               IR_NEG,    IR_ABS,  IR_LESS, IR_LESS_EQUAL, IR_EQUAL,        IR_IADD,
                               IR_ISUB,   IR_IMUL, IR_IDIV, IR_UDIV,       IR_IAND,         IR_IOR,
                               IR_IXOR,   IR_SHL,  IR_ISHR, IR_USHR,       IR_ILESS,        IR_ULESS,
                               IR_IEQUAL, IR_AND,  IR_OR,   IR_NOT,        IR_FLOAT_TO_INT, IR_INT_TO_FLOAT};
    IrBuilder *builder = &generator->builder;
    IrOp op = ops[below(generator, COUNT_OF(ops))];
    IrType any = any_type(generator);
    IrValue operands[3] = {};
    const char *letters = ir_ops[op].signature + 2;
    for (int i = 0; letters[i]; i++)
        operands[i] = pick(generator, letters[i] == 't' ? any : ir_signature_type(letters[i]));
    return keep_small(builder, ir_apply(builder, op, operands[0], operands[1], operands[2]));
}

static void add_statements(Generator *generator, int count, int depth);

static void add_branch(Generator *generator, int depth) {
    IrBuilder *builder = &generator->builder;
    size_t scope = generator->values.count;
    IrValue condition = pick(generator, IR_BOOL), sides[2][CARRIES];
    if (ir_is_constant(builder, condition, nullptr)) return;
    IrValue branch = ir_if(builder, condition);
    for (int side = 0; side < 2; side++) {
        add_statements(generator, (int)below(generator, NESTED_STATEMENTS), depth + 1);
        for (int i = 0; i < CARRIES; i++) sides[side][i] = pick(generator, (IrType)(IR_FLOAT + i));
        generator->values.count = scope;
        (side ? ir_end_if : ir_else)(builder, branch);
    }
    for (int i = 0; i < CARRIES; i++) offer(generator, ir_merge(builder, branch, sides[0][i], sides[1][i]));
}

static void add_loop(Generator *generator, int depth) {
    IrBuilder *builder = &generator->builder;
    size_t scope = generator->values.count;
    IrValue trips = low_bits(builder, pick(generator, IR_INT), 3), carries[CARRIES], nexts[CARRIES];
    for (int i = 0; i < CARRIES; i++) carries[i] = pick(generator, any_type(generator));
    IrValue zero = ir_int(builder, 0), loop = ir_loop(builder), round = ir_carry(builder, zero);
    for (int i = 0; i < CARRIES; i++) offer(generator, carries[i] = ir_carry(builder, carries[i]));
    offer(generator, round);
    add_statements(generator, NESTED_STATEMENTS, depth + 1);
    for (int i = 0; i < CARRIES; i++) nexts[i] = pick(generator, ir_type(builder, carries[i]));
    IrValue again = ir_binary(builder, IR_ILESS, round, trips);
    if (below(generator, 2)) again = ir_binary(builder, IR_AND, again, pick(generator, IR_BOOL));
    ir_next(builder, round, ir_binary(builder, IR_IADD, round, ir_int(builder, 1)));
    for (int i = 0; i < CARRIES; i++) ir_next(builder, carries[i], nexts[i]);
    ir_end_loop(builder, loop, again);
    generator->values.count = scope;
    for (int i = 0; i < CARRIES; i++) offer(generator, ir_result(builder, loop, i ? nexts[i] : carries[i]));
}

static void add_call(Generator *generator) {
    IrValue arguments[2], outputs[OUTPUTS];
    for (int i = 0; i < 2; i++) arguments[i] = pick(generator, IR_INT);
    ir_call(&generator->builder, (uint32_t)generator->callee, arguments, outputs);
    for (int i = 0; i < OUTPUTS; i++) offer(generator, outputs[i]);
}

static IrValue load(Generator *generator) {
    IrBuilder *builder = &generator->builder;
    IrValue x = pick(generator, IR_INT), y = low_bits(builder, pick(generator, IR_INT), 7);
    return keep_small(builder, ir_load(builder, ir_load_source(0, below(generator, 2)), x, y));
}

static void add_statements(Generator *generator, int count, int depth) {
    for (int i = 0; i < count; i++) {
        uint32_t choice = below(generator, 24);
        if (choice < 2 && depth < DEEPEST)
            add_branch(generator, depth);
        else if (choice < 4 && depth < DEEPEST)
            add_loop(generator, depth);
        else if (choice == 4 && generator->callee >= 0)
            add_call(generator);
        else if (choice == 5)
            offer(generator,
                  ir_table(&generator->builder, IR_INT, generator->table, pick(generator, IR_INT)));
        else
            offer(generator, choice == 6 ? load(generator) : arithmetic(generator));
    }
}

// Gives every type a value that is uniform and one that varies.
static void offer_leaves(Generator *generator, IrValue x, IrValue y) {
    IrBuilder *builder = &generator->builder;
    IrValue ints[2 + RANDOM_KERNEL_UNIFORMS] = {[RANDOM_KERNEL_UNIFORMS] = x, y};
    for (uint32_t i = 0; i < RANDOM_KERNEL_UNIFORMS; i++) ints[i] = ir_uniform(builder, IR_INT, i);
    for (size_t i = 0; i < COUNT_OF(ints); i++) {
        offer(generator, ints[i]);
        offer(generator, keep_small(builder, ir_unary(builder, IR_INT_TO_FLOAT, ints[i])));
        offer(generator,
              ir_binary(builder, IR_ILESS, ints[i], ir_int(builder, (int32_t)below(generator, 9))));
    }
}

// Stirs in every value in scope, so that none is dead.
static IrValue digest(Generator *generator) {
    IrBuilder *builder = &generator->builder;
    IrValue sum = ir_int(builder, 0);
    for (size_t i = 0; i < generator->values.count; i++) {
        IrValue value = generator->values.items[i];
        if (ir_type(builder, value) == IR_FLOAT) value = ir_unary(builder, IR_FLOAT_TO_INT, value);
        if (ir_type(builder, value) == IR_BOOL)
            value = ir_select(builder, value, ir_int(builder, 1), ir_int(builder, 2));
        sum = ir_binary(builder, IR_IADD, ir_binary(builder, IR_IMUL, sum, ir_int(builder, 31)), value);
    }
    return sum;
}

static const IrFunction *random_function(IrModule *module, uint32_t *random, int callee, int statements) {
    IrWord words[5];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i].i = (int32_t)(random_next(random) % 20) - 5;
    IrValue x, y;
    Generator generator = {.builder = rig_begin_kernel(module, &x, &y),
                           .random = random,
                           .table = ir_module_add_table(module, words, COUNT_OF(words)),
                           .callee = callee};
    generator.builder.site = rig_new_site(module);
    offer_leaves(&generator, x, y);
    add_statements(&generator, statements, 0);
    IrValue outputs[OUTPUTS] = {digest(&generator)};
    for (int i = 1; i < OUTPUTS; i++) outputs[i] = pick(&generator, i % 2 ? IR_FLOAT : IR_INT);
    return ir_finish(&generator.builder, "random", outputs, OUTPUTS);
}

const IrFunction *random_kernel(IrModule *module, uint32_t seed) {
    uint32_t random = seed * 1000003U;
    uint32_t callee = ir_module_add_callee(module, random_function(module, &random, -1, STATEMENTS / 4));
    return random_function(module, &random, (int)callee, STATEMENTS);
}
