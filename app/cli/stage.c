// Applies the shared options.

#include "cli/stage.h"

#include "cli/stopwatch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// ---- The scene ----

IsomarchDeviceOptions stage_device_options(const Arguments *arguments) {
    return (IsomarchDeviceOptions){.kind = (IsomarchDeviceKind)arguments->device,
                                   .threads = arguments->threads,
                                   .cpu = arguments->cpu,
                                   .no_cache = arguments->no_cache};
}

static void print_note(void *, const char *message) { fprintf(stderr, "%s\n", message); }

IsomarchSceneOptions stage_scene_options(const Arguments *arguments) {
    return (IsomarchSceneOptions){.path = arguments->operands[0],
                                  .entry = arguments->entry,
                                  .include_directories = arguments->include_directories.items,
                                  .definitions = arguments->definitions.items,
                                  .lift = arguments->lift || !arguments->plays_shaders,
                                  .channels = {arguments->channels[0], arguments->channels[1],
                                               arguments->channels[2], arguments->channels[3]},
                                  .stereo = arguments->stereo,
                                  .media_directory = arguments->media,
                                  .preset = arguments->preset,
                                  .on_note = print_note};
}

bool stage_set_parameters(const Arguments *arguments, IsomarchScene *scene, IsomarchError *error) {
    for (int i = 0; i < arguments->settings.count; i++) {
        const Setting *setting = &arguments->settings.items[i];
        if (!isomarch_scene_set(scene, setting->name, setting->values, setting->count, error)) return false;
    }
    return true;
}

Status stage_protect_input(const Arguments *arguments, const char *input) {
    struct stat source, target;
    bool same = arguments->output && stat(input, &source) == 0 && stat(arguments->output, &target) == 0 &&
                source.st_dev == target.st_dev && source.st_ino == target.st_ino;
    if (!same) return STATUS_DONE;
    return status_report(STATUS_BAD_USAGE, "the output '%s' would overwrite the input '%s'",
                         arguments->output, input);
}

typedef struct SourceGuard {
    const Arguments *arguments;
    Status status;
} SourceGuard;

static void guard_source(void *user, const char *path) {
    SourceGuard *guard = user;
    if (guard->status == STATUS_DONE) guard->status = stage_protect_input(guard->arguments, path);
}

static Status compile_scene(Stage *stage) {
    IsomarchError error;
    SourceGuard guard = {stage->arguments, STATUS_DONE};
    IsomarchSceneOptions scene_options = stage_scene_options(stage->arguments);
    scene_options.on_file = guard_source;
    scene_options.user = &guard;
    Stopwatch stopwatch = stopwatch_start();
    stage->scene = isomarch_scene_create(stage->device, &scene_options, &error);
    stage->compile_milliseconds = stopwatch_milliseconds(&stopwatch);
    if (guard.status != STATUS_DONE) return guard.status;
    if (!stage->scene) return status_from_error(&error);
    if (stage_set_parameters(stage->arguments, stage->scene, &error)) return STATUS_DONE;
    status_from_error(&error);
    return STATUS_BAD_USAGE;
}

Status stage_run(const Arguments *arguments, Status (*work)(const Stage *stage)) {
    IsomarchError error;
    IsomarchDeviceOptions device_options = stage_device_options(arguments);
    Stage stage = {.arguments = arguments, .device = isomarch_device_create(&device_options, &error)};
    if (!stage.device) return status_from_error(&error);
    Status status = compile_scene(&stage);
    if (status == STATUS_DONE) status = work(&stage);
    if (stage.scene) isomarch_scene_destroy(stage.scene);
    isomarch_device_destroy(stage.device);
    return status;
}

Status stage_run_on_grid(const Arguments *arguments, Status (*work)(const Stage *stage)) {
    if (arguments->resolution && arguments->cell)
        return status_report(STATUS_BAD_USAGE, "give --resolution or --cell, not both");
    return stage_run(arguments, work);
}

void stage_announce_entry(const Stage *stage) {
    IsomarchSceneInfo info = isomarch_scene_info(stage->scene);
    const char *expected = stage->arguments->entry ? stage->arguments->entry : "sdf";
    if (!info.is_shader && strcmp(info.entry, expected) != 0)
        fprintf(stderr, "%s:%d: note: the distance function is %s; --entry picks another\n", info.file,
                info.line, info.entry);
}

// ---- The frame ----

static void override_camera(const Arguments *arguments, IsomarchCamera *camera) {
    if (arguments->eye.given) memcpy(camera->eye, arguments->eye.coordinates, sizeof camera->eye);
    if (arguments->target.given) memcpy(camera->target, arguments->target.coordinates, sizeof camera->target);
    if (arguments->fov > 0) camera->fov = arguments->fov;
    if (arguments->far > 0) camera->far = arguments->far;
    if (arguments->up.given) memcpy(camera->up, arguments->up.coordinates, sizeof camera->up);
    if (arguments->projection) camera->projection = (IsomarchProjection)arguments->projection;
    if (arguments->aperture.given) camera->aperture = arguments->aperture.value;
    if (arguments->focus > 0) camera->focus = arguments->focus;
    if (arguments->shutter.given) camera->shutter = arguments->shutter.value;
}

// --size is an eye's, and a frame's is that of the whole picture.
static void add_second_eye(const Arguments *arguments, IsomarchFrame *frame) {
    IsomarchStereoLayout layout = (IsomarchStereoLayout)arguments->stereo;
    if (arguments->stereo == STEREO_AUTO)
        layout = arguments->projection == ISOMARCH_PROJECTION_PANORAMA ? ISOMARCH_STEREO_OVER_UNDER
                                                                       : ISOMARCH_STEREO_SIDE_BY_SIDE;
    IsomarchFrame eye = isomarch_frame_complete(frame);
    frame->width = eye.width * (layout == ISOMARCH_STEREO_SIDE_BY_SIDE ? 2 : 1);
    frame->height = eye.height * (layout == ISOMARCH_STEREO_OVER_UNDER ? 2 : 1);
    frame->stereo.layout = layout;
}

IsomarchFrame stage_requested_frame(const Arguments *arguments) {
    IsomarchFrame frame = {.width = arguments->size.width,
                           .height = arguments->size.height,
                           .time = arguments->time,
                           .pass = (IsomarchPass)arguments->pass,
                           .shading = (IsomarchShading)arguments->shading,
                           .transparent = arguments->transparent,
                           .samples = arguments->samples,
                           .steps = arguments->steps,
                           .tolerance = arguments->tolerance,
                           .plain = arguments->plain,
                           .stereo = {.ipd = arguments->ipd, .foveation = arguments->foveation}};
    if (arguments->stereo) add_second_eye(arguments, &frame);
    override_camera(arguments, &frame.camera);
    return frame;
}

bool stage_find_viewpoint(const Arguments *arguments, IsomarchScene *scene, IsomarchFrame *frame,
                          IsomarchError *error) {
    return (arguments->eye.given && arguments->target.given) ||
           isomarch_scene_find_viewpoint(scene, frame, &frame->camera, error);
}

IsomarchCamera stage_adjust_camera(const Arguments *arguments, IsomarchScene *scene,
                                   const IsomarchFrame *frame) {
    IsomarchCamera camera = isomarch_scene_adjust_camera(scene, frame);
    override_camera(arguments, &camera);
    return camera;
}

bool stage_place_camera(const Arguments *arguments, IsomarchScene *scene, IsomarchFrame *frame,
                        IsomarchError *error) {
    if (!stage_find_viewpoint(arguments, scene, frame, error)) return false;
    frame->camera = stage_adjust_camera(arguments, scene, frame);
    return true;
}

void stage_orbit(IsomarchCamera *camera, double radians) {
    if (radians == 0) return; // rounding would move the eye
    const float *up = camera->up;
    double length = hypotf(up[0], hypotf(up[1], up[2])), axis[3], arm[3], height = 0;
    for (int i = 0; i < 3; i++) {
        axis[i] = length > 0 ? up[i] / length : i == 1;
        arm[i] = (double)camera->eye[i] - camera->target[i];
        height += axis[i] * arm[i];
    }
    for (int i = 0; i < 3; i++) {
        double across = axis[(i + 1) % 3] * arm[(i + 2) % 3] - axis[(i + 2) % 3] * arm[(i + 1) % 3];
        camera->eye[i] = (float)(camera->target[i] + arm[i] * cos(radians) + across * sin(radians) +
                                 axis[i] * height * (1 - cos(radians)));
    }
}

static bool has_direction(const IsomarchCamera *camera) {
    return camera->eye[0] != camera->target[0] || camera->eye[1] != camera->target[1] ||
           camera->eye[2] != camera->target[2];
}

Status stage_find_frame(const Stage *stage, IsomarchFrame *frame) {
    IsomarchError error;
    *frame = stage_requested_frame(stage->arguments);
    if (!isomarch_scene_check(stage->scene, frame, &error) ||
        !stage_place_camera(stage->arguments, stage->scene, frame, &error))
        return status_from_error(&error);
    if (has_direction(&frame->camera)) return STATUS_DONE;
    return status_report(STATUS_BAD_USAGE, "the eye is at its target; move one with --eye or --target");
}
