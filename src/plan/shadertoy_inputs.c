// Gives Shadertoy's uniforms the values that the site would.

#include "plan/shadertoy_inputs.h"

#include <math.h>
#include <string.h>
#include <time.h>

static int at_least_one(int value) { return value > 1 ? value : 1; }
static int to_even(int value) { return value + value % 2; }
static int bottom_of(const IsomarchFrame *frame) {
    return frame->height - frame->region.y - frame->region.height;
}

static ShadertoySize finest_size(const ShadertoyImage *image, const IsomarchFrame *frame) {
    const IsomarchRegion *region = &frame->region;
    switch (image->extent) {
    case SHADERTOY_FRAME: return (ShadertoySize){frame->width, frame->height};
    case SHADERTOY_QUADS:
        return (ShadertoySize){to_even(region->x % 2 + region->width),
                               to_even(bottom_of(frame) % 2 + region->height)};
    case SHADERTOY_REGION: return (ShadertoySize){region->width, region->height};
    default: return (ShadertoySize){image->size[0], image->size[1]};
    }
}

// A buffer has whole quads, for its derivatives. Samplers know its true size.
ShadertoySize shadertoy_image_size(const ShadertoyImage *image, const IsomarchFrame *frame) {
    ShadertoySize size = finest_size(image, frame);
    size = (ShadertoySize){at_least_one(size.width >> image->level),
                           at_least_one(size.height >> image->level) * image->size[2]};
    if (image->is_strip) size.width = 2 * size.width + 1 + SHADERTOY_MOST_LEVELS;
    return image->extent == SHADERTOY_FRAME ? (ShadertoySize){to_even(size.width), to_even(size.height)}
                                            : size;
}

static void set_support(Shadertoy *shader, const char *name, const void *words) {
    const FrontUniform *uniform = front_find_uniform(shader->support, name);
    memcpy(&shader->uniforms.items[uniform->slot], words, uniform->size * sizeof(IrWord));
}

static void set(Shadertoy *shader, const ShadertoyProgram *pass, const char *name, const double *values,
                size_t count) {
    const FrontUniform *uniform = front_find_uniform(pass->program, name);
    if (uniform) front_store_uniform(uniform, values, count, &shader->uniforms.items[pass->first_slot]);
}

static void set_everywhere(Shadertoy *shader, const char *name, const double values[4]) {
    for (size_t i = 0; i < shader->programs.count; i++)
        set(shader, &shader->programs.items[i], name, values, 4);
}

void shadertoy_set_parameter(Shadertoy *shader, const IsomarchParameter *parameter) {
    set_everywhere(shader, parameter->name, parameter->value);
}

static int presses(uint8_t changes) { return (changes + 1) / 2 % 128; }
static bool was_pressed(uint8_t changes, uint8_t earlier) { return presses(changes) != presses(earlier); }
// A tap that is over between two frames still counts for one.
static bool is_held(uint8_t changes, uint8_t earlier) { return changes % 2 || was_pressed(changes, earlier); }

void shadertoy_paint_keyboard(const ShadertoyMoment *moment, uint32_t texels[3 * SHADERTOY_KEYS]) {
    for (int key = 0; key < SHADERTOY_KEYS; key++) {
        uint8_t now = moment->input.key_changes[key], earlier = moment->earlier_input.key_changes[key];
        const bool rows[] = {is_held(now, earlier), was_pressed(now, earlier), presses(now) % 2};
        for (int row = 0; row < 3; row++)
            texels[row * SHADERTOY_KEYS + key] = rows[row] ? 0xFF0000FF : 0xFF000000;
    }
}

static void set_mouse(Shadertoy *shader, const IsomarchFrame *frame, const ShadertoyMoment *moment) {
    const IsomarchInput *input = &moment->input;
    uint8_t now = input->button_changes, earlier = moment->earlier_input.button_changes;
    double width = frame->width, height = frame->height;
    set_everywhere(shader, "iMouse",
                   (double[]){round(input->pointer[0] * width), round(input->pointer[1] * height),
                              round(input->click[0] * width) * (is_held(now, earlier) ? 1 : -1),
                              round(input->click[1] * height) * (was_pressed(now, earlier) ? 1 : -1)});
}

// Except in a live session the date is fixed, so that a command always gives the same picture.
static void set_date(Shadertoy *shader, const ShadertoyMoment *moment) {
    struct tm date = {.tm_year = 2020 - 1900, .tm_mon = 1, .tm_mday = 1, .tm_hour = 10, .tm_min = 10};
    struct timespec now = {};
    if (moment->input.is_live && timespec_get(&now, TIME_UTC)) localtime_r(&now.tv_sec, &date);
    double seconds = 3600 * date.tm_hour + 60 * date.tm_min + date.tm_sec +
                     (moment->input.is_live ? 1e-9 * (double)now.tv_nsec : moment->time);
    set_everywhere(shader, "iDate", (double[]){1900 + date.tm_year, date.tm_mon, date.tm_mday, seconds});
}

static void set_sizes(Shadertoy *shader, const ShadertoyProgram *pass, const IsomarchFrame *frame) {
    double sizes[SHADERTOY_CHANNELS][3] = {};
    for (int i = 0; i < SHADERTOY_CHANNELS; i++) {
        const ShadertoyImage *image = &shader->images.items[pass->channels[i]];
        ShadertoySize size = finest_size(image, frame);
        memcpy(sizes[i], (double[]){size.width, size.height, image->size[2] == 6 ? 1 : image->size[2]},
               sizeof sizes[i]);
    }
    set(shader, pass, "iChannelResolution", (const double *)sizes, sizeof sizes / sizeof(double));
    bool is_cube = pass->name == SHADERTOY_CUBE_A;
    set(shader, pass, "iResolution",
        (double[]){is_cube ? SHADERTOY_CUBE_SIDE : frame->width,
                   is_cube ? SHADERTOY_CUBE_SIDE : frame->height, 1},
        3);
}

void shadertoy_set_frame(Shadertoy *shader, const IsomarchFrame *frame, const PlanView *view,
                         const ShadertoyMoment *moment) {
    set_support(shader, "frame_size", (int32_t[]){frame->width, frame->height});
    set_support(shader, "region",
                (int32_t[]){frame->region.x, bottom_of(frame), frame->region.width, frame->region.height});
    set_support(shader, "camera_to_world", view->camera_to_world);
    set_support(shader, "projection", view->projection);
    const double times[] = {moment->time, moment->time, moment->time, moment->time};
    set_everywhere(shader, "iTime", times);
    set_everywhere(shader, "iGlobalTime", times);
    set_everywhere(shader, "iChannelTime", times);
    set_everywhere(shader, "iFrame", (double[4]){moment->index});
    set_everywhere(shader, "iTimeDelta", (double[4]){moment->time_step});
    set_everywhere(shader, "iFrameRate", (double[4]){1 / moment->time_step});
    set_everywhere(shader, "iSampleRate", (double[4]){44100});
    set_mouse(shader, frame, moment);
    set_date(shader, moment);
    for (size_t i = 0; i < shader->programs.count; i++) set_sizes(shader, &shader->programs.items[i], frame);
    plan_run_preludes(&shader->lowering, shader->uniforms.items);
}

void shadertoy_set_step(Shadertoy *shader, const IsomarchFrame *frame, const ShadertoyStep *step) {
    const ShadertoyImage *output = &shader->images.items[step->output];
    ShadertoySize size = finest_size(output, frame);
    set_support(shader, "step_size", (int32_t[]){size.width, size.height, output->size[2]});
    set_support(shader, "step_level", &(int32_t){output->level});
}
