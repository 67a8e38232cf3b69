// Immediate-mode controls. The whole interface is declared once for each event and once more to be shown, and
// a widget both draws itself and reacts to that one event.

#pragma once

#include "view/canvas.h"
#include "view/event.h"

// Start from zero, with a canvas. Widgets are known by the order in which they are declared, from 1.
typedef struct Ui {
    Canvas *canvas;
    Event event;        // a widget that takes it sets its kind to EVENT_NONE
    float x, y;         // the pointer, in points
    float previous_x;   // before this event
    bool pointer_taken; // by a drag outside the widgets

    int declared;
    int dragged, edited;  // 0 for none
    double drag_position; // along the dragged slider, from 0 to 1
    char typed[24];
    bool typed_selected; // so that the first key replaces it
} Ui;

typedef struct Range {
    double minimum, maximum;
    bool whole;
} Range;

// `event` is null for a pass that only draws.
void ui_begin(Ui *ui, const Event *event);
// Ends any drag or edit, for when the widgets may no longer be in the same order.
void ui_release(Ui *ui);

// Each of these returns whether the user pressed it, or changed its value.
bool ui_button(Ui *ui, Box box, const char *label);
// A button with no background until the pointer is over it.
bool ui_link(Ui *ui, Box box, const char *label);
bool ui_choice(Ui *ui, Box box, const char *const *labels, int count, int *chosen);
bool ui_toggle(Ui *ui, Box box, bool *value);
// Drags to round values within the range, ten times as finely with Shift.
bool ui_slider(Ui *ui, Box box, Range range, double *value);
// Shows a number, and takes a typed one after a click: any that a float or an int holds.
bool ui_number(Ui *ui, Box box, bool whole, double *value);

// Takes the presses and the wheel that the widgets in the box left, and returns the wheel's notches.
float ui_cover(Ui *ui, Box box);

// The parts of a new widget.
typedef enum Touch { TOUCH_NONE, TOUCH_HOVER, TOUCH_HOLD, TOUCH_DRAG, TOUCH_PRESS } Touch;
Touch ui_touch(Ui *ui, Box box);
