// The controllers and the eye tracker, as OpenXR actions.

#pragma once

#include "xr/flight.h"
#include "xr/session.h"

typedef enum InputAction {
    INPUT_TRAVEL,
    INPUT_STEER,
    INPUT_HASTE,
    INPUT_ADVANCE,
    INPUT_GROW,
    INPUT_SHRINK,
    INPUT_HOME,
    INPUT_GAZE,
    INPUT_ACTION_COUNT
} InputAction;

// It goes with its session and runtime.
typedef struct Input {
    Session *session;
    XrActionSet set;
    XrAction actions[INPUT_ACTION_COUNT];
    XrSpace gaze_space; // or none
} Input;

bool input_open(Input *input, Session *session, IsomarchError *error);
// A session without focus gets no controls.
bool input_read(const Input *input, Controls *controls, IsomarchError *error);
// The gaze's orientation in the room, if it is known. It follows input_read.
bool input_find_gaze(const Input *input, XrTime time, XrQuaternionf *gaze);
