// The ray's picture is a slice that the painter has drawn. All else here is text and plain shapes.

#include "view/insight.h"

#include "view/theme.h"

#include <stdio.h>

enum { SCALE_WIDTH = 140, SCALE_HEIGHT = 10, CAPTION_ROW = 19 };

static const TextStyle small_style = {FONT_SMALL, COLOR_TEXT, ALIGN_LEFT};

static Color heat_color(double along, const void *) {
    uint8_t rgb[3];
    isomarch_heat_color(along, rgb);
    return (Color)rgb[0] << 24 | (Color)rgb[1] << 16 | (Color)rgb[2] << 8 | 0xff;
}

static void draw_label(Canvas *canvas, Box *row, const char *text) {
    canvas_text(canvas, box_cut_left(row, canvas_text_width(canvas, FONT_SMALL, text) + 1), small_style,
                text);
}

void insight_draw_legend(Canvas *canvas, const State *state, Box line) {
    bool is_heat = state->frame.pass == ISOMARCH_PASS_STEPS;
    if (!is_heat && !state_shows_slice(state)) return;
    char before[64] = "1 step  ", after[64] = "";
    if (is_heat)
        snprintf(after, sizeof after, "  %d, logarithmic", isomarch_frame_complete(&state->frame).steps);
    else
        snprintf(before, sizeof before, "blue is inside  ·  each band is %g",
                 isomarch_slice_band_width(&state->frame));
    float width = canvas_text_width(canvas, FONT_SMALL, before) +
                  canvas_text_width(canvas, FONT_SMALL, after) + (float)(2 * PADDING + is_heat * SCALE_WIDTH);
    if (width > line.width) return;
    Box pill = box_cut_left(&line, width), row = box_inset(pill, PADDING, 0);
    canvas_rounded(canvas, pill, pill.height / 2, COLOR_CARD);
    draw_label(canvas, &row, before);
    if (!is_heat) return;
    canvas_gradient(canvas, box_inset(box_cut_left(&row, SCALE_WIDTH), 0, (row.height - SCALE_HEIGHT) / 2),
                    false, heat_color, nullptr);
    draw_label(canvas, &row, after);
}

static void draw_captions(Canvas *canvas, const IsomarchRay *ray, Box box) {
    static const char *const ENDS[] = {[ISOMARCH_RAY_HIT] = "A hit",
                                       [ISOMARCH_RAY_MISSED] = "A miss",
                                       [ISOMARCH_RAY_EXHAUSTED] = "Out of steps"};
    char text[160];
    snprintf(text, sizeof text, "%s after %d step%s, %.3g away", ENDS[ray->end], ray->step_count,
             ray->step_count == 1 ? "" : "s", ray->travelled);
    Box row = box_cut_top(&box, CAPTION_ROW);
    canvas_text(canvas, box_cut_right(&row, 16), (TextStyle){FONT_TEXT, COLOR_MUTED, ALIGN_RIGHT}, "×");
    canvas_text(canvas, row, (TextStyle){FONT_BOLD, COLOR_TEXT, ALIGN_LEFT}, text);
    int length = 0;
    for (int i = 0; i < ray->step_count && length < (int)sizeof text - 16; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%.2g", i ? ",  " : "",
                           ray->distances[i]);
    canvas_text(canvas, box_cut_top(&box, CAPTION_ROW), (TextStyle){FONT_SMALL, COLOR_MUTED, ALIGN_LEFT},
                text);
}

void insight_declare_ray(Ui *ui, State *state, Box room) {
    Canvas *canvas = ui->canvas;
    const PainterStatus *painted = &state->painted;
    if (!state->ray.is_wanted || !painted->has_ray) return;
    float x = ((float)state->ray.x + 0.5F) / canvas->scale, y = ((float)state->ray.y + 0.5F) / canvas->scale;
    canvas_disc(canvas, x, y, 5, COLOR_TEXT);
    canvas_disc(canvas, x, y, 3, COLOR_SELECTED);

    Box card = {0, 0, RAY_PICTURE_WIDTH + 2 * PADDING, RAY_PICTURE_HEIGHT + 2 * CAPTION_ROW + 2 * PADDING};
    card.x = room.x + room.width - card.width;
    card.y = room.y + room.height - card.height;
    if (box_contains(card, x, y)) card.y = room.y;
    canvas_rounded(canvas, card, CARD_RADIUS, COLOR_CARD);
    Box picture = box_inset(card, PADDING, PADDING - 3);
    draw_captions(canvas, &painted->ray, box_cut_top(&picture, 2 * CAPTION_ROW + 3));
    picture.height = RAY_PICTURE_HEIGHT;
    canvas_image(canvas, LAYER_RAY, painted->ray_width, painted->ray_height, picture);
    if (ui_touch(ui, card) == TOUCH_PRESS) state->ray.is_wanted = false;
}
