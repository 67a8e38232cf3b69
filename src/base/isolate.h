// Runs code that may crash, hang or swell on bad input in a child process, under limits.

#pragma once

#include "base/arena.h"

typedef struct IsolateLimits {
    int megabytes; // beyond what the process already has
    int seconds;   // of processor time
} IsolateLimits;

typedef enum IsolateOutcome {
    ISOLATE_DONE,
    ISOLATE_EXHAUSTED, // memory or time
    ISOLATE_CRASHED,   // as it does on overflowing its 8 MB of stack
    ISOLATE_NOT_STARTED,
} IsolateOutcome;

// Sees a copy of the caller's memory, so its only effect is what it appends to `output`, which starts
// empty. It must take no lock that another thread may be holding; malloc's are safe.
typedef void IsolatedTask(const void *context, Text *output);

IsolateOutcome isolate_run(IsolatedTask *task, const void *context, IsolateLimits limits, Text *output);
