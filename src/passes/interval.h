// Interval arithmetic: what a function of a point can be anywhere in a box.

#pragma once

#include "ir/batch.h"

// The parameters of an enclosing function. Those of the source, after its point, follow.
enum { INTERVAL_CENTRE = 0, INTERVAL_HALF_SIZE = 3, INTERVAL_PARAMETERS = 6 };

// Its outputs. With u going from -1 to 1 across the box on each axis, the value lies between `low` and
// `high`, and the value less dot(slopes, u) lies between `rest_low` and `rest_high`, up to rounding. All four
// are infinite if nothing is known, or the value may be NaN.
typedef struct Interval {
    float low, high, rest_low, rest_high, slopes[3];
} Interval;

// Encloses the first output of a function whose first three parameters are a point. The result has no
// branches or loops, and knows nothing of what comes out of a loop. If `uniforms` is null, it holds whatever
// they are.
const IrFunction *pass_enclose(const IrFunction *function, const IrWord *uniforms);

// What a batch that runs an enclosing function has found for one lane.
static inline Interval interval_from_batch(const IrBatch *batch, int lane) {
    const IrLanes *const *rows = batch->outputs;
    return (Interval){rows[0]->words[lane].f,
                      rows[1]->words[lane].f,
                      rows[2]->words[lane].f,
                      rows[3]->words[lane].f,
                      {rows[4]->words[lane].f, rows[5]->words[lane].f, rows[6]->words[lane].f}};
}
