// A file of any kind that we read, as one program with a distance function in it.

#pragma once

#include "plan/lower.h"

typedef struct Document {
    const FrontProgram *program;
    const char *entry;      // the distance function's name, or null to find it
    FrontFunction caller;   // for FrontLinks
    FrontTextures textures; // valid for as long as the options are
    bool is_fragmentarium;
} Document;

bool document_compile(Document *document, PlanLowering *lowering, const IsomarchSceneOptions *options,
                      IsomarchError *error);
// Gives `loaded` the options, with the file's name and its text in them.
bool document_load(Arena *arena, const IsomarchSceneOptions *options, IsomarchSceneOptions *loaded,
                   IsomarchError *error);
// Whether loaded options ask for a Shadertoy shader to be drawn as it is.
bool document_is_played(const IsomarchSceneOptions *loaded);
