// Pictures stream to their files in bands, so that memory stays flat however large they are.

#include "engine/bands.h"

#include "engine/engine.h"
#include "plan/stereo.h"

#include <stdlib.h>

enum {
    BAND_ALIGNMENT = 64,
    PIXELS_A_BAND = 1 << 18,
    PIXELS_A_GPU_BAND = 1 << 21, // a large GPU has a quarter of a million rays in flight
    RAYS_A_DRAW = 1 << 21,
};
static_assert(BAND_ALIGNMENT % IMAGE_BAND_ALIGNMENT == 0, "the image writer takes our bands");

static int smaller(int a, int b) { return a < b ? a : b; }
static int larger(int a, int b) { return a > b ? a : b; }

bool progress_report(const IsomarchProgress *progress, double fraction, IsomarchError *error) {
    if (!progress || !progress->report || progress->report(progress->user, fraction)) return true;
    return error_set(error, "cancelled");
}

IsomarchFrame bands_complete_frame(IsomarchScene *scene, const IsomarchFrame *frame, bool holds_alpha) {
    IsomarchFrame complete = isomarch_scene_complete_frame(scene, frame);
    plan_set_time(&scene->planner, &complete);
    complete.transparent |= holds_alpha && look_read_choices(&scene->planner).transparent;
    return complete;
}

ImageLayout bands_layout(const IsomarchFrame *frame) {
    return (ImageLayout){.width = frame->width,
                         .height = frame->height,
                         .channels = isomarch_frame_channels(frame),
                         .is_depth = frame->pass == ISOMARCH_PASS_DEPTH};
}

Bands bands_divide(const IsomarchFrame *frame, IsomarchDeviceKind device) {
    int pixels = device == ISOMARCH_DEVICE_GPU ? PIXELS_A_GPU_BAND : PIXELS_A_BAND;
    int rows = smaller(frame->height, BAND_ALIGNMENT * larger(1, pixels / (BAND_ALIGNMENT * frame->width)));
    return (Bands){*frame, rows, (frame->height - 1) / rows + 1};
}

IsomarchFrame bands_frame(const Bands *bands, int index) {
    IsomarchFrame band = bands->frame;
    int top = index * bands->rows;
    band.region = (IsomarchRegion){0, top, band.width, smaller(bands->rows, band.height - top)};
    return band;
}

size_t bands_size(const IsomarchFrame *frame, ImagePixels kind) {
    size_t pixel_size = kind == IMAGE_PIXELS_RGBA8 ? 4 : isomarch_frame_channels(frame) * sizeof(float);
    return pixel_size * frame->region.width * frame->region.height;
}

bool bands_draw(IsomarchScene *scene, const IsomarchFrame *frame, ProgressSpan span, IsomarchError *error) {
    int samples_a_draw = larger(1, RAYS_A_DRAW / (frame->region.width * frame->region.height));
    IsomarchFrame draw = *frame, eye = isomarch_frame_of_eye(frame);
    if (scene->player &&
        !player_advance(scene->player, &eye, span.index ? nullptr : span.progress, &(double){}, error))
        return false;
    for (draw.first_sample = 0; draw.first_sample < frame->samples; draw.first_sample = draw.samples) {
        draw.samples = smaller(draw.first_sample + samples_a_draw, frame->samples);
        double done = span.index + (double)draw.samples / frame->samples;
        if (!isomarch_scene_draw(scene, &draw, nullptr, error) ||
            !progress_report(span.progress, done / span.count, error))
            return false;
    }
    return true;
}

bool bands_read(IsomarchScene *scene, ImagePixels kind, void *pixels, IsomarchError *error) {
    return kind == IMAGE_PIXELS_RGBA8 ? isomarch_scene_read_rgba8(scene, pixels, error)
                                      : isomarch_scene_read_floats(scene, pixels, error);
}

bool bands_from_scene(void *context, const IsomarchFrame *band, ProgressSpan span, ImagePixels kind,
                      void *pixels, IsomarchError *error) {
    return bands_draw(context, band, span, error) && bands_read(context, kind, pixels, error);
}

static bool write_bands(const Bands *bands, ImageWriter *writer, BandSource *source, void *context,
                        const IsomarchProgress *progress, IsomarchError *error) {
    void *pixels = malloc(bands->rows * image_writer_row_size(writer));
    if (!pixels) return error_set(error, "out of memory");
    bool written = progress_report(progress, 0, error);
    for (ProgressSpan span = {progress, 0, bands->count}; written && span.index < span.count; span.index++) {
        IsomarchFrame band = bands_frame(bands, span.index);
        written = source(context, &band, span, image_writer_pixels(writer), pixels, error) &&
                  image_writer_add_band(writer, pixels, band.region.height, error);
    }
    free(pixels);
    return written;
}

bool bands_save(const Bands *bands, const char *path, BandSource *source, void *context,
                const IsomarchProgress *progress, IsomarchError *error) {
    ImageLayout layout = bands_layout(&bands->frame);
    ImageWriter *writer = image_writer_open(path, &layout, error);
    if (!writer) return false;
    if (write_bands(bands, writer, source, context, progress, error))
        return image_writer_commit(writer, error);
    image_writer_discard(writer);
    return false;
}

bool isomarch_scene_save_image(IsomarchScene *scene, const IsomarchFrame *frame, const char *path,
                               const IsomarchProgress *progress, IsomarchError *error) {
    IsomarchFrame whole = bands_complete_frame(scene, frame, image_holds_alpha(path));
    if (!frame_validate(&whole, error) || !isomarch_scene_prepare(scene, &whole, error)) return false;
    Bands bands = bands_divide(&whole, scene->device->kind);
    return bands_save(&bands, path, bands_from_scene, scene, progress, error);
}
