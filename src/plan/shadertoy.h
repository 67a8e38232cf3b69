// A Shadertoy shader as data: images, and steps that each run one kernel over one of them.

#pragma once

#include "io/shadertoy_file.h"
#include "io/texture_file.h"
#include "plan/lower.h"

enum { SHADERTOY_KEYS = 256, SHADERTOY_CUBE_SIDE = 1024, SHADERTOY_MOST_LEVELS = 14 };

typedef enum ShadertoyExtent {
    SHADERTOY_FIXED,  // its own size
    SHADERTOY_FRAME,  // the frame's
    SHADERTOY_QUADS,  // the region's, widened to whole quads
    SHADERTOY_REGION, // the region's
} ShadertoyExtent;

// Images that a frame's passes draw start as zero.
typedef struct ShadertoyImage {
    ShadertoyExtent extent;
    int size[3];          // of level 0: width and height, if they are fixed, and layers
    int level;            // of the mipmap
    bool is_strip;        // it holds that level, with all the later ones beside it
    int channels;         // a texel of bytes is one
    const Texture *bytes; // what it holds from the start, or null
} ShadertoyImage;

// An index among the images; 0 is none.
typedef uint32_t ShadertoyImageId;

typedef enum ShadertoyStage {
    SHADERTOY_SET_UP,  // once
    SHADERTOY_ADVANCE, // for each frame: the buffers
    SHADERTOY_DRAW,    // for each region of a frame: the Image pass
    SHADERTOY_SHOW_BYTES,
    SHADERTOY_SHOW_FLOATS,
} ShadertoyStage;

typedef struct ShadertoyStep {
    ShadertoyStage stage;
    uint32_t kernel;
    ShadertoyImageId output;
    ShadertoyImageId sources[SHADERTOY_CHANNELS + 1]; // by the numbers that the kernel loads from
    ShadertoyImageId trades_with;                     // an image that then changes places with the output
} ShadertoyStep;

typedef struct ShadertoyProgram {
    const FrontProgram *program;
    ShadertoyPassName name;
    uint32_t first_slot, kernel;
    ShadertoyImageId channels[SHADERTOY_CHANNELS]; // level 0 of each
} ShadertoyProgram;

// Uniform slots hold the support's, and then each pass's with what was hoisted from it.
typedef struct Shadertoy {
    PlanLowering lowering;
    const FrontProgram *support; // shaders/shadertoy.glsl
    ARRAY(ShadertoyProgram) programs;
    ARRAY(const IrFunction *) kernels;
    ARRAY(ShadertoyImage) images;
    ARRAY(ShadertoyStep) steps;
    ARRAY(IrWord) uniforms;
    ShadertoyImageId keyboard;
    IsomarchSceneInfo info;
} Shadertoy;

// The pass that a step runs, or null for a step of our own.
const ShadertoyProgram *shadertoy_program_of(const Shadertoy *shader, const ShadertoyStep *step);
// The options hold the source text.
bool shadertoy_plan(Shadertoy *shader, Arena *arena, const IsomarchSceneOptions *options,
                    IsomarchDeviceKind target, IsomarchError *error);
