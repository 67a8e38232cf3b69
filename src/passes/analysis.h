// Facts about a function that more than one pass needs.

#pragma once

#include "ir/ir.h"

// What is known of a loop's trip count. Both are 0 if it may exceed the limit that was asked about.
typedef struct Trips {
    int most;
    bool exact;
} Trips;

// Runs a loop on constants alone. `known` says which values from before the loop are constants, and which. It
// may be NULL.
typedef bool KnownValue(const void *context, IrValue value, IrWord *word);
Trips analysis_count_trips(const IrFunction *function, IrValue loop, int limit, KnownValue *known,
                           const void *context);

// For each value, whether it is a function of constants and uniforms alone, with no loop.
bool *analysis_find_frame_constants(Arena *arena, const IrFunction *function);

// The lesser or greater of two values, whether it is written as min, max or `a < b ? a : b`.
typedef struct Extremum {
    IrOp op; // IR_MIN, IR_MAX or IR_NONE
    IrValue operands[2];
} Extremum;

Extremum analysis_match_extremum(const IrFunction *function, IrValue value);
