// isomarch sample: training points, or a dense grid, as NumPy files.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/stage.h"

#include <jansson.h>

// A grid is of no use without its place in space.
static Status print_report(const IsomarchSampleReport *report) {
    const float *low = report->bounds.low, *high = report->bounds.high;
    const size_t *shape = report->shape;
    json_t *figures = json_pack("{s:I, s:[fff], s:[fff]}", "count", (json_int_t)report->count, "low", low[0],
                                low[1], low[2], "high", high[0], high[1], high[2]);
    if (!figures) return status_report(STATUS_FAILED, "cannot make JSON");
    if (*shape) {
        json_object_set_new(figures, "shape",
                            json_pack("[iii]", (int)shape[0], (int)shape[1], (int)shape[2]));
        json_object_set_new(figures, "cell", json_real(report->cell));
    }
    json_dumpf(figures, stdout, JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(figures);
    return STATUS_DONE;
}

static Status sample(const Stage *stage) {
    stage_announce_entry(stage);
    const Arguments *arguments = stage->arguments;
    IsomarchSampleOptions sampling = {.uniform = (size_t)arguments->uniform,
                                      .near = (size_t)arguments->near,
                                      .surface = (size_t)arguments->surface,
                                      .spread = arguments->spread,
                                      .seed = (uint64_t)arguments->seed,
                                      .resolution = arguments->resolution,
                                      .cell = arguments->cell,
                                      .bounds = arguments->bounds,
                                      .time = arguments->time};
    Job job;
    IsomarchError error;
    IsomarchSampleReport report;
    job_start(&job, "Sampling");
    bool saved = isomarch_scene_save_samples(stage->scene, &sampling, arguments->output, &report,
                                             &job.progress, &error);
    Status status = job_finish(&job, saved, &error);
    return saved ? print_report(&report) : status;
}

static Status run(const Arguments *arguments) { return stage_run_on_grid(arguments, sample); }

const Command command_sample = {
    .name = "sample",
    .summary = "write training points (.npz) or a dense grid of distances (.npy)",
    .operands = {"SCENE"},
    .output = "FILE",
    .groups = OPTIONS_OUTPUT | OPTIONS_GRID | OPTIONS_SAMPLE | OPTIONS_SCENE | OPTIONS_DEVICE,
    .description = "An .npz file gets position, distance and gradient: uniform points, then near\n"
                   "ones, then surface ones; 100000 of each unless a count is given. An .npy file\n"
                   "gets distances on a grid, indexed [x, y, z]. Prints the bounds as JSON.",
    .examples = "isomarch sample scene.glsl -o train.npz --near 500000 --uniform 50000 --seed 1\n"
                "isomarch sample scene.glsl -o grid.npy --resolution 64 --bounds -1,-1,-1,1,1,1",
    .run = run,
};
