// isomarch mesh: the scene as a closed triangle mesh.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/stage.h"

#include <stdio.h>

static void print_report(const Arguments *arguments, const IsomarchMeshReport *report) {
    const float *low = report->bounds.low, *high = report->bounds.high;
    fprintf(stderr, "%s: %zu triangles, %zu vertices, from cells of %.4g\n", arguments->output,
            report->triangles, report->vertices, report->cell);
    fprintf(stderr, "size %.6g x %.6g x %.6g, volume %.7g, area %.7g\n", high[0] - low[0], high[1] - low[1],
            high[2] - low[2], report->volume, report->area);
    fprintf(stderr, "%s, %zu triangles with no area, %zu self-intersections\n",
            report->manifold ? "closed and manifold" : "NOT closed and manifold", report->degenerate,
            report->self_intersections);
    if (report->thickening > 0)
        fprintf(stderr,
                "note: much of the surface is thinner than a cell, so all of it is thickened by %.3g; "
                "--no-thickening prevents that\n",
                report->thickening);
    if (arguments->triangles && !arguments->error && report->triangles > (size_t)arguments->triangles)
        fprintf(stderr,
                "warning: fewer triangles would not leave the mesh sound; a lower --resolution may\n");
}

static Status mesh(const Stage *stage) {
    stage_announce_entry(stage);
    const Arguments *arguments = stage->arguments;
    IsomarchMeshOptions meshing = {.resolution = arguments->resolution,
                                   .cell = arguments->cell,
                                   .bounds = arguments->bounds,
                                   .offset = arguments->offset,
                                   .no_thickening = arguments->no_thickening,
                                   .time = arguments->time,
                                   .triangles = (size_t)arguments->triangles,
                                   .error = arguments->error,
                                   .scale = arguments->scale,
                                   .z_up = arguments->z_up,
                                   .unit = (IsomarchUnit)arguments->unit};
    Job job;
    IsomarchError error;
    IsomarchMeshReport report;
    job_start(&job, "Meshing");
    bool saved =
        isomarch_scene_save_mesh(stage->scene, &meshing, arguments->output, &report, &job.progress, &error);
    Status status = job_finish(&job, saved, &error);
    if (saved) print_report(arguments, &report);
    return status;
}

static Status run(const Arguments *arguments) { return stage_run_on_grid(arguments, mesh); }

const Command command_mesh = {
    .name = "mesh",
    .summary = "make a closed triangle mesh: STL, OBJ, PLY, GLB or 3MF",
    .operands = {"SCENE"},
    .output = "FILE",
    .groups = OPTIONS_OUTPUT | OPTIONS_GRID | OPTIONS_MESH | OPTIONS_SCENE | OPTIONS_DEVICE,
    .description = "The mesh is closed and manifold, and keeps sharp edges. The extension picks the\n"
                   "format. Lengths in options are in the scene's units, before --scale.",
    .examples = "isomarch mesh scene.glsl -o part.stl --scale 20 --z-up\n"
                "isomarch mesh scene.glsl -o model.glb --resolution 512 --triangles 50000\n"
                "isomarch mesh gyroid.glsl -o block.3mf --bounds -1,-1,-1,1,1,1 --units cm",
    .run = run,
};
