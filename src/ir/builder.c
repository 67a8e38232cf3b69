// Appends instructions, keeping track of which earlier ones are still in scope and can be reused.

#include "ir/builder.h"

#include "ir/simplify.h"

#include <assert.h>
#include <string.h>

static IrValue append(IrBuilder *builder, IrInstruction instruction) {
    Arena *scratch = &builder->scratch;
    instruction.site = ir_is_leaf(instruction.op) ? 0 : builder->site;
    instruction.operands =
        arena_copy(scratch, instruction.operands, instruction.operand_count * sizeof(IrValue));
    ARRAY_PUSH(scratch, &builder->instructions, instruction);
    ARRAY_PUSH(scratch, &builder->regions, ir_is_leaf(instruction.op) ? 0 : builder->region);
    ARRAY_PUSH(scratch, &builder->open, false);
    return (IrValue)builder->instructions.count - 1;
}

static IrInstruction instruction_of(IrOp op, IrType type, uint32_t immediate, const IrValue *operands) {
    uint32_t count = (uint32_t)strlen(ir_ops[op].signature) - 2;
    return (IrInstruction){
        .op = op, .type = type, .immediate = immediate, .operand_count = count, .operands = operands};
}

static bool in_scope(const IrBuilder *builder, IrValue value) {
    return builder->open.items[builder->regions.items[value]];
}

static bool same(const IrInstruction *a, const IrInstruction *b) {
    if (a->op != b->op || a->type != b->type || a->immediate != b->immediate) return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[i]) return false;
    return true;
}

// Where the instruction is in the hash table, or the empty place where it belongs.
static IrValue *find_known(const IrBuilder *builder, const IrInstruction *instruction) {
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    uint64_t hash = ((uint64_t)instruction->op << 32 | instruction->immediate) * golden;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        hash = (hash ^ hash >> 29 ^ instruction->operands[i]) * golden;
    for (size_t at = hash >> 32;; at++) {
        IrValue *place = &builder->known[at & (builder->known_capacity - 1)];
        if (!*place || same(ir_at(builder, *place), instruction)) return place;
    }
}

static void grow_known(IrBuilder *builder) {
    const IrValue *old = builder->known;
    size_t old_capacity = builder->known_capacity;
    builder->known_capacity = old_capacity ? 4 * old_capacity : 256;
    builder->known = ARENA_NEW(&builder->scratch, IrValue, builder->known_capacity);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i]) *find_known(builder, ir_at(builder, old[i])) = old[i];
}

static IrValue reuse_or_append(IrBuilder *builder, IrInstruction instruction) {
    if (2 * builder->known_count >= builder->known_capacity) grow_known(builder);
    IrValue *place = find_known(builder, &instruction);
    if (*place && in_scope(builder, *place)) return *place;
    builder->known_count += !*place;
    return *place = append(builder, instruction);
}

static IrValue make(IrBuilder *builder, IrOp op, IrType type, uint32_t immediate, const IrValue *operands) {
    return reuse_or_append(builder, instruction_of(op, type, immediate, operands));
}

IrBuilder ir_begin(IrModule *module) {
    IrBuilder builder = {.module = module};
    append(&builder, (IrInstruction){.op = IR_NONE});
    builder.open.items[0] = true;
    return builder;
}

void ir_abandon(IrBuilder *builder) { arena_free(&builder->scratch); }

bool ir_is_constant(const IrBuilder *builder, IrValue value, IrWord *word) {
    if (word) word->u = ir_at(builder, value)->immediate;
    return ir_at(builder, value)->op == IR_CONSTANT;
}

IrValue ir_constant(IrBuilder *builder, IrType type, IrWord word) {
    return make(builder, IR_CONSTANT, type, word.u, nullptr);
}

IrValue ir_float(IrBuilder *builder, float value) {
    return ir_constant(builder, IR_FLOAT, (IrWord){.f = value});
}
IrValue ir_int(IrBuilder *builder, int32_t value) {
    return ir_constant(builder, IR_INT, (IrWord){.i = value});
}
IrValue ir_bool(IrBuilder *builder, bool value) {
    return ir_constant(builder, IR_BOOL, (IrWord){.u = value});
}
IrValue ir_undefined(IrBuilder *builder, IrType type) {
    return make(builder, IR_UNDEFINED, type, 0, nullptr);
}

IrValue ir_parameter(IrBuilder *builder, IrType type) {
    ARRAY_PUSH(&builder->scratch, &builder->parameters, type);
    return make(builder, IR_PARAMETER, type, (uint32_t)builder->parameters.count - 1, nullptr);
}

IrValue ir_uniform(IrBuilder *builder, IrType type, uint32_t slot) {
    return make(builder, IR_UNIFORM, type, slot, nullptr);
}

IrValue ir_apply(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue c) {
    assert(ir_is_arithmetic(op));
    IrWord x, y, z;
    bool constant_a = ir_is_constant(builder, a, &x), constant_b = ir_is_constant(builder, b, &y);
    bool constant_c = ir_is_constant(builder, c, &z);
    IrType type = op == IR_SELECT ? ir_type(builder, b) : ir_signature_type(ir_ops[op].signature[0]);
    if (constant_a && (constant_b || !b) && (constant_c || !c))
        return ir_constant(builder, type, ir_compute(op, x, y, z));
    bool swap = ir_ops[op].commutes && (constant_a || (!constant_b && a > b));
    IrValue operands[] = {swap ? b : a, swap ? a : b, c};
    IrValue simpler = ir_simplify(builder, op, operands[0], operands[1], c);
    return simpler ? simpler : make(builder, op, type, 0, operands);
}

IrValue ir_table(IrBuilder *builder, IrType type, uint32_t table, IrValue index) {
    const IrTable *contents = &builder->module->tables.items[table];
    IrWord word;
    if (ir_is_constant(builder, index, &word))
        return ir_constant(builder, type, contents->words[ir_clamp_index(word.i, contents->count)]);
    return make(builder, IR_TABLE, type, table, &index);
}

IrValue ir_load(IrBuilder *builder, uint32_t source, IrValue x, IrValue y) {
    return make(builder, IR_LOAD, IR_FLOAT, source, (IrValue[]){x, y});
}

IrValue ir_derivative(IrBuilder *builder, IrOp op, IrValue value) {
    return ir_is_constant(builder, value, nullptr) ? ir_float(builder, 0)
                                                   : make(builder, op, IR_FLOAT, 0, &value);
}

// It is never reused, since other lanes may be running by then.
IrValue ir_leader(IrBuilder *builder, IrValue value) {
    return append(builder, instruction_of(IR_LEADER, IR_INT, 0, &value));
}

IrValue ir_burn(IrBuilder *builder, uint32_t fuel) {
    return append(builder, instruction_of(IR_BURN, IR_BOOL, fuel, nullptr));
}

void ir_call(IrBuilder *builder, uint32_t callee, const IrValue *arguments, IrValue *outputs) {
    const IrFunction *function = builder->module->callees.items[callee];
    IrInstruction instruction = instruction_of(IR_CALL, IR_VOID, callee, arguments);
    instruction.operand_count = function->parameter_count;
    IrValue call = reuse_or_append(builder, instruction);
    for (uint32_t i = 0; i < function->output_count; i++)
        outputs[i] = make(builder, IR_OUTPUT, function->instructions[function->outputs[i]].type, i, &call);
}

static IrValue open_region(IrBuilder *builder, IrOp op, IrValue operand) {
    builder->region = append(builder, instruction_of(op, IR_VOID, 0, &operand));
    builder->open.items[builder->region] = true;
    return builder->region;
}

// Ends the innermost region, whose immediate comes to name the instruction that follows it.
static void close_region(IrBuilder *builder) {
    builder->instructions.items[builder->region].immediate = (IrValue)builder->instructions.count;
    builder->open.items[builder->region] = false;
    builder->region = builder->regions.items[builder->region];
}

IrValue ir_if(IrBuilder *builder, IrValue condition) { return open_region(builder, IR_IF, condition); }

void ir_else(IrBuilder *builder, IrValue branch) {
    assert(builder->region == branch);
    close_region(builder);
    open_region(builder, IR_ELSE, 0);
}

void ir_end_if(IrBuilder *builder, IrValue branch) {
    assert(builder->region == ir_at(builder, branch)->immediate);
    close_region(builder);
    append(builder, instruction_of(IR_END_IF, IR_VOID, branch, nullptr));
}

IrValue ir_merge(IrBuilder *builder, IrValue branch, IrValue then_value, IrValue else_value) {
    IrValue operands[] = {ir_at(builder, branch)->operands[0], then_value, else_value};
    if (in_scope(builder, then_value) && in_scope(builder, else_value))
        return ir_select(builder, operands[0], then_value, else_value);
    return make(builder, IR_MERGE, ir_type(builder, then_value), branch, operands);
}

IrValue ir_loop(IrBuilder *builder) { return open_region(builder, IR_LOOP, 0); }

IrValue ir_carry(IrBuilder *builder, IrValue initial) {
    return append(builder, instruction_of(IR_CARRY, ir_type(builder, initial), 0, &initial));
}

void ir_next(IrBuilder *builder, IrValue carry, IrValue value) {
    IrValue next = append(builder, instruction_of(IR_NEXT, IR_VOID, 0, (IrValue[]){carry, value}));
    builder->instructions.items[carry].immediate = next;
}

void ir_end_loop(IrBuilder *builder, IrValue loop, IrValue again) {
    assert(builder->region == loop);
    close_region(builder);
    append(builder, instruction_of(IR_END_LOOP, IR_VOID, loop, &again));
}

IrValue ir_result(IrBuilder *builder, IrValue loop, IrValue value) {
    return in_scope(builder, value) ? value : make(builder, IR_RESULT, ir_type(builder, value), loop, &value);
}
