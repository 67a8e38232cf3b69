// Walks a function's instructions with one word of storage each.

#include "ir/interpreter.h"

typedef struct Invocation {
    const IrFunction *function;
    IrEnvironment *environment;
    const IrWord *arguments;
    IrWord *values;
    IrWord *call_outputs; // of the latest call
    int64_t fuel;
} Invocation;

static IrWord operand(const Invocation *invocation, const IrInstruction *instruction, uint32_t index) {
    return invocation->values[index < instruction->operand_count ? instruction->operands[index] : 0];
}

static IrWord load(const IrEnvironment *environment, uint32_t source, int32_t x, int32_t y) {
    const IrImage *image = &environment->images[source / IR_MAX_CHANNELS];
    size_t pixel = (size_t)ir_clamp_index(y, (uint32_t)image->height) * (size_t)image->width +
                   ir_clamp_index(x, (uint32_t)image->width);
    return (IrWord){.f = image->pixels[pixel * (size_t)image->channels + source % IR_MAX_CHANNELS]};
}

static IrWord burn(Invocation *invocation, const IrInstruction *instruction) {
    invocation->fuel -= instruction->immediate;
    if (invocation->fuel < 0 && !invocation->environment->fault)
        invocation->environment->fault = instruction->site;
    return (IrWord){.u = invocation->fuel >= 0};
}

static void call(Invocation *invocation, const IrInstruction *instruction, IrWord *outputs) {
    Arena arena = {};
    IrWord *arguments = ARENA_NEW(&arena, IrWord, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        arguments[i] = operand(invocation, instruction, i);
    const IrFunction *callee = invocation->function->module->callees.items[instruction->immediate];
    ir_interpret(callee, invocation->environment, arguments, outputs);
    arena_free(&arena);
}

static IrWord value_of(Invocation *invocation, const IrInstruction *instruction) {
    IrWord a = operand(invocation, instruction, 0), b = operand(invocation, instruction, 1);
    uint32_t immediate = instruction->immediate;
    switch (instruction->op) {
    case IR_CONSTANT: return (IrWord){.u = immediate};
    case IR_PARAMETER: return invocation->arguments[immediate];
    case IR_UNIFORM: return invocation->environment->uniforms[immediate];
    case IR_MERGE: return a.u ? b : operand(invocation, instruction, 2);
    case IR_NEXT: return b;
    case IR_CALL: call(invocation, instruction, invocation->call_outputs); return a;
    case IR_OUTPUT: return invocation->call_outputs[immediate];
    case IR_BURN: return burn(invocation, instruction);
    case IR_DDX:
    case IR_DDY: return (IrWord){}; // it runs one pixel, with no neighbours
    case IR_LOAD: return load(invocation->environment, immediate, a.i, b.i);
    case IR_TABLE: {
        const IrTable *table = &invocation->function->module->tables.items[immediate];
        return table->words[ir_clamp_index(a.i, table->count)];
    }
    default:
        return ir_is_arithmetic(instruction->op)
                   ? ir_compute(instruction->op, a, b, operand(invocation, instruction, 2))
                   : a;
    }
}

// Gives each carry its next value, and returns the last instruction of the loop's head.
static IrValue go_round(Invocation *invocation, IrValue loop) {
    const IrInstruction *instructions = invocation->function->instructions;
    IrValue at = loop;
    for (; instructions[at + 1].op == IR_CARRY; at++)
        invocation->values[at + 1] = invocation->values[instructions[at + 1].immediate];
    return at;
}

static uint32_t most_outputs(const IrModule *module) {
    uint32_t most = 0;
    for (size_t i = 0; i < module->callees.count; i++)
        if (module->callees.items[i]->output_count > most) most = module->callees.items[i]->output_count;
    return most;
}

void ir_interpret(const IrFunction *function, IrEnvironment *environment, const IrWord *arguments,
                  IrWord *outputs) {
    Arena arena = {};
    Invocation invocation = {.function = function,
                             .environment = environment,
                             .arguments = arguments,
                             .values = ARENA_NEW(&arena, IrWord, function->count),
                             .call_outputs = ARENA_NEW(&arena, IrWord, most_outputs(function->module)),
                             .fuel = environment->fault ? 0 : IR_FUEL};
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        IrWord value = invocation.values[at] = value_of(&invocation, instruction);
        if (environment->observe) environment->observe(environment->user, function, at, value);
        if (instruction->op == IR_ELSE || (instruction->op == IR_IF && !value.u))
            at = instruction->immediate;
        else if (instruction->op == IR_END_LOOP && value.u)
            at = go_round(&invocation, instruction->immediate);
    }
    for (uint32_t i = 0; i < function->output_count; i++)
        outputs[i] = invocation.values[function->outputs[i]];
    arena_free(&arena);
}
