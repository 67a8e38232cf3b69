// The shared options, for a command that compiles its scene again at every save.

#pragma once

#include "cli/options.h"
#include "cli/status.h"
#include "live/options.h"

// The options refer to the arguments.
Status live_from_arguments(const Arguments *arguments, LiveOptions *live);
