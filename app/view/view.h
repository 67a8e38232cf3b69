// The live window: all that the rest of the program sees of it.

#pragma once

#include "live/options.h"

// Returns when the window closes. A fault in the scene is shown in the window, and is no failure.
bool view_run(const LiveOptions *options, IsomarchError *error);
