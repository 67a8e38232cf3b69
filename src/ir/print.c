// IR as text, in the form that docs/ir.md describes.

#include "ir/ir.h"

static const char *const TYPE_NAMES[] = {"void", "float", "int", "bool"};

static void print_word(Text *text, IrType type, IrWord word) {
    if (type == IR_FLOAT)
        text_format(text, " %.9g", word.f);
    else if (type == IR_INT)
        text_format(text, " %d", word.i);
    else
        text_format(text, " %s", word.u ? "true" : "false");
}

static void print_immediate(Text *text, const IrInstruction *instruction) {
    uint32_t immediate = instruction->immediate;
    switch (instruction->op) {
    case IR_CONSTANT: print_word(text, instruction->type, (IrWord){.u = immediate}); break;
    case IR_BURN: text_format(text, " %u", immediate); break;
    case IR_LOAD:
        text_format(text, " #%u.%u", immediate / IR_MAX_CHANNELS, immediate % IR_MAX_CHANNELS);
        break;
    case IR_PARAMETER:
    case IR_UNIFORM:
    case IR_CALL:
    case IR_OUTPUT:
    case IR_TABLE: text_format(text, " #%u", immediate); break;
    default: break;
    }
}

static void print_values(Text *text, const IrValue *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) text_format(text, "%s %%%u", i ? "," : "", values[i]);
}

static void print_site(Text *text, const IrModule *module, IrSiteId id) {
    for (const char *lead = "  ;"; id; id = module->sites.items[id].caller, lead = " <")
        if (module->sites.items[id].file)
            text_format(text, "%s %s:%d", lead, module->sites.items[id].file, module->sites.items[id].line);
}

static void print_tables(Text *text, const IrFunction *function) {
    bool *printed = ARENA_NEW(text->arena, bool, function->module->tables.count);
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        if (instruction->op != IR_TABLE || printed[instruction->immediate]) continue;
        printed[instruction->immediate] = true;
        const IrTable *table = &function->module->tables.items[instruction->immediate];
        text_format(text, "table #%u:", instruction->immediate);
        for (uint32_t i = 0; i < table->count; i++) print_word(text, instruction->type, table->words[i]);
        text_format(text, "\n");
    }
}

void ir_print(Text *text, const IrFunction *function, bool sites) {
    print_tables(text, function);
    text_format(text, "function %s(", function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        text_format(text, "%s%s", i ? ", " : "", TYPE_NAMES[function->parameters[i]]);
    text_format(text, ")\n");
    int depth = 1;
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        IrOp op = instruction->op;
        depth -= op == IR_ELSE || op == IR_END_IF || op == IR_END_LOOP;
        text_format(text, "%*s", 2 * depth, "");
        depth += op == IR_IF || op == IR_ELSE || op == IR_LOOP;
        if (instruction->type != IR_VOID || op == IR_CALL)
            text_format(text, "%s %%%u = ", TYPE_NAMES[instruction->type], at);
        text_format(text, "%s", ir_ops[op].name);
        print_immediate(text, instruction);
        print_values(text, instruction->operands, instruction->operand_count);
        if (sites) print_site(text, function->module, instruction->site);
        text_format(text, "\n");
    }
    text_format(text, "  return");
    print_values(text, function->outputs, function->output_count);
    text_format(text, "\n");
}
