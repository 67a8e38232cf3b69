// Maps are PNG and plots are SVG, so the report needs no script.

#include "profile/charts.h"

#include "io/data_url.h"
#include "profile/profile.h"

#include <math.h>
#include <string.h>

// ---- Maps ----

enum { WIDEST_MAP = 1920 };

void isomarch_heat_color(double heat, uint8_t rgb[3]) {
    static const double STOPS[4][3] = {{0, 0, 0.03}, {0.45, 0.1, 0.5}, {0.95, 0.45, 0.15}, {1, 1, 0.7}};
    double along = 3 * fmin(fmax(heat, 0), 1);
    int stop = (int)fmin(along, 2);
    for (int i = 0; i < 3; i++)
        rgb[i] =
            (uint8_t)lround(255 * (STOPS[stop][i] + (along - stop) * (STOPS[stop + 1][i] - STOPS[stop][i])));
}

// A large frame is shown with one pixel for each square of `step` a side.
typedef struct Map {
    Arena arena;
    int step, width, height;
    uint8_t *pixels;
} Map;

static Map map_of_picture(const IsomarchProfile *profile) {
    const IsomarchFrame *frame = &profile->frame;
    Map map = {.step = ((int)fmax(frame->width, frame->height) - 1) / WIDEST_MAP + 1};
    map.width = (frame->width - 1) / map.step + 1;
    map.height = (frame->height - 1) / map.step + 1;
    map.pixels = ARENA_NEW(&map.arena, uint8_t, (size_t)4 * map.width * map.height);
    for (size_t y = 0; y < (size_t)map.height; y++)
        for (size_t x = 0; x < (size_t)map.width; x++)
            memcpy(&map.pixels[4 * (y * map.width + x)],
                   &profile->picture[4 * (y * frame->width + x) * map.step], 4);
    return map;
}

static void open_figure(Text *page, Map *map, const char *name) {
    text_format(page, "<figure><img alt=\"%s\" width=\"%d\" height=\"%d\" src=\"%s\">\n", name, map->width,
                map->height, data_url_of_picture(&map->arena, map->pixels, map->width, map->height));
    arena_free(&map->arena);
}

void charts_add_picture(Text *page, const IsomarchProfile *profile) {
    Map map = map_of_picture(profile);
    open_figure(page, &map, "The frame");
    text_format(page, "<figcaption>The frame</figcaption></figure>\n");
}

static void add_legend(Text *page, double low, double high) {
    enum { STOPS = 4, TICKS = 5 };
    text_format(page, "<div class=\"legend\"><div style=\"background:linear-gradient(90deg");
    for (int i = 0; i < STOPS; i++) {
        uint8_t rgb[3];
        isomarch_heat_color(i / (STOPS - 1.0), rgb);
        text_format(page, ",rgb(%d %d %d)", rgb[0], rgb[1], rgb[2]);
    }
    text_format(page, ")\"></div>");
    for (int i = 0; i < TICKS; i++) {
        double value = low * pow(high / low, i / (TICKS - 1.0));
        text_format(page, "<span>%.*f</span>", value < 10, value);
    }
    text_format(page, "</div>\n");
}

void charts_add_heat_map(Text *page, const IsomarchProfile *profile, const float *map, const char *caption) {
    float low = INFINITY, high = 0;
    for (size_t i = 0; i < profile_pixels(&profile->frame); i++) {
        low = fminf(low, map[i]);
        high = fmaxf(high, map[i]);
    }
    low = fmaxf(low, 1);
    high = fmaxf(high, 2 * low);
    Map heat = map_of_picture(profile);
    uint8_t *pixel = heat.pixels;
    for (size_t y = 0; y < (size_t)heat.height; y++)
        for (size_t x = 0; x < (size_t)heat.width; x++, pixel += 4) {
            isomarch_heat_color(
                logf(map[(y * profile->frame.width + x) * heat.step] / low) / logf(high / low), pixel);
            pixel[3] = UINT8_MAX;
        }
    open_figure(page, &heat, caption);
    add_legend(page, low, high);
    text_format(page, "<figcaption>%s</figcaption></figure>\n", caption);
}

// Each is a spot, so that a single ray shows.
void charts_add_exhausted(Text *page, const IsomarchProfile *profile) {
    static const uint8_t SPOT[4] = {255, 230, 60, 255};
    Map map = map_of_picture(profile);
    for (uint8_t *pixel = map.pixels; pixel < map.pixels + (size_t)4 * map.width * map.height; pixel += 4) {
        memset(pixel, (pixel[0] + 2 * pixel[1] + pixel[2]) / 10, 3);
        pixel[3] = UINT8_MAX;
    }
    for (size_t i = 0; profile->steps.exhausted && i < profile_pixels(&profile->frame); i++) {
        if (profile->steps.map[i] < (float)profile->frame.steps) continue;
        int column = (int)(i % profile->frame.width) / map.step,
            row = (int)(i / profile->frame.width) / map.step;
        for (int y = row - (row > 0); y <= row + 1 && y < map.height; y++)
            for (int x = column - (column > 0); x <= column + 1 && x < map.width; x++)
                memcpy(&map.pixels[4 * ((size_t)y * map.width + x)], SPOT, sizeof SPOT);
    }
    open_figure(page, &map, "Rays that ran out of steps");
    text_format(
        page,
        "<figcaption>Rays that ran out of steps, in yellow: %zu, with a limit of %d</figcaption></figure>\n",
        profile->steps.exhausted, profile->frame.steps);
}

// ---- Plots ----

enum { LEFT = 60, TOP = 14, PLOT_HEIGHT = 170, BOTTOM = TOP + PLOT_HEIGHT };

static void open_plot(Text *page, int width) {
    text_format(page, "<figure><svg viewBox=\"0 0 %d %d\" role=\"img\">\n", LEFT + width + 24, BOTTOM + 40);
}

static void add_label(Text *page, double x, double y, const char *anchor, const char *text) {
    text_format(page, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, text);
}

// A level line, with its value at the left. `height` is from 0 to 1.
static void add_level(Text *page, int width, double height, const char *value) {
    double y = BOTTOM - height * PLOT_HEIGHT;
    text_format(page, "<path class=\"grid\" d=\"M%d %.1fh%d\"/>", LEFT, y, width);
    add_label(page, LEFT - 6, y + 4, "end", value);
}

// The few rays that take many steps matter, so the height is logarithmic.
void charts_add_histogram(Text *page, const IsomarchStepCounts *steps, const char *unit) {
    enum { WIDTH = 896, LABEL_EVERY = 4 };
    const double bar = (double)WIDTH / ISOMARCH_STEP_BINS;
    double decades = 1;
    for (int i = 0; i < ISOMARCH_STEP_BINS; i++)
        decades = fmax(decades, ceil(log10((double)steps->bins[i] + 1)));
    open_plot(page, WIDTH);
    for (int i = 0; i <= decades; i++)
        add_level(page, WIDTH, (i + 0.3) / (decades + 0.3), arena_format(page->arena, "%.0f", pow(10, i)));
    for (int i = 0; i < ISOMARCH_STEP_BINS; i++) {
        int first = i * steps->bin_width;
        if (i % LABEL_EVERY == 0)
            add_label(page, LEFT + i * bar, BOTTOM + 16, "middle", arena_format(page->arena, "%d", first));
        if (!steps->bins[i]) continue;
        double height = PLOT_HEIGHT * (log10((double)steps->bins[i]) + 0.3) / (decades + 0.3);
        text_format(page,
                    "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"><title>%d to %d %s: %zu "
                    "pixels</title></rect>\n",
                    LEFT + i * bar, BOTTOM - height, bar - 2, height, first, first + steps->bin_width - 1,
                    unit, steps->bins[i]);
    }
    add_label(page, LEFT + WIDTH / 2.0, BOTTOM + 34, "middle", unit);
    text_format(page, "</svg><figcaption>Pixels by their %s, on a logarithmic scale</figcaption></figure>\n",
                unit);
}

// From 0 to 1: no error, and then a decade for each fifth.
static double place_error(double error) { return error > 0 ? fmax(1 + log10(error) / 5, 0) : 0; }

void charts_add_sweep(Text *page, const IsomarchSweep *sweep, IsomarchSetting setting) {
    enum { WIDTH = 250, LABEL_WIDTH = 26, LABEL_HEIGHT = 11 };
    static const char *const NAMES[ISOMARCH_SETTING_COUNT] = {"Step limit", "Far distance",
                                                              "Tolerance, in pixels"};
    static const char *const ERRORS[] = {"0", "0.01", "0.1", "1", "10", "100"};
    const IsomarchTrial *trials = sweep->trials[setting];
    double slowest = 1e-6, x[ISOMARCH_TRIALS], y[ISOMARCH_TRIALS];
    for (int row = 0; row < ISOMARCH_SETTING_COUNT; row++)
        for (int i = 0; i < ISOMARCH_TRIALS; i++)
            slowest = fmax(slowest, 1.1 * sweep->trials[row][i].milliseconds);
    open_plot(page, WIDTH);
    text_format(page, "<rect class=\"kept\" x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>", LEFT, TOP,
                WIDTH * place_error(ISOMARCH_KEPT_ERROR), PLOT_HEIGHT);
    for (int i = 0; i <= 2; i++)
        add_level(page, WIDTH, i / 2.0, arena_format(page->arena, "%.3g ms", slowest * i / 2));
    for (int i = 0; i <= 5; i++) add_label(page, LEFT + WIDTH * i / 5.0, BOTTOM + 16, "middle", ERRORS[i]);
    add_label(page, LEFT + WIDTH / 2.0, BOTTOM + 34, "middle", "% of the pixels that change");
    text_format(page, "<polyline points=\"");
    for (int i = 0; i < ISOMARCH_TRIALS; i++) {
        x[i] = LEFT + WIDTH * place_error(trials[i].error);
        y[i] = BOTTOM - PLOT_HEIGHT * trials[i].milliseconds / slowest;
        text_format(page, "%.1f,%.1f ", x[i], y[i]);
    }
    text_format(page, "\"/>\n");
    for (int i = 0; i < ISOMARCH_TRIALS; i++) {
        const char *value = arena_format(page->arena, "%.4g", trials[i].settings[setting]);
        text_format(page,
                    "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\"><title>%s: %.3g ms, %.3f%%</title></circle>",
                    x[i], y[i], value, trials[i].milliseconds, 100 * trials[i].error);
        bool crowded = false; // by a later label
        for (int j = i + 1; j < ISOMARCH_TRIALS; j++)
            crowded |= fabs(x[i] - x[j]) < LABEL_WIDTH && fabs(y[i] - y[j]) < LABEL_HEIGHT;
        if (!crowded) add_label(page, x[i] + 7, y[i] - 5, "start", value);
    }
    text_format(page, "</svg><figcaption>%s</figcaption></figure>\n", NAMES[setting]);
}
