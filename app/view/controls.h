// What the keys and the pointer do, when no widget takes them.

#pragma once

#include "view/event.h"
#include "view/state.h"

// Start from zero.
typedef struct Controls {
    Button dragging;
    float x, y;
    float slack;          // how much further the pointer may move before a press stops being a click
    unsigned flight_keys; // a bit for each one held
    bool hurrying;
} Controls;

void controls_handle(Controls *controls, State *state, const Event *event);
// Lets time pass: for the animation, and for flight while its keys are held.
void controls_advance(const Controls *controls, State *state, double seconds);

// A line of the help. One without keys is a heading.
typedef struct HelpLine {
    const char *keys, *action;
} HelpLine;

// Ends with a line that has no action.
extern const HelpLine controls_help[];
