// Prints a kernel as GLSL that is valid both as 4.50 and as ES 3.00. The text ends by defining
//
//     uvec4[N] run_kernel(int x, int y)  the bits of a pixel's channels, with zeros after the last
//
// and the caller wraps it: a `main` that stores the result goes after it, and before it go these, as
// functions or as macros. Only those that the kernel uses are needed.
//
//     float least(float a, float b)      min and max that ignore a NaN operand, which each target spells in
//     float greatest(float a, float b)   its own way
//     uint read_uniform(int slot)        the slot is a literal
//     uint read_table(int index)         a word of EmittedKernel.tables; the index is in range
//     float load_N(int x, int y, int channel)     from image N; it clamps x and y
//     vec4 fetch_N(int x, int y, int vector)      four channels of it, in place of that, with EMIT_FETCHES
//     float ddx(float a), ddy(float a)   dFdx and dFdy, towards greater x and y
//     int starting_fuel()                IR_FUEL, or 0 after a fault
//     void note_fuel(int fuel, int site) hears what each burn leaves; below zero is a fault

#pragma once

#include "ir/ir.h"

typedef struct EmittedKernel {
    const char *text;
    // Every table that the kernel reads, end to end. They are data for the caller to bind, because drivers
    // tend to copy a constant array into each invocation's private memory before they index it.
    IrTable tables;
    uint32_t uniform_count; // one more than the highest slot read
    bool loads[IR_MAX_IMAGES];
    bool burns, uses_quads;
} EmittedKernel;

// The N of run_kernel.
static inline uint32_t emit_vector_count(uint32_t channels) { return (channels + 3) / 4; }

// How a target reads images. Not every driver merges four reads of one texel.
typedef enum EmitAccess { EMIT_LOADS, EMIT_FETCHES } EmitAccess;

// The result lives in the arena.
EmittedKernel emit_kernel(Arena *arena, const IrFunction *kernel, EmitAccess access);

typedef struct EmitEntry {
    const IrFunction *function;
    const char *name;
} EmitEntry;

// Functions of one module, with no run_kernel. Each takes its parameters, and then its outputs as `out`.
EmittedKernel emit_functions(Arena *arena, const EmitEntry *entries, size_t count, EmitAccess access);
