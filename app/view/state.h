// What the window is showing: the state that the controls and the panel change, and the viewer acts on.

#pragma once

#include "view/painter.h"

// What only the viewer's loop can do. It clears each request as it acts.
typedef struct Requests {
    bool quit, reload, screenshot, cancel, copy_command, fullscreen;
    bool focus; // on the surface under this pixel
    int focus_x, focus_y;
} Requests;

typedef struct State {
    const char *scene_name;
    const char *device_name;

    bool has_scene; // without one, the next four are empty and the camera is not placed
    IsomarchSceneInfo info;
    Parameters parameters;
    IsomarchCamera home, viewpoint; // as in a Load

    IsomarchFrame frame; // at the window's size
    bool playing;
    bool flying; // a drag turns the view about the eye, not about the target

    RayRequest ray;

    bool panel_hidden, help_shown;
    float magnification; // of the interface, on top of the display's density

    bool compiling;
    IsomarchError load_error;
    PainterStatus painted;
    char notice[320]; // a passing message, or empty
    double notice_until;

    Requests requests;
} State;

// The fault to show, from compiling or else from drawing; empty if there is none.
static inline const char *state_error(const State *state) {
    return state->load_error.message[0] ? state->load_error.message : state->painted.error.message;
}

static inline bool state_is_animating(const State *state) { return state->playing && state->info.uses_time; }

static inline bool state_shows_slice(const State *state) {
    return state->frame.pass == ISOMARCH_PASS_SLICE ||
           (state->info.is_flat && state->frame.pass == ISOMARCH_PASS_COLOR);
}
