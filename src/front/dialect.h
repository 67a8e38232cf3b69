// Bridges GLSL as people write it for WebGL and Shadertoy, and the version that glslang compiles.

#pragma once

#include "base/arena.h"

#include <stdbool.h>

// Takes text whose macros are expanded, and returns a whole fragment shader with the same line numbers.
const char *dialect_translate(Arena *arena, const char *text);
// The text with each name that the translation changed as the author wrote it.
const char *dialect_restore_names(Arena *arena, const char *text);
// Whether Shadertoy gives this uniform a value, so that it is not a parameter.
bool dialect_is_standard_uniform(const char *name);
