// The IR's interpreter as a device, so that one suite holds it and the real devices to the same answers.

#pragma once

#include "device/backend.h"

// Whatever it makes lives in the arena.
Device *interpreter_device_create(Arena *arena);
