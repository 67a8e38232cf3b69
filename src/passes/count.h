// Counts the work that a kernel really does, by making a second kernel that takes the same branches and loops
// and gives tallies in place of a colour. So any device can count, with no help from its compiler.
//
// Work is as work.h gives it. A region is a function's body, a side of a branch or a loop's body,
// and each of its instructions runs as often as it does.

#pragma once

#include "ir/ir.h"

// What a counting kernel gives, as unsigned ints, while its window is 0. With a window of w, channel c is how
// often region (w - 1) * IR_MAX_CHANNELS + c ran with this lane as the leader. A packet pays for a region
// however few of its lanes want it, and so its lanes count it once between them.
enum { COUNT_STAGES = 5, COUNT_WORK = 0, COUNT_CALLS = COUNT_STAGES, COUNT_ROUNDS = 2 * COUNT_STAGES };

// A counting kernel's own uniforms, which are ints. The last two choose the pixels that it stands for, as
// count_row says.
enum { COUNT_WINDOW, COUNT_STRIDE, COUNT_FIRST_ROW, COUNT_UNIFORMS };
enum { COUNT_TILE = 8 };

typedef struct CountedFunction {
    const IrFunction *original, *counting;
    const uint32_t *regions; // for each instruction of the original
    const int *costs;        // likewise
    uint32_t callee;         // of `counting`, plus one; 0 until something calls it
} CountedFunction;

// Start with the first five members.
typedef struct Counting {
    uint32_t first_slot;                                    // of the counting kernels' own uniforms
    int (*stage_of)(const IrModule *module, IrSiteId site); // a callee's work goes to the stage of the call
    const char *watched;                                    // the name of the callees whose calls are counted
    bool waits;                                             // as work_of_instructions takes it
    Arena *arena;
    ARRAY(CountedFunction) functions; // each comes after those that it calls
    uint32_t region_count;
} Counting;

// Regions are numbered across all the kernels that are given, and the functions that they call.
const IrFunction *count_kernel(Counting *counting, const IrFunction *kernel);

// The row that a counting kernel's pixel stands for. The stride is a power of two: one tile in that many is
// counted, on slanting lines.
static inline int count_row(int x, int y, int stride, int first_row) {
    return first_row + (y / COUNT_TILE * stride + (x / COUNT_TILE * 5 & (stride - 1))) * COUNT_TILE +
           y % COUNT_TILE;
}
