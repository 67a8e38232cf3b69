// Streams samples of the field. Points on the surface are drawn evenly from a mesh, and then slid onto the
// true surface by Newton's method; those that do not arrive, as on a cap, are drawn again.

#include "engine/bands.h"
#include "engine/mesh.h"
#include "io/npy.h"
#include "io/zip.h"
#include "mesh/box.h"
#include "mesh/scatter.h"

#include <errno.h>
#include <float.h>
#include <string.h>
#include <strings.h>

enum { BATCH = 1 << 16, DEFAULT_COUNT = 100000, DEFAULT_RESOLUTION = 128, NEWTON_STEPS = 4 };

static const size_t MOST_POINTS = (size_t)1 << 40;

typedef enum SampleKind { SAMPLE_UNIFORM, SAMPLE_NEAR, SAMPLE_SURFACE, SAMPLE_KIND_COUNT } SampleKind;

typedef struct Sampler {
    IsomarchScene *scene;
    IsomarchSampleOptions options; // with each default written out
    const IsomarchProgress *progress;
    IsomarchError *error;
    OutputFile file;
    Arena arena;
    IsomarchMesh *mesh;
    const double *areas;
    uint64_t random;
    float points[BATCH][3], results[BATCH][4];
} Sampler;

static bool evaluate(Sampler *sampler, bool gradient, size_t count) {
    return scene_evaluate(sampler->scene, &(IsomarchFrame){.time = sampler->options.time}, gradient,
                          *sampler->points, count, *sampler->results, sampler->error);
}

static bool report_written(const Sampler *sampler, size_t done, size_t total) {
    if (ferror(sampler->file.stream))
        return error_at(sampler->error, sampler->file.path, 0, "cannot write: %s", strerror(errno));
    return progress_report(sampler->progress, (double)done / (double)total, sampler->error);
}

// ---- Grids ----

static bool write_grid(Sampler *sampler, IsomarchSampleReport *report) {
    const IsomarchSampleOptions *options = &sampler->options;
    const IsomarchBox *box = &options->bounds;
    double side = box_longest_side(box),
           cell = options->cell > 0 ? options->cell : side / fmax(options->resolution - 1, 1);
    if (side / cell > ISOMARCH_MAX_RESOLUTION)
        return error_set(sampler->error,
                         "a spacing of %g would make %.0f points along a side, and the limit is %d", cell,
                         side / cell, ISOMARCH_MAX_RESOLUTION);
    *report = (IsomarchSampleReport){.count = 1, *box, .cell = (float)cell};
    for (int axis = 0; axis < 3; axis++) {
        report->count *= report->shape[axis] =
            1 + (size_t)ceil((box->high[axis] - box->low[axis]) / cell - 1e-3);
        report->bounds.high[axis] = (float)(box->low[axis] + cell * (double)(report->shape[axis] - 1));
    }
    npy_put_header(sampler->file.stream, report->shape, 3);
    size_t at[3] = {};
    for (size_t done = 0, count; done < report->count; done += count) {
        count = report->count - done < BATCH ? report->count - done : BATCH;
        for (size_t i = 0; i < count; i++) {
            for (int axis = 0; axis < 3; axis++)
                sampler->points[i][axis] = (float)(box->low[axis] + cell * (double)at[axis]);
            for (int axis = 2; axis >= 0 && ++at[axis] == report->shape[axis]; axis--) at[axis] = 0;
        }
        if (!evaluate(sampler, false, count)) return false;
        fwrite(sampler->results, sizeof(float), count, sampler->file.stream);
        if (!report_written(sampler, done + count, report->count)) return false;
    }
    return true;
}

// ---- Points ----

// How far Newton's method would move a point: infinite if it cannot tell.
static double gap_of(const float *result) {
    if (result[0] == 0) return 0;
    double gap = result[0] / vector_length(vector_from(result + 1));
    return isnan(gap) ? INFINITY : gap;
}

// Leaves those that arrive at the front, and their number in `count`.
static bool draw_on_surface(Sampler *sampler, size_t *count) {
    Surface surface = surface_of(sampler->mesh);
    double cell = sampler->mesh->report.cell;
    for (size_t i = 0; i < *count; i++)
        scatter_on_surface(&sampler->random, &surface, sampler->areas, sampler->points[i]);
    for (int step = 0; step <= NEWTON_STEPS; step++) {
        if (!evaluate(sampler, true, *count)) return false;
        size_t kept = 0;
        for (size_t i = 0; i < *count; i++) {
            Vector point = vector_from(sampler->points[i]);
            double gap = gap_of(sampler->results[i]),
                   allowed = step < NEWTON_STEPS ? cell / (1 + step)
                                                 : 1e-3 * cell + 4 * FLT_EPSILON * vector_length(point);
            if (!(fabs(gap) <= allowed)) continue;
            if (gap != 0 && step < NEWTON_STEPS)
                point = vector_subtract(point,
                                        vector_scale(vector_unit(vector_from(sampler->results[i] + 1)), gap));
            vector_store(point, sampler->points[kept]);
            kept += box_excess(&sampler->options.bounds, sampler->points[kept]) <= 0;
        }
        *count = kept;
    }
    return true;
}

// Draws up to `count` points, and leaves their number there.
static bool draw_points(Sampler *sampler, SampleKind kind, size_t *count) {
    enum { FEWEST_TRIED = 1024 };
    size_t drawn = *count < FEWEST_TRIED ? FEWEST_TRIED : *count;
    if (kind != SAMPLE_UNIFORM && !draw_on_surface(sampler, &drawn)) return false;
    if (!drawn)
        return error_set(
            sampler->error,
            "no point reaches the surface: the bounds may hold none of it, or the field may jump there");
    if (drawn < *count) *count = drawn;
    for (size_t i = 0; i < *count; i++) {
        if (kind == SAMPLE_UNIFORM)
            scatter_in_box(&sampler->random, &sampler->options.bounds, sampler->points[i]);
        if (kind == SAMPLE_NEAR) scatter_about(&sampler->random, sampler->options.spread, sampler->points[i]);
    }
    return evaluate(sampler, true, *count);
}

static bool stream_points(Sampler *sampler, FILE *const *arrays, size_t total) {
    const size_t wanted[] = {sampler->options.uniform, sampler->options.near, sampler->options.surface};
    size_t done = 0;
    for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        for (size_t left = wanted[kind], count; left; left -= count) {
            count = left < BATCH ? left : BATCH;
            if (!draw_points(sampler, kind, &count)) return false;
            fwrite(sampler->points, sizeof *sampler->points, count, arrays[0]);
            for (size_t i = 0; i < count; i++) {
                fwrite_unlocked(sampler->results[i], sizeof(float), 1, arrays[1]);
                fwrite_unlocked(sampler->results[i] + 1, sizeof(float), 3, arrays[2]);
            }
            if (!report_written(sampler, done += count, total)) return false;
        }
    }
    return true;
}

static bool write_points(Sampler *sampler, IsomarchSampleReport *report) {
    static const char *const NAMES[] = {"position.npy", "distance.npy", "gradient.npy"};
    const IsomarchSampleOptions *options = &sampler->options;
    *report = (IsomarchSampleReport){options->uniform + options->near + options->surface,
                                     .bounds = options->bounds};
    Zip zip = {.stream = sampler->file.stream, .large = true};
    FILE *arrays[COUNT_OF(NAMES)];
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        size_t shape[] = {report->count, i == 1 ? 1 : 3};
        arrays[i] = zip_add_stored(&zip, NAMES[i], NPY_HEADER_SIZE + shape[0] * shape[1] * sizeof(float));
        npy_put_header(arrays[i], shape, i == 1 ? 1 : 2);
    }
    bool written = stream_points(sampler, arrays, report->count);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) fclose(arrays[i]);
    return zip_finish(&zip) && written;
}

// ---- Both ----

static bool prepare(Sampler *sampler, bool is_grid) {
    IsomarchSampleOptions *options = &sampler->options;
    if (!options->resolution && !options->cell) options->resolution = DEFAULT_RESOLUTION;
    IsomarchMeshOptions meshing = {options->resolution, options->cell, options->bounds,
                                   .time = options->time};
    if (!mesh_validate(&meshing, sampler->error)) return false;
    if (options->uniform > MOST_POINTS || options->near > MOST_POINTS || options->surface > MOST_POINTS)
        return error_set(sampler->error, "too many points (the limit is %zu of each kind)", MOST_POINTS);
    if (!(options->spread >= 0 && isfinite(options->spread)))
        return error_set(sampler->error, "the spread must be finite, and not negative");
    bool counted = options->uniform || options->near || options->surface;
    if (is_grid && counted)
        return error_at(sampler->error, sampler->file.path, 0,
                        "an .npy file holds a grid: for points, name an .npz file");
    if (!counted) options->uniform = options->near = options->surface = DEFAULT_COUNT;
    if (!is_grid && (options->near || options->surface)) {
        if (!(sampler->mesh = scene_mesh(sampler->scene, &meshing, false, nullptr, sampler->error)))
            return false;
        Surface surface = surface_of(sampler->mesh);
        sampler->areas = scatter_sum_areas(&sampler->arena, &surface);
    }
    IsomarchBox solid = sampler->mesh ? sampler->mesh->report.bounds : options->bounds;
    if (!(box_longest_side(&solid) > 0) &&
        !scene_find_bounds(sampler->scene, options->time, &solid, sampler->error))
        return false;
    if (!(box_longest_side(&options->bounds) > 0))
        options->bounds = box_grown(solid, box_longest_side(&solid) / 10);
    if (!options->spread) options->spread = box_longest_side(&solid) / 100;
    return true;
}

bool isomarch_scene_save_samples(IsomarchScene *scene, const IsomarchSampleOptions *options, const char *path,
                                 IsomarchSampleReport *report, const IsomarchProgress *progress,
                                 IsomarchError *error) {
    const char *extension = strrchr(path, '.');
    bool is_grid = extension && !strcasecmp(extension, ".npy");
    if (!is_grid && (!extension || strcasecmp(extension, ".npz") != 0))
        return error_at(error, path, 0, "the name must end in .npz, for points, or .npy, for a grid");
    Arena arena = {};
    Sampler *sampler = ARENA_NEW(&arena, Sampler, 1);
    sampler->scene = scene;
    sampler->options = *options;
    sampler->progress = progress;
    sampler->error = error;
    sampler->random = options->seed;
    bool saved = output_file_open(&sampler->file, path, error) && prepare(sampler, is_grid) &&
                 (is_grid ? write_grid : write_points)(sampler, report) &&
                 output_file_commit(&sampler->file, error);
    output_file_discard(&sampler->file);
    isomarch_mesh_destroy(sampler->mesh);
    arena_free(&sampler->arena);
    arena_free(&arena);
    return saved;
}
