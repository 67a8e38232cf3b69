// Runs packets whose lanes are mostly idle, by making their calls together.

#pragma once

#include "device/cpu/code.h"

typedef struct Regrouper Regrouper;

// For one thread, and one kernel that was compiled as a coroutine.
Regrouper *regrouper_create(const DeviceKernel *kernel, JitContext *context);
// Starts a packet. It may finish during a later call.
void regrouper_add(Regrouper *regrouper, int32_t x, int32_t y);
// Finishes every packet, and frees the regrouper.
void regrouper_finish(Regrouper *regrouper);
