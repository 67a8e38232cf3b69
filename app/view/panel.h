// The panel of controls at the window's left.

#pragma once

#include "view/color_picker.h"
#include "view/state.h"

// Start from zero.
typedef struct Panel {
    float content_height; // as of the last pass
    float scroll;
    double timeline_end;
    size_t open_picker; // one more than a parameter's index, or 0
    Hsv picked;
} Panel;

// Takes its room from the left of `room`.
void panel_declare(Panel *panel, Ui *ui, State *state, Box *room);
