// GLSL text to IR, and IR to numbers, for tests of the compiler.

#pragma once

#include "front/front.h"

// A row of a cmocka test table, for a test whose state is an arena.
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, compile_open_arena, compile_close_arena)

int compile_open_arena(void **state);
int compile_close_arena(void **state);

// These fail the test with the compiler's message.
FrontProgram *compile_program(Arena *arena, const IsomarchSceneOptions *options);
const IrFunction *compile_lower(Arena *arena, const FrontProgram *program, const char *name);
// The function called `f` in the text.
const IrFunction *compile_text(Arena *arena, const char *text);

// The first output of a function of floats, by the interpreter, with every uniform 0.
float compile_run(const IrFunction *function, float a, float b, float c);
int compile_count(const IrFunction *function, IrOp op);
void compile_assert_contains(const char *text, const char *part);
