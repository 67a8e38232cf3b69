// The headset: all that the rest of the program sees of it.

#pragma once

#include "live/options.h"

typedef struct VrOptions {
    LiveOptions live;          // the frame's size is an eye's, and its foveation is the least that is used
    int frames;                // after which to end; 0 for no limit
    IsomarchProgress progress; // is asked often whether to go on
} VrOptions;

// Returns when the user or the runtime ends the session. A headset or a runtime that goes away is waited for.
bool vr_run(const VrOptions *options, IsomarchError *error);
