// Facts about a function that more than one pass needs.

#pragma once

#include "ir/ir.h"

typedef enum TripCount { TRIPS_AT_MOST, TRIPS_EXACTLY } TripCount;

// Runs a loop on constants alone, and returns 0 if its count is unknown or may exceed the limit. `known` says
// which values from before the loop are constants, and which. It may be null.
typedef bool KnownValue(const void *context, IrValue value, IrWord *word);
int analysis_count_trips(const IrFunction *function, IrValue loop, TripCount wanted, int limit,
                         KnownValue *known, const void *context);

// For each value, whether it is a function of constants and uniforms alone, with no loop.
bool *analysis_find_frame_constants(Arena *arena, const IrFunction *function);

// The lesser or greater of two values, whether it is written as min, max or `a < b ? a : b`.
typedef struct Extremum {
    IrOp op; // IR_MIN, IR_MAX or IR_NONE
    IrValue operands[2];
} Extremum;

Extremum analysis_match_extremum(const IrFunction *function, IrValue value);
