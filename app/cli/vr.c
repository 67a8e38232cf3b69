// isomarch vr: the headset, which is in app/xr.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/live.h"

#ifdef ISOMARCH_XR

#include "xr/vr.h"

// A headset has its own lenses, whatever the scene's camera says, and time for one sample.
static Arguments suit_to_headset(Arguments arguments) {
    arguments.projection = ISOMARCH_PROJECTION_PERSPECTIVE;
    arguments.aperture = arguments.shutter = (Amount){.given = true};
    arguments.stereo = STEREO_OFF;
    arguments.transparent = false;
    if (!arguments.samples) arguments.samples = 1;
    if (!arguments.shading) arguments.shading = ISOMARCH_SHADING_DIRECT;
    return arguments;
}

static Status run(const Arguments *given) {
    if (given->device == ISOMARCH_DEVICE_CPU)
        return status_report(STATUS_BAD_USAGE,
                             "vr draws on the headset's GPU; 'view --stereo' can use the CPU");
    Arguments arguments = suit_to_headset(*given);
    VrOptions vr = {.frames = arguments.frames};
    Status status = live_from_arguments(&arguments, &vr.live);
    if (status != STATUS_DONE) return status;
    Job job;
    IsomarchError error;
    job_start(&job, "Showing");
    vr.progress = job.progress;
    return job_finish(&job, vr_run(&vr, &error), &error);
}

#else

static Status run(const Arguments *) {
    return status_report(STATUS_FAILED, "this build has no OpenXR; configure it with -DISOMARCH_XR=ON");
}

#endif

const Command command_vr = {
    .name = "vr",
    .summary = "fly through a scene in an OpenXR headset",
    .operands = {"SCENE"},
    .groups = OPTIONS_BENCH | OPTIONS_STEREO | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Shows the scene in a headset, and reloads it at every save. The left stick\n"
                   "flies, the right turns and climbs, the grips scale the world, and B goes back\n"
                   "to the start. To hold the frame rate it gives up detail in the periphery, and\n"
                   "then resolution. --size is an eye's, by default what the runtime recommends.",
    .examples = "isomarch vr scene.glsl\n"
                "isomarch vr scene.glsl --eye 0,1.6,3 --target 0,1,0 --ipd 0.01 --foveate",
    .run = run,
};
