// Drives the front end and the interpreter.

#include "support/compile.h"

#include "ir/interpreter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

int compile_open_arena(void **state) {
    *state = calloc(1, sizeof(Arena));
    return *state ? 0 : -1;
}

int compile_close_arena(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}

FrontProgram *compile_program(Arena *arena, const IsomarchSceneOptions *options) {
    IsomarchError error;
    FrontProgram *program = front_compile(arena, options, &error);
    if (!program) fail_msg("%s", error.message);
    return program;
}

const IrFunction *compile_lower(Arena *arena, const FrontProgram *program, const char *name) {
    IsomarchError error;
    FrontFunction found = front_find_function(program, name);
    if (!found) fail_msg("there is no function %s", name);
    const IrFunction *function =
        front_lower(program, found, &(FrontLinks){.module = ir_module_create(arena)}, &error);
    if (!function) fail_msg("%s", error.message);
    return function;
}

const IrFunction *compile_text(Arena *arena, const char *text) {
    return compile_lower(arena, compile_program(arena, &(IsomarchSceneOptions){.source = text}), "f");
}

float compile_run(const IrFunction *function, float a, float b, float c) {
    static const IrWord uniforms[16];
    IrWord outputs[16];
    assert_in_range(function->output_count, 1, COUNT_OF(outputs));
    ir_interpret(function, &(IrEnvironment){.uniforms = uniforms}, (IrWord[]){{a}, {b}, {c}}, outputs);
    return outputs[0].f;
}

int compile_count(const IrFunction *function, IrOp op) {
    int count = 0;
    for (IrValue at = 1; at < function->count; at++) count += function->instructions[at].op == op;
    return count;
}

void compile_assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" is not in \"%s\"", part, text);
}
