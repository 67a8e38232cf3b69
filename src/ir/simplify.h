// The builder's algebra.

#pragma once

#include "ir/builder.h"

// A simpler value equal to op(a, b, c), or 0. If the op commutes, a constant operand is `b`.
IrValue ir_simplify(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue c);
