// The shared options, for a command that compiles its scene again at every save.

#pragma once

#include "cli/options.h"
#include "cli/status.h"
#include "live/options.h"

// The options refer to the arguments.
LiveOptions live_options(const Arguments *arguments);
// The same, but it fails if the scene cannot be read.
Status live_from_arguments(const Arguments *arguments, LiveOptions *live);
