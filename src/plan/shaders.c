// Holds the SPIR-V that the build makes from shaders/.

#include "plan/shaders.h"

#include <assert.h>

static const uint32_t RENDERER[] = {
#include "renderer.spirv.inc"
};

static const uint32_t MATHS[] = {
#include "maths.spirv.inc"
};

static const uint32_t SHADERTOY[] = {
#include "shadertoy.spirv.inc"
};

FrontProgram *shaders_load_shadertoy(Arena *arena) {
    return front_load(arena, SHADERTOY, COUNT_OF(SHADERTOY));
}
FrontProgram *shaders_load_renderer(Arena *arena) { return front_load(arena, RENDERER, COUNT_OF(RENDERER)); }
FrontProgram *shaders_load_maths(Arena *arena) { return front_load(arena, MATHS, COUNT_OF(MATHS)); }

const IrFunction *shaders_lower(const FrontProgram *program, const char *name, const FrontLinks *links) {
    IsomarchError error;
    FrontFunction found = front_find_function(program, name);
    const IrFunction *function = found ? front_lower(program, found, links, &error) : nullptr;
    assert(function);
    return function;
}
