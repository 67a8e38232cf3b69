// What the files of the front end share.

#pragma once

#include "front/front.h"
#include "front/source.h"
#include "front/spirv.h"

struct FrontProgram {
    Arena *arena;
    Spirv spirv;
    FrontUniforms uniforms;
    uint32_t *slots;    // for each id of a uniform variable
    const char **texts; // beside spirv.files
};

void uniforms_collect(FrontProgram *program);
bool uniforms_annotate(FrontProgram *program, const Source *source, IsomarchError *error);
