// A camera as the words that a scene's camera function takes and gives.

#pragma once

#include "export/export.h"

typedef struct CameraField {
    const char *name;
    uint32_t first, count; // of its words
} CameraField;

enum { CAMERA_WORDS = sizeof(IsomarchCamera) / sizeof(IrWord), CAMERA_FIELD_COUNT = 8 };

// All but the projection, which is compiled in.
extern const CameraField CAMERA_FIELDS[CAMERA_FIELD_COUNT];

float camera_number(const IsomarchCamera *camera, uint32_t word);
// Whether the field comes from the scene's camera function, and not from the caller.
bool camera_follows_scene(const ExportSubject *subject, const CameraField *field);
