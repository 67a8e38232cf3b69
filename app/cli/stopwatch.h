// Measures elapsed time.

#pragma once

#include <time.h>

typedef struct Stopwatch {
    struct timespec start;
} Stopwatch;

static inline Stopwatch stopwatch_start(void) {
    Stopwatch stopwatch;
    clock_gettime(CLOCK_MONOTONIC, &stopwatch.start);
    return stopwatch;
}

static inline double stopwatch_milliseconds(const Stopwatch *stopwatch) {
    struct timespec start = stopwatch->start, now = stopwatch_start().start;
    return 1e3 * (double)(now.tv_sec - start.tv_sec) + 1e-6 * (double)(now.tv_nsec - start.tv_nsec);
}
