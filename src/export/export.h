// Writes a planned scene out for a machine that we never see: a browser, or another engine.

#pragma once

#include "plan/plan.h"
#include "plan/shadertoy.h"

// A scene that is linked for a GPU, with its style and parameters set.
typedef struct ExportSubject {
    Arena *arena;
    const char *path;
    Planner *planner;
    Shadertoy *shader; // or null
    IsomarchSceneInfo info;
    const IsomarchParameter *parameters;
    size_t parameter_count;
    bool without_headset;
    IsomarchFrame given, frame; // as asked for, and complete
    // The frame's; what goes into the scene's camera function; and what comes out. Their `far` may be 0.
    IsomarchCamera camera, viewpoint, own_camera;
} ExportSubject;

// These return text in the subject's arena.
// The plan as JSON, in the format of web/player/plan.js.
const char *export_manifest(const ExportSubject *subject);
const char *export_page(const ExportSubject *subject, const char *manifest);
// One shader with a mainImage, or null.
const char *export_standalone(const ExportSubject *subject, IsomarchError *error);
