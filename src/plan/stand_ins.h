// Generated textures that take the place of Shadertoy's stock media, which we may not ship.

#pragma once

#include "io/shadertoy_file.h"
#include "io/texture_file.h"

// Of the input's kind, and like the stock file that its path names. `description` gets a few words for it.
Texture stand_in_create(Arena *arena, const ShadertoyInput *input, const char **description);
// Whether the site keeps only the red of this file.
bool stand_in_is_red_only(const char *path);
