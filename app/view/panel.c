// From the top: the scene's name, the view, time, and a control for each parameter. Rows are cut from a
// column of endless height, and the panel scrolls if they overflow the window.

#include "view/panel.h"

#include "view/theme.h"

#include <stdio.h>

enum { PANEL_WIDTH = 280, NUMBER_WIDTH = 68, LABEL_ROW = 22, TRACK_ROW = 16, PICKER_HEIGHT = 124 };

static const TextStyle label_style = {FONT_TEXT, COLOR_TEXT, ALIGN_LEFT};
static const TextStyle caption_style = {FONT_SMALL, COLOR_MUTED, ALIGN_LEFT};

// A field's text lines up with the panel's edge, so its background overhangs.
static Box cut_number(Box *row) {
    Box box = box_cut_right(row, NUMBER_WIDTH - 5);
    box.width += 5;
    return box_inset(box, 0, 1);
}

static void declare_rule(Ui *ui, Box *column) {
    box_cut_top(column, 2 * GAP - 2);
    canvas_fill(ui->canvas, box_inset(box_cut_top(column, 1), -PADDING, 0), COLOR_EDGE);
    box_cut_top(column, GAP + 1);
}

// ---- The scene and the view ----

static void declare_title(Ui *ui, const State *state, Box *column) {
    Box row = box_cut_top(column, 18), light = box_cut_right(&row, 14);
    Color health = *state_error(state) ? COLOR_BAD : COLOR_GOOD;
    canvas_disc(ui->canvas, light.x + 10, light.y + 9, 4, state->compiling ? COLOR_BUSY : health);
    canvas_text(ui->canvas, row, (TextStyle){FONT_BOLD, COLOR_TEXT, ALIGN_LEFT}, state->scene_name);

    char summary[160] = "waiting for a save";
    if (state->has_scene)
        snprintf(summary, sizeof summary, "%s  ·  %d operations", state->info.entry, state->info.operations);
    canvas_text(ui->canvas, box_cut_top(column, 18), caption_style,
                state->compiling ? "compiling…" : summary);
}

static void declare_view(Ui *ui, State *state, Box *column) {
    static const char *const passes[] = {"Colour", "Depth", "Normal", "Steps", "Slice"};
    static const char *const cameras[] = {"Orbit", "Fly"};
    int pass = (int)state->frame.pass, flying = state->flying;
    box_cut_top(column, GAP + 2);
    if (ui_choice(ui, box_cut_top(column, ROW), passes, COUNT_OF(passes), &pass))
        state->frame.pass = (IsomarchPass)pass;

    box_cut_top(column, GAP);
    Box row = box_cut_top(column, ROW);
    if (ui_choice(ui, box_cut_left(&row, row.width / 2), cameras, COUNT_OF(cameras), &flying))
        state->flying = flying;
    box_cut_left(&row, GAP);
    if (ui_button(ui, row, "Reset camera")) state->frame.camera = state->home;

    box_cut_top(column, GAP);
    row = box_cut_top(column, LABEL_ROW);
    double fov = state->frame.camera.fov;
    bool changed = ui_number(ui, cut_number(&row), false, &fov);
    canvas_text(ui->canvas, row, label_style, "Field of view");
    changed |= ui_slider(ui, box_cut_top(column, TRACK_ROW), (Range){10, 120, true}, &fov);
    if (changed) state->frame.camera.fov = (float)clamp(fov, 0.01, 179);
}

static void declare_play_button(Ui *ui, State *state, Box box) {
    if (ui_button(ui, box, state->playing ? "" : "▶")) state->playing = !state->playing;
    if (!state->playing) return;
    Box bars = box_inset(box, (box.width - 9) / 2, (box.height - 10) / 2);
    canvas_fill(ui->canvas, box_cut_left(&bars, 3), COLOR_TEXT);
    canvas_fill(ui->canvas, box_cut_right(&bars, 3), COLOR_TEXT);
}

static void declare_time(Panel *panel, Ui *ui, State *state, Box *column) {
    declare_rule(ui, column);
    box_cut_top(column, 3);
    Box row = box_cut_top(column, ROW);
    declare_play_button(ui, state, box_cut_left(&row, 30));
    box_cut_left(&row, 10);
    double time = state->frame.time;
    // The timeline grows as time passes, but holds still under the pointer.
    if (!ui->dragged) panel->timeline_end = fmax(panel->timeline_end, round_number_above(fmax(time, 10)));
    if (state->playing) time = round(time * 10) / 10; // more digits would be a blur
    bool changed = ui_number(ui, cut_number(&row), false, &time);
    changed |= ui_slider(ui, row, (Range){0, panel->timeline_end, false}, &time);
    if (!changed) return;
    state->frame.time = (float)time;
    state->playing = false;
}

// ---- Parameters ----

static Range range_of(const IsomarchParameter *parameter) {
    return (Range){parameter->minimum, parameter->maximum, parameter->type == ISOMARCH_PARAMETER_INT};
}

// Puts a component's toggle or number at the right of the row.
static void declare_value(Ui *ui, IsomarchParameter *parameter, int component, Box *row) {
    double *value = &parameter->value[component];
    bool on = *value != 0;
    if (parameter->type == ISOMARCH_PARAMETER_BOOL) {
        if (ui_toggle(ui, box_cut_right(row, NUMBER_WIDTH - 5), &on)) *value = on;
    } else if (ui_number(ui, cut_number(row), range_of(parameter).whole, value)) {
        parameter_fit_range(parameter);
    }
}

static void declare_components(Ui *ui, IsomarchParameter *parameter, Box *column) {
    for (int i = 0; i < parameter->components; i++) {
        Box row = box_cut_top(column, LABEL_ROW);
        char name[] = {(parameter->is_color ? "RGBA" : "XYZW")[i], '\0'};
        canvas_text(ui->canvas, box_cut_left(&row, 18), caption_style, name);
        declare_value(ui, parameter, i, &row);
        if (parameter->type != ISOMARCH_PARAMETER_BOOL)
            ui_slider(ui, row, range_of(parameter), &parameter->value[i]);
    }
}

static bool declare_swatch(Ui *ui, const IsomarchParameter *parameter, Box box) {
    Touch touch = ui_touch(ui, box);
    box = box_inset(box, 0, 2);
    canvas_rounded(ui->canvas, box, CONTROL_RADIUS, touch ? COLOR_TEXT : COLOR_HOVER);
    canvas_rounded(ui->canvas, box_inset(box, 1, 1), CONTROL_RADIUS - 1, color_from_linear(parameter->value));
    return touch == TOUCH_PRESS;
}

// The reset button is declared even while hidden, so that the widgets after it keep their order in a drag.
static void declare_name(Ui *ui, IsomarchParameter *parameter, Box row) {
    Box reset = box_cut_right(&row, LABEL_ROW);
    reset.x = fminf(reset.x, row.x + canvas_text_width(ui->canvas, FONT_TEXT, parameter->name) + 3);
    canvas_text(ui->canvas, row, label_style, parameter->name);
    if (!parameter_is_changed(parameter))
        ui_touch(ui, (Box){});
    else if (ui_link(ui, reset, "↺"))
        parameter_reset(parameter);
}

static void declare_color(Panel *panel, Ui *ui, IsomarchParameter *parameter, size_t number, Box *column) {
    Box row = box_cut_top(column, LABEL_ROW);
    bool open = panel->open_picker == number;
    if (declare_swatch(ui, parameter, box_cut_right(&row, NUMBER_WIDTH - 5)))
        panel->open_picker = open ? 0 : number;
    declare_name(ui, parameter, row);
    if (!open) return;
    ui_color_picker(ui, box_inset(box_cut_top(column, PICKER_HEIGHT), 0, GAP), &panel->picked,
                    parameter->value);
    declare_components(ui, parameter, column);
}

static void declare_plain(Ui *ui, IsomarchParameter *parameter, Box *column) {
    Box row = box_cut_top(column, LABEL_ROW);
    if (parameter->components == 1) declare_value(ui, parameter, 0, &row);
    declare_name(ui, parameter, row);
    if (parameter->components > 1)
        declare_components(ui, parameter, column);
    else if (parameter->type != ISOMARCH_PARAMETER_BOOL)
        ui_slider(ui, box_cut_top(column, TRACK_ROW), range_of(parameter), parameter->value);
}

static void declare_parameters(Panel *panel, Ui *ui, Parameters *parameters, Box *column) {
    declare_rule(ui, column);
    for (size_t i = 0; i < parameters->count; i++) {
        IsomarchParameter *parameter = &parameters->items[i];
        if (i > 0) box_cut_top(column, GAP);
        if (parameter->is_color && parameter->components >= 3 && parameter->type == ISOMARCH_PARAMETER_FLOAT)
            declare_color(panel, ui, parameter, i + 1, column);
        else
            declare_plain(ui, parameter, column);
    }
}

// ---- The whole ----

static void declare_footer(Ui *ui, State *state, Box *column) {
    declare_rule(ui, column);
    box_cut_top(column, 4);
    Box row = box_cut_top(column, ROW);
    if (ui_button(ui, box_cut_left(&row, (row.width - GAP) / 2), "Screenshot"))
        state->requests.screenshot = true;
    box_cut_left(&row, GAP);
    if (ui_button(ui, row, "Help")) state->help_shown = !state->help_shown;
}

static void declare_content(Panel *panel, Ui *ui, State *state, Box *column) {
    declare_title(ui, state, column);
    if (!state->has_scene) return;
    declare_view(ui, state, column);
    if (state->info.uses_time) declare_time(panel, ui, state, column);
    if (state->parameters.count > 0) declare_parameters(panel, ui, &state->parameters, column);
    declare_footer(ui, state, column);
}

static void draw_scroll_bar(const Panel *panel, Canvas *canvas, Box card) {
    Box track = box_inset(card, 4, CARD_RADIUS), thumb = box_cut_right(&track, 3);
    thumb.y += track.height * panel->scroll / panel->content_height;
    thumb.height *= card.height / panel->content_height;
    canvas_rounded(canvas, thumb, 2, COLOR_HOVER);
}

void panel_declare(Panel *panel, Ui *ui, State *state, Box *room) {
    Canvas *canvas = ui->canvas;
    Box card = box_cut_left(room, PANEL_WIDTH);
    box_cut_left(room, MARGIN);
    card.height = fminf(card.height, panel->content_height);
    float overflow = panel->content_height - card.height;
    panel->scroll = (float)clamp(panel->scroll, 0, overflow);
    canvas_rounded(canvas, card, CARD_RADIUS, COLOR_CARD);
    if (overflow > 0) draw_scroll_bar(panel, canvas, card);

    float top = card.y - panel->scroll;
    Box column = {card.x + PADDING, top + PADDING - 2, card.width - 2 * PADDING, 0};
    canvas->clip = box_inset(card, 0, 4);
    declare_content(panel, ui, state, &column);
    canvas->clip = canvas->bounds;
    panel->content_height = roundf(column.y + PADDING - top);
    panel->scroll -= 2 * ROW * ui_cover(ui, card);
}
