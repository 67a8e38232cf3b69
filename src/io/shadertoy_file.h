// Shadertoy's JSON, in the dialects of its API and of its export button.

#pragma once

#include "base/arena.h"
#include "base/error.h"

enum { SHADERTOY_CHANNELS = 4 };

// In the order that they run, with Common, which does not, last.
typedef enum ShadertoyPassName {
    SHADERTOY_BUFFER_A,
    SHADERTOY_CUBE_A = SHADERTOY_BUFFER_A + 4,
    SHADERTOY_IMAGE,
    SHADERTOY_COMMON,
    SHADERTOY_PASS_COUNT
} ShadertoyPassName;

typedef enum ShadertoyInputKind {
    SHADERTOY_NOTHING,
    SHADERTOY_PASS, // a buffer, or the cube map
    SHADERTOY_KEYBOARD,
    SHADERTOY_TEXTURE,
    SHADERTOY_CUBE,
    SHADERTOY_VOLUME,
    SHADERTOY_VIDEO, // or a webcam
    SHADERTOY_SOUND, // music, a stream or a microphone
} ShadertoyInputKind;

typedef enum ShadertoyFilter { SHADERTOY_NEAREST, SHADERTOY_LINEAR, SHADERTOY_MIPMAP } ShadertoyFilter;

typedef struct ShadertoyInput {
    ShadertoyInputKind kind;
    ShadertoyPassName pass;
    const char *path; // on the site; may be empty
    ShadertoyFilter filter;
    bool repeats, flipped, srgb;
} ShadertoyInput;

typedef struct ShadertoyPass {
    const char *name; // for messages: "toy.json (Buffer A)"
    const char *code; // Null if there is no such pass
    ShadertoyInput inputs[SHADERTOY_CHANNELS];
} ShadertoyPass;

typedef struct ShadertoyFile {
    ShadertoyPass passes[SHADERTOY_PASS_COUNT];
    ShadertoyPassName order[SHADERTOY_PASS_COUNT]; // buffers as the file has them, and the Image pass last
    int pass_count;                                // in `order`
    bool has_sound;
    size_t shader_count; // an export may hold several; this is the first
} ShadertoyFile;

bool shadertoy_file_is_json(const char *text);
bool shadertoy_file_parse(Arena *arena, const char *path, const char *text, ShadertoyFile *file,
                          IsomarchError *error);
