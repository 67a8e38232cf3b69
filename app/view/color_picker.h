// Picks a colour by hue, saturation and value. Scenes hold linear light; the picker works in sRGB, as eyes
// do.

#pragma once

#include "view/widgets.h"

// Each from 0 to 1.
typedef struct Hsv {
    double hue, saturation, value;
} Hsv;

Color color_from_linear(const double linear[3]);
// `memory` lasts between calls, and keeps what a grey or a black does not say. Returns whether it changed.
bool ui_color_picker(Ui *ui, Box box, Hsv *memory, double linear[3]);
