// isomarch render: a still picture.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/stage.h"

#include <string.h>
#include <strings.h>

static Status render(const Stage *stage) {
    stage_announce_entry(stage);
    IsomarchFrame frame;
    Status status = stage_find_frame(stage, &frame);
    if (status != STATUS_DONE) return status;
    Job job;
    IsomarchError error;
    job_start(&job, "Rendering");
    bool saved =
        isomarch_scene_save_image(stage->scene, &frame, stage->arguments->output, &job.progress, &error);
    return job_finish(&job, saved, &error);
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
    .groups = OPTIONS_OUTPUT | OPTIONS_SHARED,
    .description = "Draws the scene. The extension of FILE picks the format: .png is sRGB, as a\n"
                   "screen shows it; .exr and .pfm hold linear 32-bit floats.",
    .examples = "isomarch render scene.glsl -o picture.png\n"
                "isomarch render scene.glsl -o poster.exr --size 3840x2160 --samples 16\n"
                "isomarch render scene.glsl -o side.png --eye -3,1,0 --target 0,0,0 --fov 30\n"
                "isomarch render scene.glsl -o depth.pfm --pass depth --set radius=0.8",
    .run = run,
};
