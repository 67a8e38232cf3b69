// Jobs that end in a file. They stream, so that memory stays flat however large the file is.

#include "base/file.h"
#include "engine/engine.h"
#include "io/image.h"
#include "io/npy.h"
#include "plan/inputs.h"

#include <stdlib.h>

// Pieces are large enough to keep every core busy, and small enough that progress moves and a cancel is soon
// heard. Their sizes never depend on timing, so that a job always gives the same bytes.
enum {
    BAND_ALIGNMENT = 64,
    PIXELS_A_BAND = 1 << 18,
    PIXELS_A_GPU_BAND = 1 << 21, // a large GPU has a quarter of a million rays in flight
    RAYS_A_DRAW = 1 << 21,
    POINTS_A_BATCH = 1 << 18,
};
_Static_assert(BAND_ALIGNMENT % IMAGE_BAND_ALIGNMENT == 0, "the image writer takes our bands");

static int smaller(int a, int b) { return a < b ? a : b; }
static int larger(int a, int b) { return a > b ? a : b; }

static bool report_progress(const IsomarchProgress *progress, double fraction, IsomarchError *error) {
    if (!progress || !progress->report || progress->report(progress->user, fraction)) return true;
    return error_set(error, "cancelled");
}

// ---- Pictures ----

// Draws the frame's region, a few samples at a time.
static bool draw_band(IsomarchScene *scene, const IsomarchFrame *band, const IsomarchProgress *progress,
                      IsomarchError *error) {
    const IsomarchRegion *region = &band->region;
    int samples = band->pass == ISOMARCH_PASS_COLOR ? band->samples : 1;
    int samples_a_draw = larger(1, RAYS_A_DRAW / (region->width * region->height));
    IsomarchFrame draw = *band;
    for (draw.first_sample = 0; draw.first_sample < samples; draw.first_sample = draw.samples) {
        draw.samples = smaller(draw.first_sample + samples_a_draw, samples);
        double rows_done = region->y + (double)region->height * draw.samples / samples;
        if (!isomarch_scene_draw(scene, &draw, NULL, error) ||
            !report_progress(progress, rows_done / band->height, error))
            return false;
    }
    return true;
}

static bool read_band(IsomarchScene *scene, ImagePixels kind, void *pixels, IsomarchError *error) {
    return kind == IMAGE_PIXELS_RGBA8 ? isomarch_scene_read_rgba8(scene, pixels, error)
                                      : isomarch_scene_read_floats(scene, pixels, error);
}

static bool write_bands(IsomarchScene *scene, const IsomarchFrame *frame, ImageWriter *writer,
                        const IsomarchProgress *progress, IsomarchError *error) {
    int band_pixels = scene->device->kind == ISOMARCH_DEVICE_GPU ? PIXELS_A_GPU_BAND : PIXELS_A_BAND;
    int band_rows = BAND_ALIGNMENT * larger(1, band_pixels / (BAND_ALIGNMENT * frame->width));
    void *pixels = malloc(smaller(band_rows, frame->height) * image_writer_row_size(writer));
    if (!pixels) return error_set(error, "out of memory");
    bool written = report_progress(progress, 0, error);
    IsomarchFrame band = *frame;
    for (int y = 0; written && y < frame->height; y += band_rows) {
        band.region = (IsomarchRegion){0, y, frame->width, smaller(band_rows, frame->height - y)};
        written = draw_band(scene, &band, progress, error) &&
                  read_band(scene, image_writer_pixels(writer), pixels, error) &&
                  image_writer_add_band(writer, pixels, band.region.height, error);
    }
    free(pixels);
    return written;
}

bool isomarch_scene_save_image(IsomarchScene *scene, const IsomarchFrame *frame, const char *path,
                               const IsomarchProgress *progress, IsomarchError *error) {
    IsomarchFrame whole = scene_complete_frame(scene, frame);
    plan_set_time(&scene->planner, &whole);
    whole.transparent |= look_read_choices(&scene->planner).transparent && image_holds_alpha(path);
    if (!frame_validate(&whole, error) || !isomarch_scene_prepare(scene, &whole, error)) return false;
    ImageLayout layout = {.width = whole.width,
                          .height = whole.height,
                          .channels = isomarch_frame_channels(&whole),
                          .is_depth = whole.pass == ISOMARCH_PASS_DEPTH};
    ImageWriter *writer = image_writer_open(path, &layout, error);
    if (!writer) return false;
    if (write_bands(scene, &whole, writer, progress, error)) return image_writer_commit(writer, error);
    image_writer_discard(writer);
    return false;
}

// ---- Numbers ----

static bool write_results(IsomarchScene *scene, const IsomarchEvaluation *evaluation, NpyReader *reader,
                          OutputFile *file, const IsomarchProgress *progress, IsomarchError *error) {
    size_t columns = evaluation->gradient ? 4 : 1;
    float *points = malloc(POINTS_A_BATCH * (reader->columns + columns) * sizeof(float));
    if (!points) return error_set(error, "out of memory");
    float *results = points + POINTS_A_BATCH * reader->columns;
    bool written =
        npy_write_header(file, reader->rows, columns, error) && report_progress(progress, 0, error);
    while (written && reader->next_row < reader->rows) {
        size_t left = reader->rows - reader->next_row;
        size_t count = left < POINTS_A_BATCH ? left : POINTS_A_BATCH;
        written = npy_reader_read(reader, points, count, error) &&
                  isomarch_scene_evaluate(scene, evaluation, points, count, results, error) &&
                  npy_write_values(file, results, count * columns, error) &&
                  report_progress(progress, (double)reader->next_row / (double)reader->rows, error);
    }
    free(points);
    return written;
}

static bool save_results(IsomarchScene *scene, const IsomarchEvaluation *evaluation, NpyReader *reader,
                         const char *path, const IsomarchProgress *progress, IsomarchError *error) {
    OutputFile file;
    if (!output_file_open(&file, path, error)) return false;
    if (write_results(scene, evaluation, reader, &file, progress, error))
        return output_file_commit(&file, error);
    output_file_discard(&file);
    return false;
}

bool isomarch_scene_evaluate_file(IsomarchScene *scene, const IsomarchEvaluation *evaluation,
                                  const char *points_path, const char *results_path,
                                  const IsomarchProgress *progress, IsomarchError *error) {
    NpyReader reader;
    if (!npy_reader_open(&reader, points_path, 3, error)) return false;
    bool saved = save_results(scene, evaluation, &reader, results_path, progress, error);
    npy_reader_close(&reader);
    return saved;
}
