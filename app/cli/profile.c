// isomarch profile: where a frame's time goes.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/profile_output.h"
#include "cli/stage.h"

#include <string.h>
#include <strings.h>

static Status present(const Arguments *arguments, const IsomarchProfile *profile) {
    IsomarchError error;
    if (arguments->output && !isomarch_profile_save_report(profile, arguments->output, &error))
        return status_from_error(&error);
    if (!arguments->json)
        profile_print_summary(profile);
    else if (profile_print_json(profile) != STATUS_DONE)
        return STATUS_FAILED;
    if (!arguments->budget || profile->milliseconds <= arguments->budget) return STATUS_DONE;
    fflush(stdout);
    return status_report(STATUS_FAILED, "the frame takes %.4g ms, which is over the budget of %.4g ms",
                         profile->milliseconds, arguments->budget);
}

static Status profile_scene(const Stage *stage) {
    stage_announce_entry(stage);
    IsomarchFrame frame;
    Status status = stage_find_frame(stage, &frame);
    if (status != STATUS_DONE) return status;
    Job job;
    IsomarchError error;
    job_start(&job, "Profiling");
    IsomarchProfileOptions wanted = {
        .frames = stage->arguments->frames, .budget = stage->arguments->budget, .progress = job.progress};
    IsomarchProfile *profile = isomarch_profile_create(stage->scene, &frame, &wanted, &error);
    status = job_finish(&job, profile, &error);
    if (profile) status = present(stage->arguments, profile);
    isomarch_profile_destroy(profile);
    return status;
}

static Status run(const Arguments *arguments) {
    const char *extension = arguments->output ? strrchr(arguments->output, '.') : ".html";
    if (extension && (!strcasecmp(extension, ".html") || !strcasecmp(extension, ".htm")))
        return stage_run(arguments, profile_scene);
    return status_report(STATUS_BAD_USAGE,
                         "the output '%s' must end in .html; --json writes to standard output",
                         arguments->output);
}

const Command command_profile = {
    .name = "profile",
    .summary = "show where a frame's time goes, and what is wrong with the field",
    .operands = {"SCENE"},
    .groups = OPTIONS_OUTPUT | OPTIONS_PROFILE | OPTIONS_BENCH | OPTIONS_STEREO | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Times a frame of one sample a pixel, and counts its work by stage, function and\n"
                   "line. Checks the field, and looks for cheaper settings that keep the picture.\n"
                   "-o adds an HTML report, with heat maps and the annotated source.",
    .examples = "isomarch profile scene.glsl\n"
                "isomarch profile scene.glsl -o report.html\n"
                "isomarch profile scene.glsl --size 1920x1080 --budget 11.1ms --json",
    .run = run,
};
