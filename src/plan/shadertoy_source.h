// A Shadertoy shader, pasted or as JSON, as a compiled program for each pass.

#pragma once

#include "front/front.h"
#include "io/shadertoy_file.h"

// The functions that we add to a pass. Each returns the colour at gl_FragCoord, and the second takes a ray.
#define SHADERTOY_PIXEL_ENTRY "isomarch_pixel"
#define SHADERTOY_RAY_ENTRY "isomarch_ray"

typedef struct ShadertoySource {
    const IsomarchSceneOptions *options;
    ShadertoyFile file;
    bool is_pasted; // so nothing is known of its channels
    bool is_lifted; // so the pixel entry gives the colour at the centre of the picture
} ShadertoySource;

bool shadertoy_source_recognises(const char *text);
// The options hold the source text.
bool shadertoy_source_parse(Arena *arena, const IsomarchSceneOptions *options, ShadertoySource *source,
                            IsomarchError *error);
bool shadertoy_source_is_main(const char *entry);
// For a channel that no JSON describes.
ShadertoyInput shadertoy_source_default_input(const IsomarchSceneOptions *options, int channel);
// Whether the options ask for mainVR in place of mainImage.
bool shadertoy_source_wants_vr(const IsomarchSceneOptions *options);
// For a pasted shader it also works out which channels are cubes or volumes.
FrontProgram *shadertoy_source_compile(Arena *arena, ShadertoySource *source, ShadertoyPassName name,
                                       IsomarchError *error);
FrontTextureShape shadertoy_source_shape(const ShadertoyInput *input);
