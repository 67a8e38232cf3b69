// Buttons, toggles, sliders and number fields.

#include "view/widgets.h"

#include "live/support.h"
#include "view/parameters.h"
#include "view/theme.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Input ----

void ui_begin(Ui *ui, const Event *event) {
    ui->declared = 0;
    ui->event = event ? *event : (Event){};
    if (!event) return;
    ui->previous_x = ui->x;
    ui->x = event->x / ui->canvas->scale;
    ui->y = event->y / ui->canvas->scale;
    if (event->kind == EVENT_RELEASE && event->button == BUTTON_LEFT) ui->dragged = 0;
}

void ui_release(Ui *ui) { ui->dragged = ui->edited = 0; }

static bool pointer_is_in(const Ui *ui, Box box) {
    return !ui->pointer_taken && box_contains(box, ui->x, ui->y) &&
           box_contains(ui->canvas->clip, ui->x, ui->y);
}

Touch ui_touch(Ui *ui, Box box) {
    int widget = ++ui->declared;
    if (ui->dragged == widget) return ui->event.kind == EVENT_MOVE ? TOUCH_DRAG : TOUCH_HOLD;
    if (ui->dragged || !pointer_is_in(ui, box)) return TOUCH_NONE;
    if (ui->event.kind != EVENT_PRESS || ui->event.button != BUTTON_LEFT) return TOUCH_HOVER;
    ui->dragged = widget;
    return TOUCH_PRESS;
}

float ui_cover(Ui *ui, Box box) {
    if (!pointer_is_in(ui, box) || (ui->event.kind != EVENT_PRESS && ui->event.kind != EVENT_WHEEL)) return 0;
    ui->event.kind = EVENT_NONE;
    return ui->event.wheel;
}

// ---- Buttons ----

static bool labelled_button(Ui *ui, Box box, const char *label, Color background, Color ink) {
    Touch touch = ui_touch(ui, box);
    if (background) canvas_rounded(ui->canvas, box, CONTROL_RADIUS, background);
    if (touch) canvas_rounded(ui->canvas, box, CONTROL_RADIUS, COLOR_WELL);
    canvas_text(ui->canvas, box, (TextStyle){FONT_TEXT, touch ? COLOR_TEXT : ink, ALIGN_CENTER}, label);
    return touch == TOUCH_PRESS;
}

bool ui_button(Ui *ui, Box box, const char *label) {
    return labelled_button(ui, box, label, COLOR_WELL, COLOR_TEXT);
}

bool ui_link(Ui *ui, Box box, const char *label) { return labelled_button(ui, box, label, 0, COLOR_ACCENT); }

bool ui_choice(Ui *ui, Box box, const char *const *labels, int count, int *chosen) {
    canvas_rounded(ui->canvas, box, CONTROL_RADIUS, COLOR_WELL);
    int before = *chosen;
    float width = box.width / (float)count;
    for (int i = 0; i < count; i++) {
        bool on = i == before;
        if (labelled_button(ui, box_cut_left(&box, width), labels[i], on ? COLOR_SELECTED : 0,
                            on ? COLOR_TEXT : COLOR_MUTED))
            *chosen = i;
    }
    return *chosen != before;
}

bool ui_toggle(Ui *ui, Box box, bool *value) {
    Touch touch = ui_touch(ui, box);
    if (touch == TOUCH_PRESS) *value = !*value;
    Box track = box_inset(box_cut_right(&box, 32), 0, (box.height - 18) / 2);
    canvas_rounded(ui->canvas, track, 9, *value ? COLOR_SELECTED : COLOR_HOVER);
    if (touch) canvas_rounded(ui->canvas, track, 9, COLOR_WELL);
    canvas_disc(ui->canvas, track.x + (*value ? track.width - 9 : 9), track.y + 9, 7, COLOR_TEXT);
    return touch == TOUCH_PRESS;
}

// ---- Sliders ----

enum { KNOB_RADIUS = 6 };

static double position_of(Range range, double value) {
    return range.maximum > range.minimum
               ? clamp((value - range.minimum) / (range.maximum - range.minimum), 0, 1)
               : 0;
}

// Rounds to about a pixel's worth, so that values read well here and in a printed command.
static double value_at(Range range, double position, bool fine) {
    double span = range.maximum - range.minimum;
    if (position <= 0 || span <= 0) return range.whole ? ceil(range.minimum) : range.minimum;
    if (position >= 1) return range.whole ? floor(range.maximum) : range.maximum;
    double step = round_number_above(span / (fine ? 4000 : 400));
    if (range.whole) step = fmax(step, 1);
    double value =
        clamp(round((range.minimum + position * span) / step) * step, range.minimum, range.maximum);
    return (range.whole ? round(value) : value) + 0.0; // the sum turns -0 into 0
}

static void draw_slider(Canvas *canvas, Box travel, Range range, double value, bool lit) {
    float middle = travel.y + travel.height / 2;
    float knob = travel.x + travel.width * (float)position_of(range, value);
    float start = travel.x - KNOB_RADIUS;
    float origin = range.minimum < 0 ? travel.x + travel.width * (float)position_of(range, 0) : start;
    canvas_rounded(canvas, (Box){start, middle - 2, travel.width + 2 * KNOB_RADIUS, 4}, 2, COLOR_HOVER);
    canvas_rounded(canvas, (Box){fminf(origin, knob), middle - 2, fabsf(knob - origin), 4}, 2, COLOR_ACCENT);
    if (lit) canvas_disc(canvas, knob, middle, KNOB_RADIUS + 3, (COLOR_ACCENT & ~0xffU) | 0x50);
    canvas_disc(canvas, knob, middle, KNOB_RADIUS, COLOR_TEXT);
}

bool ui_slider(Ui *ui, Box box, Range range, double *value) {
    Touch touch = ui_touch(ui, box);
    Box travel = box_inset(box, KNOB_RADIUS, 0);
    double before = *value, pointer = (ui->x - travel.x) / travel.width;
    bool fine = ui->event.shift;
    if (touch == TOUCH_PRESS) {
        // Taking hold of the knob does not move it.
        double knob = position_of(range, *value);
        bool grabbed = fine || fabs(pointer - knob) * travel.width <= KNOB_RADIUS;
        ui->drag_position = grabbed ? knob : pointer;
        if (!grabbed) *value = value_at(range, pointer, fine);
    } else if (touch == TOUCH_DRAG && ui->x != ui->previous_x) {
        ui->drag_position += (ui->x - ui->previous_x) / travel.width * (fine ? 0.1 : 1);
        *value = value_at(range, ui->drag_position, fine);
    }
    draw_slider(ui->canvas, travel, range, *value, touch != TOUCH_NONE);
    return touch >= TOUCH_DRAG && *value != before;
}

// ---- Numbers ----

static bool parse_number(const char *text, bool whole, double *value) {
    char *end = nullptr;
    double number = strtod(text, &end);
    if (end == text || *end || !(fabs(number) <= (whole ? (double)INT32_MAX : FLT_MAX))) return false;
    *value = whole ? round(number) : number;
    return true;
}

static void type_text(Ui *ui, const char *text) {
    if (strspn(text, "0123456789+-.eE") != strlen(text)) return;
    size_t length = ui->typed_selected ? 0 : strlen(ui->typed);
    snprintf(ui->typed + length, sizeof ui->typed - length, "%s", text);
    ui->typed_selected = false;
}

static void erase_text(Ui *ui) {
    size_t length = strlen(ui->typed);
    ui->typed[ui->typed_selected || length == 0 ? 0 : length - 1] = '\0';
    ui->typed_selected = false;
}

// Returns whether the edit ends with text to accept.
static bool edit(Ui *ui, Touch touch) {
    Event *event = &ui->event;
    int key = event->kind == EVENT_KEY_DOWN ? event->key : 0;
    bool accepted =
        key == KEY_ENTER || key == KEY_TAB || (event->kind == EVENT_PRESS && touch != TOUCH_PRESS);
    if (event->kind == EVENT_TEXT) type_text(ui, event->text);
    if (key == KEY_BACKSPACE) erase_text(ui);
    if (accepted || key == KEY_ESCAPE) ui->edited = 0;
    if (key && !event->control) event->kind = EVENT_NONE;
    return accepted && !ui->typed_selected;
}

static void draw_editor(const Ui *ui, Box box) {
    canvas_rounded(ui->canvas, box, CONTROL_RADIUS, COLOR_ACCENT);
    canvas_rounded(ui->canvas, box_inset(box, 1, 1), CONTROL_RADIUS - 1, COLOR_BACKDROP);
    Box inside = box_inset(box, 5, 3), rest = inside;
    float width = fminf(canvas_text_width(ui->canvas, FONT_TEXT, ui->typed), inside.width);
    if (ui->typed_selected)
        canvas_fill(ui->canvas, box_cut_right(&rest, width), COLOR_SELECTED);
    else
        canvas_fill(ui->canvas, (Box){inside.x + inside.width, inside.y, 1, inside.height}, COLOR_TEXT);
    canvas_text(ui->canvas, inside, (TextStyle){FONT_TEXT, COLOR_TEXT, ALIGN_RIGHT}, ui->typed);
}

bool ui_number(Ui *ui, Box box, bool whole, double *value) {
    Touch touch = ui_touch(ui, box);
    int widget = ui->declared;
    bool changed = ui->edited == widget && edit(ui, touch) && parse_number(ui->typed, whole, value);
    char text[sizeof ui->typed];
    snprintf(text, sizeof text, whole ? "%.0f" : "%.4g", *value);
    // The edit opens once the press is over, so that a field further down can still accept its own text.
    if (touch == TOUCH_HOLD && !ui->edited) {
        ui->edited = widget;
        ui->dragged = 0;
        ui->typed_selected = true;
        memcpy(ui->typed, text, sizeof text);
    }
    if (ui->edited == widget) {
        draw_editor(ui, box);
    } else {
        if (touch) canvas_rounded(ui->canvas, box, CONTROL_RADIUS, COLOR_WELL);
        canvas_text(ui->canvas, box_inset(box, 5, 0), (TextStyle){FONT_TEXT, COLOR_MUTED, ALIGN_RIGHT}, text);
    }
    return changed;
}
