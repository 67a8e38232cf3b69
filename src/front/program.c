// Drives a scene from files to an indexed SPIR-V module, and rewrites glslang's messages as ours.

#include "front/program.h"

#include "front/dialect.h"
#include "front/fragmentarium.h"
#include "front/glslang.h"

#include <stdlib.h>
#include <string.h>

FrontProgram *front_load(Arena *arena, const uint32_t *words, size_t count) {
    FrontProgram *program = ARENA_NEW(arena, FrontProgram, 1);
    program->arena = arena;
    program->spirv = spirv_index(arena, words, count);
    uniforms_collect(program);
    return program;
}

// glslang writes "'token' : reason", where the token may be empty.
static const char *reword(Arena *arena, const char *message) {
    if (!strncmp(message, "Linking", strlen("Linking")) && strchr(message, ':'))
        return strchr(message, ':') + 2;
    const char *reason = *message == '\'' ? strstr(message, "' : ") : nullptr;
    if (!reason) return message;
    int token_length = (int)(reason + 1 - message);
    reason += 4 + strspn(reason + 4, " ");
    if (token_length == 2 || !strncmp(message, "'#error'", 8)) return reason;
    return arena_format(arena, "%.*s: %s", token_length, message, reason);
}

// Reports the first error of a log, whose lines read "ERROR: file:line: message". Later ones only follow from
// it.
static FrontProgram *report(Arena *arena, const Source *source, const char *log, IsomarchError *error) {
    const char *start = strstr(log, "ERROR: ");
    start = start ? start + strlen("ERROR: ") : log;
    size_t length = strcspn(start, "\n");
    // The linker names the function at fault on the next line.
    if (!strncmp(start + length, "\n    ", 5)) length += 1 + strcspn(start + length + 1, "\n");
    while (length && start[length - 1] == ' ') length--;
    char *text = arena_string(arena, start, length), *rest;
    size_t file = strtoul(text, &rest, 10);
    bool numbered = rest > text && *rest == ':', located = numbered && file < source->files.count;
    int line = numbered ? (int)strtol(rest + 1, &rest, 10) : 0;
    const char *message = reword(arena, numbered ? rest + strspn(rest, ": ") : text);
    if (strstr(message, "syntax error") && strstr(source->text, "Isomarch") &&
        !strstr(source->text, "struct Isomarch"))
        message = arena_format(arena, "%s; the Isomarch types need #include <isomarch/look.glsl>", message);
    error_at(error, source->files.items[located ? file : 0], located ? line : 0, "%s",
             dialect_restore_names(arena, message));
    return nullptr;
}

FrontProgram *front_compile_input(Arena *arena, const FrontInput *input, IsomarchError *error) {
    Source source;
    if (!source_gather(arena, input, &source, error)) return nullptr;
    const char *log;
    size_t count;
    const uint32_t *words =
        glslang_compile_scene(arena, source.text, input->channels, !input->options->no_cache, &count, &log);
    if (!words) return report(arena, &source, log, error);
    FrontProgram *program = front_load(arena, words, count);
    program->spirv.files = source.files.items;
    program->spirv.file_count = source.files.count;
    program->texts = source.texts.items;
    if (!uniforms_annotate(program, &source, error)) return nullptr;
    return !source.fragmentarium || fragmentarium_apply(source.fragmentarium, program, input->options, error)
               ? program
               : nullptr;
}

FrontProgram *front_compile(Arena *arena, const IsomarchSceneOptions *options, IsomarchError *error) {
    FrontPart file = front_read(arena, options, error);
    return file.name ? front_compile_input(
                           arena, &(FrontInput){.options = options, .parts = &file, .part_count = 1}, error)
                     : nullptr;
}

FrontFunction front_next_function(const FrontProgram *program, FrontFunction function) {
    return spirv_next_function(&program->spirv, function);
}

const char *front_file_text(const FrontProgram *program, const char *name) {
    for (size_t i = 0; i < program->spirv.file_count; i++)
        if (!strcmp(program->spirv.files[i], name)) return program->texts[i];
    return nullptr;
}

const uint32_t *front_words(const FrontProgram *program, size_t *count) {
    *count = program->spirv.end - program->spirv.begin;
    return program->spirv.begin;
}

FrontFunction front_find_function(const FrontProgram *program, const char *name) {
    const Spirv *spirv = &program->spirv;
    for (SpirvId function = 0; (function = spirv_next_function(spirv, function));)
        if (!strcmp(spirv->entries[function].name, name)) return function;
    return 0;
}

IrSite front_describe(const FrontProgram *program, FrontFunction function) {
    const SpirvEntry *entry = &program->spirv.entries[function];
    return (IrSite){.file = spirv_file(&program->spirv, entry->line),
                    .function = entry->name,
                    .line = entry->line ? (int)entry->line[2] : 0};
}

const char *front_output_name(const FrontProgram *program, FrontFunction function, uint32_t output) {
    return spirv_scalar_name(program->arena, &program->spirv, program->spirv.entries[function].type, output);
}
