// A kernel goes as the text of emit/glsl.h, which web/player/programs.js wraps. A host function goes as IR,
// for web/player/interpreter.js, so that a page evaluates no script that came from a scene.

#include "export/code.h"

#include "base/markup.h"
#include "emit/glsl.h"
#include "export/encoding.h"

#include <string.h>

Code code_begin(Arena *arena) {
    return (Code){.arena = arena,
                  .kernels = json_array(),
                  .texts = json_array(),
                  .functions = json_array(),
                  .blobs = json_array()};
}

static json_int_t append(json_t *list, json_t *item) {
    json_array_append_new(list, item);
    return (json_int_t)json_array_size(list) - 1;
}

static json_int_t append_once(json_t *list, json_t *item) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_equal(item, json_array_get(list, i))) continue;
        json_decref(item);
        return (json_int_t)i;
    }
    return append(list, item);
}

json_int_t code_add_blob(Code *code, const void *bytes, size_t size) {
    return append_once(code->blobs, json_string_nocheck(markup_base64(code->arena, bytes, size)));
}

static json_int_t add_table(Code *code, const IrTable *table) {
    return code_add_blob(code, table->words, table->count * sizeof(IrWord));
}

// Adds the file and line of each loop that may run out of fuel.
static void find_loops(Arena *arena, const IrFunction *function, json_t *loops) {
    const IrModule *module = function->module;
    for (IrValue at = 1; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        if (instruction->op == IR_CALL)
            find_loops(arena, module->callees.items[instruction->immediate], loops);
        if (instruction->op != IR_BURN) continue;
        const IrSite *site = &module->sites.items[instruction->site];
        json_object_set_new(
            loops, arena_format(arena, "%u", instruction->site),
            json_sprintf("%s:%d", encoding_file_name(arena, site->file ? site->file : ""), site->line));
    }
}

// A piece for each function, since kernels share the scene's, too far apart for deflate to notice.
static json_t *add_text(Code *code, const char *text) {
    json_t *pieces = json_array();
    for (const char *end; *text; text = end) {
        end = strstr(text + 1, "\nvoid ");
        if (!end) end = text + strlen(text);
        append(pieces, json_integer(append_once(code->texts, json_stringn(text, (size_t)(end - text)))));
    }
    return pieces;
}

json_int_t code_add_kernel(Code *code, const IrFunction *kernel) {
    if (kernel == code->last_kernel) return code->last_kernel_index;
    EmittedKernel emitted = emit_kernel(code->arena, kernel, EMIT_FETCHES);
    json_t *loads = json_array(), *loops = json_object();
    for (int image = 0; image < IR_MAX_IMAGES; image++)
        if (emitted.loads[image]) append(loads, json_integer(image));
    find_loops(code->arena, kernel, loops);
    json_t *table = emitted.tables.count ? json_integer(add_table(code, &emitted.tables)) : json_null();
    code->last_kernel = kernel;
    return code->last_kernel_index = append_once(
               code->kernels,
               json_pack("{so si si so so so}", "texts",
                         add_text(code, arena_format(code->arena, "\n%s",
                                                     encoding_trim_code(code->arena, emitted.text))),
                         "channels", (int)kernel->output_count, "uniformCount", (int)emitted.uniform_count,
                         "loads", loads, "loops", loops, "table", table));
}

static json_int_t immediate_of(Code *code, const IrModule *module, const IrInstruction *instruction) {
    if (instruction->op == IR_CALL)
        return code_add_function(code, module->callees.items[instruction->immediate]);
    if (instruction->op == IR_TABLE) return add_table(code, &module->tables.items[instruction->immediate]);
    return instruction->immediate;
}

json_int_t code_add_function(Code *code, const IrFunction *function) {
    for (size_t i = 0; i < code->function_sources.count; i++)
        if (code->function_sources.items[i] == function) return (json_int_t)i;
    json_t *instructions = json_array(), *outputs = json_array();
    for (IrValue at = 0; at < function->count; at++) {
        const IrInstruction *instruction = &function->instructions[at];
        json_t *row = json_pack("[sI]", ir_ops[instruction->op].name,
                                immediate_of(code, function->module, instruction));
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            append(row, json_integer(instruction->operands[i]));
        append(instructions, row);
    }
    for (uint32_t i = 0; i < function->output_count; i++) append(outputs, json_integer(function->outputs[i]));
    ARRAY_PUSH(code->arena, &code->function_sources, function);
    return append(code->functions, json_pack("{so so}", "instructions", instructions, "outputs", outputs));
}
