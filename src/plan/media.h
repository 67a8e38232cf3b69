// Finds the picture for a shader's channel: a file that the user gave, one in a folder, or a stand-in.

#pragma once

#include "io/shadertoy_file.h"
#include "io/texture_file.h"

typedef struct MediaEntry {
    ShadertoyInput input;
    const char *given;
    const Texture *texture;
} MediaEntry;

// Start from (Media){.arena = ..., .options = ...}.
typedef struct Media {
    Arena *arena;
    const IsomarchSceneOptions *options;
    ARRAY(MediaEntry) loaded;
} Media;

// With rows in the order of v. Inputs that name the same picture get the same pointer. Null on failure.
const Texture *media_load(Media *media, const ShadertoyInput *input, const char *sampler,
                          IsomarchError *error);
// Which of iChannel0 to iChannel3 a sampler is, or -1.
int media_channel_of(const char *sampler);
