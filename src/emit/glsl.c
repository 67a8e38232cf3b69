// One statement an instruction, with a variable named for its value. Every operand is thus a name or a
// literal, which glslang needs in order to compile ?:, && and || without a branch.

#include "emit/glsl.h"

#include "emit/expressions.h"

#include <assert.h>
#include <math.h>

enum { DEEPEST_INDENT = 16 }; // so that a long chain of branches does not make the text quadratic

// What the functions of one kernel share.
typedef struct Program {
    Arena *scratch;
    Text functions;
    EmittedKernel result;
    EmitAccess access;
    bool used[IR_OP_COUNT];
    bool *printed;           // for each callee
    uint32_t *table_offsets; // for each table: where it starts among the words, plus one
    ARRAY(IrWord) words;
} Program;

typedef struct Fetch {
    IrValue load; // the first to need the texel
    int depth;
} Fetch;

typedef struct Printer {
    Program *program;
    Arena *scratch;
    const IrFunction *function;
    Text *text;
    int depth;
    const char **names;      // for each value; null for a leaf that is not declared in this scope
    ARRAY(IrValue) declared; // the leaves that are, with a 0 where each open scope begins
    ARRAY(Fetch) fetches;    // that are in scope
} Printer;

#define PRINT_LINE(printer, ...)                                                                             \
    (indent(printer), text_format((printer)->text, __VA_ARGS__), text_append((printer)->text, "\n", 1))

static void indent(const Printer *printer) {
    text_format(printer->text, "%*s", 4 * (printer->depth < DEEPEST_INDENT ? printer->depth : DEEPEST_INDENT),
                "");
}

static const IrInstruction *instruction_at(const Printer *printer, IrValue at) {
    return &printer->function->instructions[at];
}

static void open_scope(Printer *printer) {
    printer->depth++;
    ARRAY_PUSH(printer->scratch, &printer->declared, 0);
}

static void close_scope(Printer *printer) {
    printer->depth--;
    for (IrValue leaf; (leaf = printer->declared.items[--printer->declared.count]);)
        printer->names[leaf] = nullptr;
    while (printer->fetches.count &&
           printer->fetches.items[printer->fetches.count - 1].depth > printer->depth)
        printer->fetches.count--;
}

static void declare(Printer *printer, IrValue at, const char *expression) {
    printer->names[at] = arena_format(printer->scratch, "v%u", at);
    PRINT_LINE(printer, "%s v%u = %s;", emit_type(instruction_at(printer, at)->type), at, expression);
}

static const char *leaf_bits(Printer *printer, const IrInstruction *leaf) {
    if (leaf->op != IR_UNIFORM) return arena_format(printer->scratch, "0x%08xu", leaf->immediate);
    uint32_t *count = &printer->program->result.uniform_count;
    if (leaf->immediate >= *count) *count = leaf->immediate + 1;
    return arena_format(printer->scratch, "read_uniform(%u)", leaf->immediate);
}

// A uniform is read where a scope first needs it: thousands read at the top would all want registers.
static const char *name_of(Printer *printer, IrValue value) {
    if (printer->names[value]) return printer->names[value];
    const IrInstruction *leaf = instruction_at(printer, value);
    assert(ir_is_leaf(leaf->op));
    declare(printer, value, emit_from_bits(printer->scratch, leaf->type, leaf_bits(printer, leaf)));
    ARRAY_PUSH(printer->scratch, &printer->declared, value);
    return printer->names[value];
}

static const char *operand(Printer *printer, IrValue at, uint32_t index) {
    return name_of(printer, instruction_at(printer, at)->operands[index]);
}

// Declares each of the run of merges or results that follows a region's end.
static void declare_after(Printer *printer, IrValue end, IrOp op) {
    for (IrValue at = end + 1, last = ir_skip(printer->function, at, op); at < last; at++)
        declare(printer, at, emit_literal(printer->scratch, instruction_at(printer, at)->type, (IrWord){}));
}

// Gives each of that run one of its operands.
static void assign_after(Printer *printer, IrValue end, IrOp op, uint32_t index) {
    for (IrValue at = end + 1, last = ir_skip(printer->function, at, op); at < last; at++) {
        const char *value = operand(printer, at, index);
        PRINT_LINE(printer, "v%u = %s;", at, value);
    }
}

static void print_if(Printer *printer, IrValue at) {
    const char *condition = operand(printer, at, 0);
    declare_after(printer, ir_branch_end(printer->function, at), IR_MERGE);
    PRINT_LINE(printer, "if (%s) {", condition);
    open_scope(printer);
}

static void print_else(Printer *printer, IrValue at) {
    assign_after(printer, instruction_at(printer, at)->immediate, IR_MERGE, 1);
    close_scope(printer);
    PRINT_LINE(printer, "} else {");
    open_scope(printer);
}

static void print_end(Printer *printer) {
    close_scope(printer);
    PRINT_LINE(printer, "}");
}

static void print_end_if(Printer *printer, IrValue at) {
    assign_after(printer, at, IR_MERGE, 2);
    print_end(printer);
}

// AMD's driver leaves a read where it is written, and waits for it in every round. So a loop's uniforms are
// read before it, if they are few enough to stay in registers.
static void read_uniforms_before(Printer *printer, IrValue loop) {
    enum { MOST = 32 };
    IrValue wanted[MOST];
    size_t count = 0;
    for (IrValue at = loop; at <= instruction_at(printer, loop)->immediate; at++) {
        for (uint32_t i = 0; i < instruction_at(printer, at)->operand_count; i++) {
            IrValue value = instruction_at(printer, at)->operands[i];
            if (instruction_at(printer, value)->op != IR_UNIFORM || printer->names[value]) continue;
            size_t place = 0;
            while (place < count && wanted[place] != value) place++;
            if (place == MOST) return;
            if (place == count) wanted[count++] = value;
        }
    }
    for (size_t i = 0; i < count; i++) name_of(printer, wanted[i]);
}

// A carry has a second variable for its next value, so that carries may swap. The test is at the top, as in a
// loop written by hand: with it at the bottom, Mesa 22's software driver loses what a lane loaded in its last
// round.
static void print_loop(Printer *printer, IrValue at) {
    read_uniforms_before(printer, at);
    IrValue body = ir_skip(printer->function, at + 1, IR_CARRY);
    for (IrValue carry = at + 1; carry < body; carry++) {
        const char *initial = operand(printer, carry, 0);
        PRINT_LINE(printer, "%s next%u = %s;", emit_type(instruction_at(printer, carry)->type), carry,
                   initial);
    }
    declare_after(printer, instruction_at(printer, at)->immediate, IR_RESULT);
    PRINT_LINE(printer, "for (bool again%u = true; again%u;) {", at, at);
    open_scope(printer);
}

static void print_next(Printer *printer, IrValue at) {
    const char *value = operand(printer, at, 1);
    PRINT_LINE(printer, "next%u = %s;", instruction_at(printer, at)->operands[0], value);
}

static void print_end_loop(Printer *printer, IrValue at) {
    const char *again = operand(printer, at, 0);
    assign_after(printer, at, IR_RESULT, 0);
    PRINT_LINE(printer, "again%u = %s;", instruction_at(printer, at)->immediate, again);
    print_end(printer);
}

static IrType output_type(const IrFunction *function, uint32_t index) {
    return function->instructions[function->outputs[index]].type;
}

// Declares `prefix`_0 and so on, and calls the function with them after the arguments so far.
static void print_invocation(Printer *printer, const IrFunction *callee, const char *name, Text *arguments,
                             const char *prefix) {
    for (uint32_t i = 0; i < callee->output_count; i++) {
        PRINT_LINE(printer, "%s %s_%u;", emit_type(output_type(callee, i)), prefix, i);
        text_format(arguments, "%s%s_%u", arguments->length ? ", " : "", prefix, i);
    }
    PRINT_LINE(printer, "%s(%s);", name, arguments->length ? arguments->chars : "");
}

static const char *callee_name(Arena *arena, uint32_t callee) {
    return arena_format(arena, "function_%u", callee);
}

static void print_call(Printer *printer, IrValue at) {
    const IrInstruction *call = instruction_at(printer, at);
    Text arguments = {.arena = printer->scratch};
    for (uint32_t i = 0; i < call->operand_count; i++)
        text_format(&arguments, "%s%s", i ? ", " : "", operand(printer, at, i));
    printer->names[at] = arena_format(printer->scratch, "v%u", at);
    print_invocation(printer, printer->function->module->callees.items[call->immediate],
                     callee_name(printer->scratch, call->immediate), &arguments, printer->names[at]);
}

// Fuel stops at -1, where no number of further burns can wrap it round.
static void print_burn(Printer *printer, IrValue at) {
    const IrInstruction *burn = instruction_at(printer, at);
    PRINT_LINE(printer, "fuel = max(fuel - %u, -1);",
               burn->immediate <= IR_FUEL ? burn->immediate : IR_FUEL + 1);
    PRINT_LINE(printer, "note_fuel(fuel, %u);", burn->site);
    declare(printer, at, "fuel >= 0");
}

static const char *table_expression(Printer *printer, IrValue at) {
    Program *program = printer->program;
    const IrInstruction *instruction = instruction_at(printer, at);
    const IrTable *table = &printer->function->module->tables.items[instruction->immediate];
    uint32_t *offset = &program->table_offsets[instruction->immediate];
    if (!*offset) {
        *offset = (uint32_t)program->words.count + 1;
        for (uint32_t i = 0; i < table->count; i++)
            ARRAY_PUSH(printer->scratch, &program->words, table->words[i]);
    }
    const char *bits = arena_format(printer->scratch, "read_table(%u + clamp(%s, 0, %u))", *offset - 1,
                                    operand(printer, at, 0), table->count - 1);
    return emit_from_bits(printer->scratch, instruction->type, bits);
}

static bool share_texel(const IrInstruction *a, const IrInstruction *b) {
    return a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1] &&
           a->immediate - a->immediate % IR_MAX_CHANNELS % 4 ==
               b->immediate - b->immediate % IR_MAX_CHANNELS % 4;
}

// The load that names this one's texel. Only recent ones are searched, so that the time stays linear.
static IrValue fetch_texel(Printer *printer, IrValue at, const char *x, const char *y) {
    enum { MOST_SEARCHED = 64 };
    const IrInstruction *load = instruction_at(printer, at);
    for (size_t back = 1; back <= printer->fetches.count && back <= MOST_SEARCHED; back++) {
        IrValue earlier = printer->fetches.items[printer->fetches.count - back].load;
        if (share_texel(instruction_at(printer, earlier), load)) return earlier;
    }
    PRINT_LINE(printer, "vec4 texel%u = fetch_%u(%s, %s, %u);", at, load->immediate / IR_MAX_CHANNELS, x, y,
               load->immediate % IR_MAX_CHANNELS / 4);
    ARRAY_PUSH(printer->scratch, &printer->fetches, (Fetch){at, printer->depth});
    return at;
}

static const char *load_expression(Printer *printer, IrValue at) {
    uint32_t source = instruction_at(printer, at)->immediate;
    const char *x = operand(printer, at, 0), *y = operand(printer, at, 1);
    printer->program->result.loads[source / IR_MAX_CHANNELS] = true;
    if (printer->program->access == EMIT_FETCHES)
        return arena_format(printer->scratch, "texel%u.%c", fetch_texel(printer, at, x, y),
                            "xyzw"[source % IR_MAX_CHANNELS % 4]);
    return arena_format(printer->scratch, "load_%u(%s, %s, %u)", source / IR_MAX_CHANNELS, x, y,
                        source % IR_MAX_CHANNELS);
}

// A better way to say 1 / value, or null.
static const char *reciprocal_expression(Printer *printer, IrValue value) {
    const IrInstruction *divisor = instruction_at(printer, value);
    // One instruction on a GPU, which a driver that preserves NaN may not look for.
    if (divisor->op == IR_SQRT)
        return arena_format(printer->scratch, "inversesqrt(%s)", operand(printer, value, 0));
    // Mesa's software driver takes division by a constant zero to be undefined.
    if (divisor->op == IR_CONSTANT && (IrWord){.u = divisor->immediate}.f == 0)
        return arena_format(printer->scratch, "uintBitsToFloat(0x%xu)",
                            divisor->immediate | (IrWord){.f = INFINITY}.u);
    return nullptr;
}

static const char *arithmetic_expression(Printer *printer, IrValue at) {
    const IrInstruction *instruction = instruction_at(printer, at);
    const char *operands[3] = {};
    for (uint32_t i = 0; i < instruction->operand_count; i++) operands[i] = operand(printer, at, i);
    const IrInstruction *subtrahend =
        instruction->op == IR_SUB ? instruction_at(printer, instruction->operands[1]) : nullptr;
    // One instruction on AMD's and Intel's GPUs, whose drivers do not look for it.
    if (subtrahend && subtrahend->op == IR_FLOOR && subtrahend->operands[0] == instruction->operands[0])
        return arena_format(printer->scratch, "fract(%s)", operands[0]);
    const char *factor =
        instruction->op == IR_DIV ? reciprocal_expression(printer, instruction->operands[1]) : nullptr;
    if (factor) operands[1] = factor;
    return emit_arithmetic(printer->scratch, factor ? IR_MUL : instruction->op, operands);
}

static void print_instruction(Printer *printer, IrValue at) {
    const IrInstruction *instruction = instruction_at(printer, at);
    Arena *scratch = printer->scratch;
    uint32_t immediate = instruction->immediate;
    printer->program->used[instruction->op] = true;
    switch (instruction->op) {
    case IR_UNIFORM:
    case IR_MERGE:
    case IR_RESULT: break;
    case IR_CONSTANT:
    case IR_UNDEFINED:
        printer->names[at] = emit_literal(scratch, instruction->type, (IrWord){.u = immediate});
        break;
    case IR_PARAMETER: printer->names[at] = arena_format(scratch, "in_%u", immediate); break;
    case IR_IF: print_if(printer, at); break;
    case IR_ELSE: print_else(printer, at); break;
    case IR_END_IF: print_end_if(printer, at); break;
    case IR_LOOP: print_loop(printer, at); break;
    case IR_CARRY: declare(printer, at, arena_format(scratch, "next%u", at)); break;
    case IR_NEXT: print_next(printer, at); break;
    case IR_END_LOOP: print_end_loop(printer, at); break;
    case IR_CALL: print_call(printer, at); break;
    case IR_OUTPUT:
        printer->names[at] = arena_format(scratch, "%s_%u", operand(printer, at, 0), immediate);
        break;
    case IR_BURN: print_burn(printer, at); break;
    case IR_LEADER: declare(printer, at, operand(printer, at, 0)); break;
    case IR_TABLE: declare(printer, at, table_expression(printer, at)); break;
    case IR_DDX:
    case IR_DDY:
        declare(printer, at,
                arena_format(scratch, "%s(%s)", ir_ops[instruction->op].name, operand(printer, at, 0)));
        break;
    case IR_LOAD: declare(printer, at, load_expression(printer, at)); break;
    default: declare(printer, at, arithmetic_expression(printer, at)); break;
    }
}

static void print_signature(Text *text, const IrFunction *function, const char *name) {
    text_format(text, "void %s(", name);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        text_format(text, "%s%s in_%u", i ? ", " : "", emit_type(function->parameters[i]), i);
    for (uint32_t i = 0; i < function->output_count; i++)
        text_format(text, "%sout %s out_%u", i + function->parameter_count ? ", " : "",
                    emit_type(output_type(function, i)), i);
    text_format(text, ") {\n");
}

static Printer begin_body(Program *program, const IrFunction *function) {
    Printer printer = {.program = program,
                       .scratch = program->scratch,
                       .function = function,
                       .text = &program->functions,
                       .names = ARENA_NEW(program->scratch, const char *, function->count)};
    open_scope(&printer);
    return printer;
}

// Prints the function after whichever of its callees are not printed yet.
static void print_function(Program *program, const IrFunction *function, const char *name) {
    for (IrValue at = 1; at < function->count; at++) {
        uint32_t callee = function->instructions[at].immediate;
        if (function->instructions[at].op != IR_CALL || program->printed[callee]) continue;
        program->printed[callee] = true;
        print_function(program, function->module->callees.items[callee],
                       callee_name(program->scratch, callee));
    }
    print_signature(&program->functions, function, name);
    Printer printer = begin_body(program, function);
    if (ir_contains(function, IR_BURN)) PRINT_LINE(&printer, "int fuel = starting_fuel();");
    for (IrValue at = 1; at < function->count; at++) print_instruction(&printer, at);
    for (uint32_t i = 0; i < function->output_count; i++) {
        const char *value = name_of(&printer, function->outputs[i]);
        PRINT_LINE(&printer, "out_%u = %s;", i, value);
    }
    text_format(&program->functions, "}\n\n");
}

static void print_entry(Program *program, const IrFunction *kernel) {
    Arena *scratch = program->scratch;
    uint32_t vectors = emit_vector_count(kernel->output_count);
    text_format(&program->functions, "uvec4[%u] run_kernel(int x, int y) {\n", vectors);
    Printer printer = begin_body(program, kernel);
    Text arguments = {.arena = scratch};
    text_format(&arguments, "x, y");
    print_invocation(&printer, kernel, "kernel_body", &arguments, "channel");
    PRINT_LINE(&printer, "uvec4 bits[%u];", vectors);
    for (uint32_t i = 0; i < 4 * vectors; i++) {
        const char *channel = arena_format(scratch, "channel_%u", i);
        PRINT_LINE(&printer, "bits[%u][%u] = %s;", i / 4, i % 4,
                   i < kernel->output_count ? emit_to_bits(scratch, output_type(kernel, i), channel) : "0u");
    }
    PRINT_LINE(&printer, "return bits;");
    print_end(&printer);
}

static Program begin_program(Arena *scratch, const IrModule *module, EmitAccess access) {
    return (Program){.scratch = scratch,
                     .functions = {.arena = scratch},
                     .access = access,
                     .printed = ARENA_NEW(scratch, bool, module->callees.count),
                     .table_offsets = ARENA_NEW(scratch, uint32_t, module->tables.count)};
}

// Frees the scratch arena.
static EmittedKernel finish_program(Arena *arena, const Program *program) {
    Text text = {.arena = arena};
    emit_support(&text, program->used);
    text_append(&text, program->functions.chars, program->functions.length);
    EmittedKernel result = program->result;
    result.text = text.chars;
    result.tables = (IrTable){arena_copy(arena, program->words.items, program->words.count * sizeof(IrWord)),
                              (uint32_t)program->words.count};
    result.burns = program->used[IR_BURN];
    result.uses_quads = program->used[IR_DDX] || program->used[IR_DDY];
    arena_free(program->scratch);
    return result;
}

EmittedKernel emit_kernel(Arena *arena, const IrFunction *kernel, EmitAccess access) {
    assert(kernel->parameter_count == 2 && kernel->output_count <= IR_MAX_CHANNELS);
    Arena scratch = {};
    Program program = begin_program(&scratch, kernel->module, access);
    print_function(&program, kernel, "kernel_body");
    print_entry(&program, kernel);
    return finish_program(arena, &program);
}

EmittedKernel emit_functions(Arena *arena, const EmitEntry *entries, size_t count, EmitAccess access) {
    Arena scratch = {};
    Program program = begin_program(&scratch, entries->function->module, access);
    for (size_t i = 0; i < count; i++) print_function(&program, entries[i].function, entries[i].name);
    return finish_program(arena, &program);
}
