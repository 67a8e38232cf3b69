// Bridges GLSL as people write it for WebGL and Shadertoy, and the version that glslang compiles.

#pragma once

#include "front/front.h"

// The one variable of a function that the author declared and never defined.
#define DIALECT_NO_BODY "isomarch_no_body"

// Takes text whose macros are expanded, and returns a whole fragment shader with the same line numbers.
// Past a limit it returns null, with a `log` in glslang's form.
const char *dialect_translate(Arena *arena, const char *text,
                              const FrontTextureShape channels[FRONT_CHANNELS], const char **log);
// The text with each name that the translation changed as the author wrote it.
const char *dialect_restore_names(Arena *arena, const char *text);
// Whether Shadertoy gives this uniform a value, so that it is not a parameter.
bool dialect_is_standard_uniform(const char *name);
