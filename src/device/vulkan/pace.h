// Decides how much of a dispatch goes in one submission, from how long the kernel has taken so far. A GPU
// that is busy for long freezes the desktop, and after about two seconds its driver resets it.

#pragma once

#include <stdint.h>

enum {
    // Each submission lasts at least as long as its slowest ray, with most of the GPU idle by the end, so
    // shorter ones would slow heavy scenes down.
    PACE_MILLISECONDS = 100,
    PACE_GROWTH = 8, // how many times larger a slice may be than any that was timed
};

// What is known of one kernel. Start with `least_tiles` alone.
typedef struct Pace {
    uint64_t least_tiles;   // enough to fill the GPU, so that fewer would be no quicker
    uint64_t largest_tiles; // in any slice so far
    uint64_t tiles;         // of the latest dispatch so far, and their time
    double milliseconds;
} Pace;

// The time that so many tiles are expected to take.
double pace_predict(const Pace *pace, uint64_t tiles);
// How many of `rows` rows of `columns` tiles to add to a submission that is expected to take `planned`
// milliseconds so far. It is 0 only if `planned` is not.
uint32_t pace_choose_rows(const Pace *pace, uint32_t columns, uint32_t rows, double planned);
void pace_record(Pace *pace, uint32_t first_row, uint64_t tiles, double milliseconds);

// Rows are taken from the middle one on, this far apart and wrapping round, so that each slice is a fair
// sample of the picture: from the top down, cheap sky would invite a slice far too long for the ground.
uint32_t pace_row_stride(uint32_t rows);
