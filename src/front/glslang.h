// GLSL text to SPIR-V, through glslang.

#pragma once

#include "front/front.h"

// Takes the dialect that people write. Keeps uncalled functions, names and line numbers. On failure it
// returns null, and points `log` at glslang's messages.
const uint32_t *glslang_compile_scene(Arena *arena, const char *text,
                                      const FrontTextureShape channels[FRONT_CHANNELS], bool use_cache,
                                      size_t *word_count, const char **log);

// A Vulkan compute shader that we generated, so that an error in it is ours.
const uint32_t *front_compile_compute(Arena *arena, const char *text, size_t *word_count,
                                      IsomarchError *error);
