// Seeded random kernels of branches, loops, calls, tables and loads. Their floats are small whole numbers, so
// the results are exact however a compiler fuses or reorders the arithmetic.

#pragma once

#include "ir/ir.h"

enum { RANDOM_KERNEL_UNIFORMS = 4 }; // which are ints

// It has four outputs, and loads from the first two channels of image 0, which must hold whole numbers.
const IrFunction *random_kernel(IrModule *module, uint32_t seed);

// The next of a sequence of well mixed words.
uint32_t random_next(uint32_t *state);
