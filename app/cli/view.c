// isomarch view: the live window, which is in app/view.

#include "cli/command.h"
#include "cli/live.h"

#ifdef ISOMARCH_WINDOW

#include "view/view.h"

static Status run(const Arguments *arguments) {
    LiveOptions view;
    Status status = live_from_arguments(arguments, &view);
    if (status != STATUS_DONE) return status;
    IsomarchError error;
    return view_run(&view, &error) ? STATUS_DONE : status_from_error(&error);
}

#else

static Status run(const Arguments *) {
    return status_report(STATUS_FAILED, "this build has no window; configure it with -DISOMARCH_WINDOW=ON");
}

#endif

const Command command_view = {
    .name = "view",
    .summary = "explore a scene in a window that follows your edits",
    .operands = {"SCENE"},
    .groups = OPTIONS_STEREO | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Opens a window on the scene, with a control for each parameter, and reloads it\n"
                   "whenever it or a file that it includes is saved. H lists the keys. P saves a\n"
                   "screenshot, and prints the render command that draws it again. At rest the\n"
                   "picture refines to --samples, by default 16 or more. --time starts paused.",
    .examples = "isomarch view scene.glsl\n"
                "isomarch view scene.glsl --size 1920x1080 --set radius=0.8 --time 2.5",
    .run = run,
};
