// Everything in the window: the picture, the panel, and what is laid over them.

#pragma once

#include "view/panel.h"

// One pass of the immediate-mode interface, between ui_begin and showing the canvas.
void interface_declare(Panel *panel, Ui *ui, State *state);
