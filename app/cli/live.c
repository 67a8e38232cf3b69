// Hands the steps of stage.h to a live program.

#include "cli/live.h"

#include "cli/stage.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool set_parameters(const void *arguments, IsomarchScene *scene, IsomarchError *error) {
    return stage_set_parameters(arguments, scene, error);
}

static bool find_viewpoint(const void *arguments, IsomarchScene *scene, IsomarchFrame *frame,
                           IsomarchError *error) {
    return stage_find_viewpoint(arguments, scene, frame, error);
}

static IsomarchCamera adjust_camera(const void *arguments, IsomarchScene *scene, const IsomarchFrame *frame) {
    return stage_adjust_camera(arguments, scene, frame);
}

LiveOptions live_options(const Arguments *arguments) {
    return (LiveOptions){.device = stage_device_options(arguments),
                         .scene = stage_scene_options(arguments),
                         .frame = stage_requested_frame(arguments),
                         .hooks = {set_parameters, find_viewpoint, adjust_camera, arguments}};
}

Status live_from_arguments(const Arguments *arguments, LiveOptions *live) {
    *live = live_options(arguments);
    // A broken scene may yet be mended, but a missing one is more likely a mistyped name.
    if (access(live->scene.path, R_OK) == 0) return STATUS_DONE;
    fprintf(stderr, "%s: error: cannot read the scene: %s\n", live->scene.path, strerror(errno));
    return STATUS_FAILED;
}
