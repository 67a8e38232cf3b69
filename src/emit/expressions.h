// How GLSL spells the IR's types, constants and arithmetic.

#pragma once

#include "ir/ir.h"

const char *emit_type(IrType type);
// The constant as a literal, or null if no literal is sure to keep its bits.
const char *emit_literal(Arena *arena, IrType type, IrWord word);
// Conversions between an expression of the type and a uint that holds its bits.
const char *emit_from_bits(Arena *arena, IrType type, const char *bits);
const char *emit_to_bits(Arena *arena, IrType type, const char *value);

// An arithmetic op, applied to names or literals.
const char *emit_arithmetic(Arena *arena, IrOp op, const char *const *operands);
// Appends the functions that emit_arithmetic calls for the ops in use.
void emit_support(Text *text, const bool used[IR_OP_COUNT]);
