// isomarch bench: times whole frames, and prints the figures as JSON.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/stage.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { DEFAULT_FRAMES = 10, FRAMES_A_SECOND = 60 };
static const double RADIANS_A_FRAME = 0.5 * M_PI / 180;

// Time passes and the eye circles its target, so that no frame can reuse the work of the one before.
static IsomarchFrame advance(const IsomarchFrame *first, int index) {
    IsomarchFrame frame = *first;
    stage_orbit(&frame.camera, index * RADIANS_A_FRAME);
    frame.time += (float)index / FRAMES_A_SECOND;
    return frame;
}

static Status time_frames(const Stage *stage, const IsomarchFrame *first, double *times, int count) {
    Job job;
    IsomarchError error;
    job_start(&job, "Timing");
    bool drawn = true;
    for (int i = 0; drawn && i < count; i++) {
        IsomarchFrame frame = advance(first, i);
        drawn = isomarch_scene_draw(stage->scene, &frame, &times[i], &error) &&
                job.progress.report(job.progress.user, (i + 1.0) / count);
    }
    return job_finish(&job, drawn, &error);
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Sorts the times.
static Status print_figures(const Stage *stage, double compile_milliseconds, double *times, int count) {
    double first = times[0], total = 0;
    for (int i = 0; i < count; i++) total += times[i];
    qsort(times, count, sizeof *times, compare_times);
    double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
    json_error_t error;
    json_t *figures = json_pack_ex(&error, 0, "{sf sf sf sf ss si}", "ms", median, "mean_ms", total / count,
                                   "first_frame_ms", first, "compile_ms", compile_milliseconds, "device",
                                   isomarch_device_name(stage->device), "frames", count);
    if (!figures) return status_report(STATUS_FAILED, "cannot make JSON: %s", error.text);
    json_dumpf(figures, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(figures);
    return STATUS_DONE;
}

static Status measure(const Stage *stage, const IsomarchFrame *frame, double *times, int count) {
    IsomarchError error;
    Stopwatch stopwatch = stopwatch_start();
    if (!isomarch_scene_prepare(stage->scene, frame, &error)) return status_from_error(&error);
    double compile_milliseconds = stage->compile_milliseconds + stopwatch_milliseconds(&stopwatch);
    Status status = time_frames(stage, frame, times, count);
    return status == STATUS_DONE ? print_figures(stage, compile_milliseconds, times, count) : status;
}

static Status bench(const Stage *stage) {
    stage_announce_entry(stage);
    IsomarchFrame frame;
    Status status = stage_find_frame(stage, &frame);
    if (status != STATUS_DONE) return status;
    if (!frame.samples) frame.samples = 1;
    int count = stage->arguments->frames ? stage->arguments->frames : DEFAULT_FRAMES;
    double *times = calloc(count, sizeof *times);
    status = times ? measure(stage, &frame, times, count) : status_report(STATUS_FAILED, "out of memory");
    free(times);
    return status;
}

static Status run(const Arguments *arguments) { return stage_run(arguments, bench); }

const Command command_bench = {
    .name = "bench",
    .summary = "time frames, and print the figures as JSON",
    .operands = {"SCENE"},
    .groups = OPTIONS_BENCH | OPTIONS_STEREO | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Draws whole frames, each 1/60 s later and half a degree further round the\n"
                   "target. Prints one JSON object: ms (the median frame), mean_ms, first_frame_ms,\n"
                   "compile_ms, device and frames.",
    .examples = "isomarch bench scene.glsl --frames 20\n"
                "isomarch bench scene.glsl --plain --device cpu --threads 1 --no-cache",
    .run = run,
};
