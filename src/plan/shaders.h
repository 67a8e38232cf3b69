// The GLSL under shaders/, as programs.

#pragma once

#include "front/front.h"

FrontProgram *shaders_load_renderer(Arena *arena);
FrontProgram *shaders_load_maths(Arena *arena);
FrontProgram *shaders_load_shadertoy(Arena *arena);
// One of their functions, which cannot fail to lower.
const IrFunction *shaders_lower(const FrontProgram *program, const char *name, const FrontLinks *links);
