// Small things that every live program uses.

#pragma once

#include "isomarch/isomarch.h"

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Passes on what an allocation returned, or ends the program if that is null.
void *allocated(void *memory);
void *reallocate(void *memory, size_t size);
// The memory is zeroed.
void *allocate(size_t size);

// Writes "error: message", and returns false.
[[gnu::format(printf, 2, 3)]] bool report_error(IsomarchError *error, const char *format, ...);

// From an arbitrary start.
double seconds_now(void);
// The part of the path after its last slash.
const char *file_name(const char *path);

static inline double clamp(double value, double least, double most) { return fmax(least, fmin(value, most)); }

// How another thread tells the event thread that it has news.
typedef struct Doorbell {
    void (*ring)(void *user);
    void *user;
} Doorbell;
