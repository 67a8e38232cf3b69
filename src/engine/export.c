// The public API for exports.

#include "isomarch/export.h"

#include "base/file.h"
#include "engine/engine.h"
#include "export/export.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool set_parameters(IsomarchScene *scene, const IsomarchExport *request, IsomarchError *error) {
    for (size_t i = 0; i < request->parameter_count; i++) {
        const IsomarchParameter *parameter = &request->parameters[i];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a scene's own value may be NaN
        if (memcmp(parameter->value, parameter->initial, sizeof parameter->value) != 0 &&
            !isomarch_scene_set(scene, parameter->name, parameter->value, parameter->components, error))
            return false;
    }
    return true;
}

// With its defaults written out, but for the reach, which follows the eye.
static IsomarchCamera complete_camera(IsomarchCamera camera) {
    IsomarchCamera complete = isomarch_frame_complete(&(IsomarchFrame){.camera = camera}).camera;
    complete.far = camera.far;
    return complete;
}

static void describe_camera(IsomarchScene *scene, const IsomarchExport *request, ExportSubject *subject) {
    IsomarchFrame frame = request->frame;
    frame.camera = request->viewpoint;
    subject->camera = complete_camera(request->frame.camera);
    subject->own_camera = complete_camera(isomarch_scene_adjust_camera(scene, &frame));
    subject->viewpoint = complete_camera(request->viewpoint);
    if (isnan(*subject->viewpoint.eye))
        memcpy(subject->viewpoint.eye, subject->camera.eye, sizeof subject->camera.eye);
}

// The text lives as long as the scene.
static const char *export_scene(IsomarchScene *scene, const IsomarchExport *request, IsomarchError *error) {
    if (!set_parameters(scene, request, error)) return nullptr;
    const IsomarchFrame *given = &request->frame;
    ExportSubject subject = {.arena = &scene->arena,
                             .path = request->scene.path ? request->scene.path : "scene",
                             .planner = &scene->planner,
                             .shader = scene->player ? scene->player->shader : nullptr,
                             .info = isomarch_scene_info(scene),
                             .parameters = scene->parameters.items,
                             .parameter_count = scene->parameters.count,
                             .without_headset = request->without_headset,
                             .given = *given,
                             .frame = isomarch_scene_complete_frame(scene, given)};
    if (given->stereo.layout)
        return error_set(error, "an export has one eye; a page draws two in a headset"), nullptr;
    if (!frame_validate(&subject.frame, error)) return nullptr;
    if (scene->player && !shader_accepts(scene, &subject.frame, error)) return nullptr;
    describe_camera(scene, request, &subject);
    scene->planner.look.style = (LookStyle){.shading = given->shading,
                                            .projection = subject.camera.projection,
                                            .transparent = given->transparent,
                                            .plain = given->plain};
    if (request->format == ISOMARCH_EXPORT_SHADER) return export_standalone(&subject, error);
    const char *plan = export_manifest(&subject);
    return request->format == ISOMARCH_EXPORT_PLAN ? plan : export_page(&subject, plan);
}

char *isomarch_export_text(const IsomarchExport *request, IsomarchError *error) {
    // Planning asks a device only for its kind.
    IsomarchDevice browser = {.device = &(Device){.kind = ISOMARCH_DEVICE_GPU}};
    IsomarchScene *scene = isomarch_scene_create(&browser, &request->scene, error);
    const char *text = scene ? export_scene(scene, request, error) : nullptr;
    char *copy = text ? strdup(text) : nullptr;
    if (text && !copy) error_set(error, "out of memory");
    isomarch_scene_destroy(scene);
    return copy;
}

bool isomarch_export_file(const IsomarchExport *request, const char *path, IsomarchError *error) {
    char *text = isomarch_export_text(request, error);
    bool written = text && file_write(path, text, strlen(text), error);
    free(text);
    return written;
}
