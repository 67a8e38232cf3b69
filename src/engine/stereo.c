// A stereo frame is two pictures on the device, which become one only as they are read.

#include "plan/stereo.h"
#include "engine/engine.h"

#include <stdlib.h>
#include <string.h>

// A word is a float, or the four bytes of a pixel.
typedef struct Picture {
    IrWord *words;
    IsomarchRegion region; // of the frame
    size_t channels;
} Picture;

static IrWord *pixel_at(const Picture *picture, int x, int y) {
    const IsomarchRegion *region = &picture->region;
    return picture->words + picture->channels * ((size_t)(y - region->y) * region->width + (x - region->x));
}

static void copy_row(const Picture *to, const Picture *from, int x, int y, size_t length) {
    IrWord *target = pixel_at(to, x, y);
    const IrWord *source = pixel_at(from, x, y);
    if (to->channels == from->channels) {
        memcpy(target, source, length * to->channels * sizeof *target);
        return;
    }
    for (size_t i = 0; i < length; i++)
        memcpy(target + i * to->channels, source + i * from->channels, to->channels * sizeof *target);
}

// The red filter passes the left eye's brightness rather than its red, so that a blue or green thing is not
// hidden from it.
static float brightness(float red, float green, float blue) {
    return 0.3F * red + 0.59F * green + 0.11F * blue;
}

static void add_red_row(const Picture *to, const Picture *left, int x, int y, size_t length, bool bytes) {
    IrWord *target = pixel_at(to, x, y);
    const IrWord *source = pixel_at(left, x, y);
    for (size_t i = 0; i < length; i++, target += to->channels, source += left->channels) {
        const uint8_t *from = (const uint8_t *)source;
        uint8_t *into = (uint8_t *)target;
        if (bytes) {
            into[0] = (uint8_t)(brightness(from[0], from[1], from[2]) + 0.5F);
            into[3] = into[3] > from[3] ? into[3] : from[3];
        } else if (to->channels >= 3) {
            target[0].f = brightness(source[0].f, source[1].f, source[2].f);
            if (to->channels == 4 && source[3].f > target[3].f) target[3] = source[3];
        }
    }
}

static bool read_eye(IsomarchScene *scene, int eye, bool bytes, const Picture *whole, IsomarchError *error) {
    const IsomarchFrame *frame = &scene->drawn_frame;
    IsomarchRegion shown = stereo_shown_region(frame, eye), place = stereo_place(frame, eye);
    if (!shown.width || !shown.height) return true;
    Picture own = {.region = scene_eye_region(frame, eye), .channels = whole->channels};
    if (!bytes && !scene->player) own.channels = (size_t)scene->drawn->plan.shapes[PLAN_RESULT].channels;
    own.region.x += place.x;
    own.region.y += place.y;
    own.words = malloc(own.channels * own.region.width * own.region.height * sizeof *own.words);
    if (!own.words) return error_set(error, "out of memory");
    bool read = scene_read_eye(scene, eye, bytes, own.words, error);
    for (int x = place.x + shown.x, y = place.y + shown.y; read && y < place.y + shown.y + shown.height;
         y++) {
        if (frame->stereo.layout == ISOMARCH_STEREO_ANAGLYPH && eye == 0)
            add_red_row(whole, &own, x, y, (size_t)shown.width, bytes);
        else
            copy_row(whole, &own, x, y, (size_t)shown.width);
    }
    free(own.words);
    return read;
}

bool stereo_read(IsomarchScene *scene, bool bytes, void *pixels, IsomarchError *error) {
    const IsomarchFrame *frame = &scene->drawn_frame;
    Picture whole = {pixels, frame->region, bytes ? 1 : (size_t)isomarch_frame_channels(frame)};
    return read_eye(scene, 1, bytes, &whole, error) && read_eye(scene, 0, bytes, &whole, error);
}

// A pixel may borrow from anywhere along its row, and the corners of its patch lie up to a patch below it.
IsomarchRegion scene_eye_region(const IsomarchFrame *frame, int eye) {
    if (!frame->stereo.layout) return frame->region;
    IsomarchRegion shown = stereo_shown_region(frame, eye), place = stereo_place(frame, eye);
    if (!shown.height || frame->stereo.layout == ISOMARCH_STEREO_OVER_UNDER) return shown;
    int rows = shown.height + (1 << PLAN_PATCH_SHIFT), rest = place.height - shown.y;
    return (IsomarchRegion){0, shown.y, place.width, rows < rest ? rows : rest};
}
