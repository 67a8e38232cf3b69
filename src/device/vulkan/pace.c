// The arithmetic of slicing dispatches.

#include "device/vulkan/pace.h"

#include <math.h>

// A kernel that has never run is taken to need a whole submission for the least slice.
static double milliseconds_per_tile(const Pace *pace) {
    if (!pace->tiles) return PACE_MILLISECONDS / (double)pace->least_tiles;
    return fmax(pace->milliseconds, 1e-3) / (double)pace->tiles; // a coarse clock can read zero
}

double pace_predict(const Pace *pace, uint64_t tiles) { return milliseconds_per_tile(pace) * (double)tiles; }

uint32_t pace_choose_rows(const Pace *pace, uint32_t columns, uint32_t rows, double planned) {
    double least = (double)pace->least_tiles;
    double affordable = fmax(PACE_MILLISECONDS - planned, 0) / milliseconds_per_tile(pace);
    double tiles = fmin(affordable, fmax(least, PACE_GROWTH * (double)pace->largest_tiles));
    if (tiles >= (double)rows * columns) return rows;
    if (planned > 0) return 0;
    return (uint32_t)fmin(rows, ceil(fmax(tiles, least) / columns));
}

void pace_record(Pace *pace, uint32_t first_row, uint64_t tiles, double milliseconds) {
    pace->tiles = (first_row ? pace->tiles : 0) + tiles;
    pace->milliseconds = (first_row ? pace->milliseconds : 0) + milliseconds;
    if (tiles > pace->largest_tiles) pace->largest_tiles = tiles;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) { return b ? common_divisor(b, a % b) : a; }

// The golden ratio spreads any run of steps evenly, and with no common divisor they reach every row once.
uint32_t pace_row_stride(uint32_t rows) {
    uint32_t stride = (uint32_t)(0.618034 * rows);
    while (common_divisor(rows, stride) != 1) stride++;
    return stride;
}
