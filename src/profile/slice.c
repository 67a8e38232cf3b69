// A slice with a ray drawn over it, in memory or as a file.

#include "base/file.h"
#include "engine/bands.h"
#include "io/data_url.h"
#include "io/movie.h"
#include "plan/inputs.h"
#include "profile/marks.h"
#include "profile/profile.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { FRAME_RATE = 25, PAUSE = FRAME_RATE };

typedef struct Slice {
    Arena arena;
    IsomarchFrame frame;
    const IsomarchRay *ray; // or null
    uint8_t *pixels;        // with no ray on them
} Slice;

static IsomarchFrame frame_of_slice(const IsomarchFrame *frame) {
    IsomarchFrame slice = {frame->width, frame->height, .camera = frame->camera, .time = frame->time,
                           .pass = ISOMARCH_PASS_SLICE};
    slice.camera.projection = ISOMARCH_PROJECTION_DEFAULT;
    slice.camera.aperture = slice.camera.shutter = 0;
    return isomarch_frame_complete(&slice);
}

double isomarch_slice_band_width(const IsomarchFrame *frame) {
    IsomarchFrame slice = frame_of_slice(frame);
    return plan_band_width(&slice.camera);
}

static void paint_ray(const IsomarchRay *ray, const IsomarchFrame *frame, double steps, uint8_t *pixels) {
    Arena arena = {};
    Marks marks = marks_of_ray(&arena, ray, frame, steps);
    marks_paint(&marks, pixels, frame->width, frame->height);
    arena_free(&arena);
}

bool isomarch_scene_draw_slice(IsomarchScene *scene, const IsomarchFrame *frame, const IsomarchRay *ray,
                               uint8_t *pixels, IsomarchError *error) {
    IsomarchFrame slice = frame_of_slice(frame);
    if (!isomarch_scene_draw(scene, &slice, nullptr, error) ||
        !isomarch_scene_read_rgba8(scene, pixels, error))
        return false;
    if (ray) paint_ray(ray, &slice, INFINITY, pixels);
    return true;
}

static bool save_svg(Slice *slice, const char *path, IsomarchError *error) {
    int width = slice->frame.width, height = slice->frame.height;
    Text text = {.arena = &slice->arena};
    text_format(
        &text,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" "
        "height=\"%d\" viewBox=\"0 0 %d %d\">\n<desc>A slice through a distance field, in bands %g "
        "wide</desc>\n"
        "<image width=\"%d\" height=\"%d\" xlink:href=\"%s\"/>\n",
        width, height, width, height, plan_band_width(&slice->frame.camera), width, height,
        data_url_of_picture(&slice->arena, slice->pixels, width, height));
    if (slice->ray) {
        Marks marks = marks_of_ray(&slice->arena, slice->ray, &slice->frame, INFINITY);
        marks_write_svg(&marks, slice->ray, &text);
    }
    text_format(&text, "</svg>\n");
    return file_write(path, text.chars, text.length, error);
}

static bool save_png(Slice *slice, const char *path, IsomarchError *error) {
    if (slice->ray) paint_ray(slice->ray, &slice->frame, INFINITY, slice->pixels);
    ImageLayout layout = bands_layout(&slice->frame);
    ImageWriter *writer = image_writer_open(path, &layout, error);
    if (!writer) return false;
    if (image_writer_add_band(writer, slice->pixels, layout.height, error))
        return image_writer_commit(writer, error);
    image_writer_discard(writer);
    return false;
}

// The whole march shows before and after. Its first steps are slow enough to follow, and the many short ones
// at the end go by quickly.
static bool save_movie(Slice *slice, const char *path, const IsomarchProgress *progress,
                       IsomarchError *error) {
    MovieLayout layout = {slice->frame.width, slice->frame.height, FRAME_RATE, .rate_denominator = 1,
                          .is_diagram = true};
    MovieWriter *writer =
        movie_validate(path, &layout, error) ? movie_writer_open(path, &layout, error) : nullptr;
    if (!writer) return false;
    size_t size = 4 * profile_pixels(&slice->frame);
    uint8_t *pixels = arena_allocate(&slice->arena, size);
    double steps = slice->ray->step_count;
    int moving = (int)(FRAME_RATE * fmin(1 + 0.4 * steps, 6)), count = moving + 2 * PAUSE;
    bool written = true;
    for (int i = 0; written && i < count; i++) {
        double along = (double)(i - PAUSE) / moving;
        if (i == 0 || (along >= 0 && along <= 1)) {
            memcpy(pixels, slice->pixels, size);
            paint_ray(slice->ray, &slice->frame, i > 0 && along < 1 ? pow(steps + 1, along) - 1 : steps,
                      pixels);
        }
        written = movie_writer_add(writer, pixels, size, error) &&
                  progress_report(progress, (i + 1.0) / count, error);
    }
    if (written) return movie_writer_commit(writer, error);
    movie_writer_discard(writer);
    return false;
}

static bool ends_in(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

bool isomarch_slice_validate_path(const char *path, bool has_ray, IsomarchError *error) {
    if (ends_in(path, ".png") || ends_in(path, ".svg")) return true;
    if (!movie_is_named(path))
        return error_set(error, "the output '%s' must end in .png, .svg, .gif, .mp4 or .webm", path);
    return has_ray || error_set(error, "the animation '%s' needs a ray to show", path);
}

bool isomarch_scene_save_slice(IsomarchScene *scene, const IsomarchFrame *frame, const IsomarchRay *ray,
                               const char *path, const IsomarchProgress *progress, IsomarchError *error) {
    Slice slice = {.frame = frame_of_slice(frame), .ray = ray};
    if (!isomarch_slice_validate_path(path, ray, error) || !profile_validate_frame(&slice.frame, error))
        return false;
    slice.pixels = arena_allocate(&slice.arena, 4 * profile_pixels(&slice.frame));
    bool saved = isomarch_scene_draw_slice(scene, frame, nullptr, slice.pixels, error) &&
                 (ends_in(path, ".svg")   ? save_svg(&slice, path, error)
                  : ends_in(path, ".png") ? save_png(&slice, path, error)
                                          : save_movie(&slice, path, progress, error));
    arena_free(&slice.arena);
    return saved;
}
