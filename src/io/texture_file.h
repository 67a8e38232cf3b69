// Reads the pictures that shaders sample: PNG, JPEG, and Shadertoy's .bin volumes.

#pragma once

#include "base/arena.h"
#include "base/error.h"

enum { TEXTURE_MAX_SIDE = 8192 };

// The faces of a cube and the slices of a volume are layers, one after another.
typedef struct Texture {
    int width, height, layers;
    uint32_t *texels; // from the top row, with red in the low byte and alpha in the high
} Texture;

// The format is told by the contents.
bool texture_file_read(Arena *arena, const char *path, Texture *texture, IsomarchError *error);
