// isomarch view: the live window, which is in app/view.

#include "cli/command.h"
#include "cli/stage.h"

#ifdef ISOMARCH_WINDOW

#include "view/view.h"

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

static Status run(const Arguments *arguments) {
    ViewOptions view = {.device = stage_device_options(arguments),
                        .scene = stage_scene_options(arguments),
                        .frame = stage_requested_frame(arguments),
                        .hooks = {set_parameters, find_viewpoint, adjust_camera, arguments}};
    // The window waits for a broken scene to be mended, but a missing one is more likely a mistyped name.
    if (access(view.scene.path, R_OK) != 0) {
        fprintf(stderr, "%s: error: cannot read the scene: %s\n", view.scene.path, strerror(errno));
        return STATUS_FAILED;
    }
    IsomarchError error;
    return view_run(&view, &error) ? STATUS_DONE : status_from_error(&error);
}

#else

static Status run(const Arguments *arguments) {
    (void)arguments;
    return status_report(STATUS_FAILED, "this build has no window; configure it with -DISOMARCH_WINDOW=ON");
}

#endif

const Command command_view = {
    .name = "view",
    .summary = "explore a scene in a window that follows your edits",
    .operands = {"SCENE"},
    .groups = OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Opens a window on the scene, with a control for each parameter, and reloads it\n"
                   "whenever it or a file that it includes is saved. H lists the keys. P saves a\n"
                   "screenshot, and prints the render command that draws it again. At rest the\n"
                   "picture refines to --samples, by default 16 or more. --time starts paused.",
    .examples = "isomarch view scene.glsl\n"
                "isomarch view scene.glsl --size 1920x1080 --set radius=0.8 --time 2.5",
    .run = run,
};
