// Names the parts of a camera.

#include "export/camera.h"

#include <string.h>

#define FIELD(name, count) {#name, offsetof(IsomarchCamera, name) / sizeof(IrWord), count}

const CameraField CAMERA_FIELDS[CAMERA_FIELD_COUNT] = {
    FIELD(eye, 3), FIELD(target, 3),   FIELD(fov, 1),   FIELD(far, 1),
    FIELD(up, 3),  FIELD(aperture, 1), FIELD(focus, 1), FIELD(shutter, 1),
};

float camera_number(const IsomarchCamera *camera, uint32_t word) {
    IrWord words[CAMERA_WORDS];
    memcpy(words, camera, sizeof words);
    return words[word].f;
}

bool camera_follows_scene(const ExportSubject *subject, const CameraField *field) {
    bool follows = subject->planner->look.hooks[LOOK_CAMERA].linked;
    for (uint32_t word = field->first; word < field->first + field->count; word++)
        follows &= camera_number(&subject->camera, word) == camera_number(&subject->own_camera, word);
    return follows;
}
