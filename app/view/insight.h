// What the window says about the march: the legend of a view, and the steps of a ray that was clicked.

#pragma once

#include "view/state.h"
#include "view/widgets.h"

// At the left of the line, if the view has one and there is room.
void insight_draw_legend(Canvas *canvas, const State *state, Box line);
// A card in the room's bottom right corner, which a click closes.
void insight_declare_ray(Ui *ui, State *state, Box room);
