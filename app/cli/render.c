// isomarch render: a still picture.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/share.h"
#include "cli/stage.h"

#include <string.h>
#include <strings.h>

static Status render(const Stage *stage) {
    stage_announce_entry(stage);
    IsomarchFrame frame;
    IsomarchShare share;
    Status status = share_from_arguments(stage->arguments, &share);
    if (status == STATUS_DONE) status = stage_find_frame(stage, &frame);
    if (status != STATUS_DONE) return status;
    Job job;
    IsomarchError error;
    IsomarchTally tally;
    job_start(&job, share.assemble ? "Assembling" : "Rendering");
    bool saved = isomarch_scene_save_poster(stage->scene, &frame, &share, stage->arguments->output,
                                            &job.progress, &tally, &error);
    status = job_finish(&job, saved, &error);
    share_report(&tally, "tile");
    return status;
}

static bool names_an_image(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && (strcasecmp(extension, ".png") == 0 || strcasecmp(extension, ".exr") == 0 ||
                         strcasecmp(extension, ".pfm") == 0);
}

static Status run(const Arguments *arguments) {
    if (names_an_image(arguments->output)) return stage_run(arguments, render);
    return status_report(STATUS_BAD_USAGE, "the output '%s' must end in .png, .exr or .pfm",
                         arguments->output);
}

const Command command_render = {
    .name = "render",
    .summary = "draw a still picture as PNG, EXR or PFM",
    .operands = {"SCENE"},
    .output = "FILE",
    .groups = OPTIONS_OUTPUT | OPTIONS_FARM | OPTIONS_STEREO | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Draws the scene. The extension of FILE picks the format: .png is sRGB, as a\n"
                   "screen shows it; .exr and .pfm hold linear 32-bit floats.",
    .examples = "isomarch render scene.glsl -o picture.png\n"
                "isomarch render scene.glsl -o poster.exr --size 3840x2160 --samples 16\n"
                "isomarch render scene.glsl -o side.png --eye -3,1,0 --target 0,0,0 --fov 30\n"
                "isomarch render scene.glsl -o depth.pfm --pass depth --set radius=0.8",
    .run = run,
};
