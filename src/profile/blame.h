// Finds the line that is responsible for a flaw of the field, by recording the interpreter's every step at a
// point or two, and following the flaw back from the result.

#pragma once

#include "base/vector.h"
#include "ir/ir.h"

typedef struct Witness {
    const IrFunction *field; // of a point, with fuel and no calls
    const IrWord *uniforms;
} Witness;

// Each returns 0 if it finds no such flaw there.
IrSiteId blame_nan(const Witness *witness, Vector point);
// The field is too steep along `step`, which is short.
IrSiteId blame_slope(const Witness *witness, Vector point, Vector step);
// The field jumps somewhere between the two points.
IrSiteId blame_jump(const Witness *witness, Vector from, Vector to);
