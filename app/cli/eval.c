// isomarch eval: the distance, and optionally its gradient, at the points of a NumPy file.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/stage.h"

static Status evaluate(const Stage *stage) {
    stage_announce_entry(stage);
    const Arguments *arguments = stage->arguments;
    IsomarchEvaluation evaluation = {.time = arguments->time, .gradient = arguments->gradient};
    Job job;
    IsomarchError error;
    job_start(&job, "Evaluating");
    bool saved = isomarch_scene_evaluate_file(stage->scene, &evaluation, arguments->operands[1],
                                              arguments->output, &job.progress, &error);
    return job_finish(&job, saved, &error);
}

static Status run(const Arguments *arguments) {
    Status status = stage_protect_input(arguments, arguments->operands[1]);
    return status == STATUS_DONE ? stage_run(arguments, evaluate) : status;
}

const Command command_eval = {
    .name = "eval",
    .summary = "compute distances and gradients at the points of a NumPy file",
    .operands = {"SCENE", "POINTS.npy"},
    .output = "RESULTS.npy",
    .groups = OPTIONS_OUTPUT | OPTIONS_EVAL | OPTIONS_SCENE | OPTIONS_DEVICE,
    .description = "Reads float32 or float64 points of shape (N, 3), and writes their N distances\n"
                   "as float32. Both files stream, so they may be larger than memory.",
    .examples = "isomarch eval scene.glsl points.npy -o distances.npy\n"
                "isomarch eval scene.glsl points.npy -o slopes.npy --gradient --time 2.5",
    .run = run,
};
