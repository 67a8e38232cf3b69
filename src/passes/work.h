// What each instruction of a function adds to its running time, in the units of ir_ops' costs.

#pragma once

#include "ir/ir.h"

// One number for each instruction, without its callee. A GPU hides the wait for an operand behind other
// threads, and a CPU does not.
const int *work_of_instructions(Arena *arena, const IrFunction *function, bool waits);
