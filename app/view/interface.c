// Lays out the window, and draws the parts that only tell: status, errors, notices and help.

#include "view/interface.h"

#include "view/controls.h"
#include "view/insight.h"
#include "view/theme.h"

#include <stdio.h>

enum { PILL_HEIGHT = 26, TEXT_ROW = 19 };

static void draw_picture(Canvas *canvas, const PainterStatus *painted) {
    if (painted->width == 0)
        canvas_fill(canvas, canvas->bounds, COLOR_BACKDROP);
    else if (painted->sharp_rows == 0 || painted->sharp_rows < painted->full_height)
        canvas_picture(canvas, LAYER_PREVIEW, painted->width, painted->height, painted->height);
    if (painted->sharp_rows > 0)
        canvas_picture(canvas, LAYER_SHARP, painted->full_width, painted->full_height, painted->sharp_rows);
}

// ---- The bottom line ----

// A rounded label, with a bar beneath while the progress is between 0 and 1.
static void draw_pill(Canvas *canvas, Box box, Font font, const char *text, double progress) {
    canvas_rounded(canvas, box, PILL_HEIGHT / 2.0F, COLOR_CARD);
    box = box_inset(box, PADDING, 0);
    canvas_text(canvas, box, (TextStyle){font, COLOR_TEXT, ALIGN_LEFT}, text);
    if (progress > 0 && progress < 1)
        canvas_fill(canvas, (Box){box.x, box.y + box.height - 2, box.width * (float)progress, 2},
                    COLOR_ACCENT);
}

static float pill_width(const Canvas *canvas, Font font, const char *text, Box room) {
    return fminf(canvas_text_width(canvas, font, text) + 2 * PADDING, room.width);
}

static void draw_status(Canvas *canvas, const State *state, Box *line) {
    const PainterStatus *painted = &state->painted;
    char text[512], rest[64] = "";
    int samples = state->frame.pass == ISOMARCH_PASS_COLOR ? state->frame.samples : 1;
    if (painted->refined == 1)
        snprintf(rest, sizeof rest, "  ·  now %d×%d, %d sample%s", painted->full_width, painted->full_height,
                 samples, samples == 1 ? "" : "s");
    snprintf(text, sizeof text, "%.1f ms at %d×%d%s  ·  %s", painted->milliseconds, painted->width,
             painted->height, rest, state->device_name);
    draw_pill(canvas, box_cut_right(line, pill_width(canvas, FONT_SMALL, text, *line)), FONT_SMALL, text,
              painted->refined);
}

static void draw_notice(Canvas *canvas, const State *state, Box line) {
    const char *text = state->painted.saving ? "Saving a screenshot…  Esc cancels" : state->notice;
    if (!*text) return;
    draw_pill(canvas, box_cut_right(&line, pill_width(canvas, FONT_TEXT, text, line)), FONT_TEXT, text,
              state->painted.saving ? state->painted.saved : 0);
}

// ---- Errors ----

// Wraps the message into the box, as far as it goes, and returns the height used. Draws only if asked.
static float lay_out_message(Canvas *canvas, Box box, const char *message, bool draw) {
    float top = box.y;
    while (*message && box.height >= TEXT_ROW) {
        char line[512];
        message = canvas_wrap(canvas, FONT_CODE, box.width, message, line, sizeof line);
        Box row = box_cut_top(&box, TEXT_ROW);
        if (draw) canvas_text(canvas, row, (TextStyle){FONT_CODE, COLOR_TEXT, ALIGN_LEFT}, line);
    }
    return box.y - top;
}

static void draw_error(Canvas *canvas, const State *state, Box room) {
    enum { WIDEST = 900 };
    Box card = {room.x, room.y, fminf(room.width, WIDEST), room.height};
    Box inside = box_inset(card, PADDING, PADDING - 4), heading = box_cut_top(&inside, ROW);
    card.height -= inside.height - lay_out_message(canvas, inside, state_error(state), false);
    canvas_rounded(canvas, card, CARD_RADIUS, COLOR_ERROR_CARD);

    const char *title = state->load_error.message[0] ? "The scene has an error" : "This view cannot be drawn";
    canvas_text(canvas,
                box_cut_left(&heading, fminf(canvas_text_width(canvas, FONT_BOLD, title), heading.width)),
                (TextStyle){FONT_BOLD, COLOR_BAD, ALIGN_LEFT}, title);
    if (state->painted.width > 0 && heading.width > 200)
        canvas_text(canvas, heading, (TextStyle){FONT_SMALL, COLOR_MUTED, ALIGN_RIGHT},
                    "showing the last good picture");
    lay_out_message(canvas, inside, state_error(state), true);
}

// ---- Help ----

static void draw_help_line(Canvas *canvas, Box row, const HelpLine *line) {
    if (!line->keys) {
        canvas_text(canvas, row, (TextStyle){FONT_BOLD, COLOR_ACCENT, ALIGN_LEFT}, line->action);
        return;
    }
    canvas_text(canvas, box_cut_left(&row, 104), (TextStyle){FONT_TEXT, COLOR_TEXT, ALIGN_LEFT}, line->keys);
    canvas_text(canvas, row, (TextStyle){FONT_TEXT, COLOR_MUTED, ALIGN_LEFT}, line->action);
}

// Two columns, split at the last heading before the middle.
static void draw_help(Canvas *canvas) {
    enum { WIDTH = 680, HELP_ROW = 22, BORDER = 24, SECTION_GAP = 10 };
    int count = 0;
    while (controls_help[count].action) count++;
    int split = count / 2;
    while (split && controls_help[split].keys) split--;

    Box bounds = canvas->bounds;
    float height = (float)((count - split) * HELP_ROW + 2 * SECTION_GAP + 2 * BORDER);
    Box card = box_inset(bounds, fmaxf(bounds.width - WIDTH, 0) / 2, (bounds.height - height) / 2);
    canvas_fill(canvas, bounds, 0x00000070);
    canvas_rounded(canvas, card, CARD_RADIUS, COLOR_CARD | 0xff);
    Box right = box_inset(card, BORDER, BORDER - 2), left = box_cut_left(&right, right.width / 2 - 8);
    for (int i = 0; i < count; i++) {
        Box *column = i < split ? &left : &right;
        if (!controls_help[i].keys && i != 0 && i != split) box_cut_top(column, SECTION_GAP);
        draw_help_line(canvas, box_cut_top(column, HELP_ROW), &controls_help[i]);
    }
}

// ---- The whole ----

void interface_declare(Panel *panel, Ui *ui, State *state) {
    Canvas *canvas = ui->canvas;
    if (state->help_shown && ui->event.kind == EVENT_PRESS) {
        state->help_shown = false;
        ui->event.kind = EVENT_NONE;
    }
    draw_picture(canvas, &state->painted);
    Box room = box_inset(canvas->bounds, MARGIN, MARGIN);
    if (!state->panel_hidden) panel_declare(panel, ui, state, &room);

    Box line = {room.x, room.y + room.height - PILL_HEIGHT, room.width, PILL_HEIGHT}, above = line;
    above.y -= PILL_HEIGHT + GAP;
    if (!state->panel_hidden && state->painted.width > 0) {
        draw_status(canvas, state, &line);
        Box under_panel = {MARGIN, line.y, line.x + line.width - MARGIN - GAP, line.height};
        insight_draw_legend(canvas, state, panel->content_height + MARGIN < line.y ? under_panel : line);
    }
    draw_notice(canvas, state, above);
    room.height = above.y - GAP - room.y;
    insight_declare_ray(ui, state, room);
    if (*state_error(state)) draw_error(canvas, state, room);
    if (state->help_shown) draw_help(canvas);
}
