// Links a shader's texture functions to the filtering in shaders/shadertoy/textures.glsl.

#pragma once

#include "io/shadertoy_file.h"
#include "io/texture_file.h"
#include "plan/lower.h"

// A texture as one sampler sees it.
typedef struct TextureLink {
    PlanLowering *lowering;
    const FrontProgram *support; // shaders/shadertoy.glsl, with its uniforms from slot 0

    FrontTextureShape shape;
    ShadertoyFilter filter;
    bool repeats, srgb;
    const Texture *bytes; // Null for an image of floats
    int size[3];          // a width of 0 means the frame's size
    uint32_t image;       // the number that a kernel loads it by
    bool is_table;        // `bytes` is compiled into the code, so that no image need be bound

    const IrFunction *functions[8]; // once they are needed
    uint32_t callee;                // plus one
} TextureLink;

// One of the support's functions, with its links made to this texture.
const IrFunction *textures_lower_function(TextureLink *link, const char *name);
// As FrontTextures.read. With no link, the channel is bound to nothing.
void textures_read(TextureLink *link, IrBuilder *builder, const FrontTextureRead *read, IrValue *result);
