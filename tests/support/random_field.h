// Seeded random functions of a point, made of every op on floats.

#pragma once

#include "ir/ir.h"

float random_between(uint32_t *random, float low, float high);

// It may read one uniform, a float, and may be NaN or infinite.
const IrFunction *random_field(IrModule *module, uint32_t *random);
