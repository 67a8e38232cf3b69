// A plan's code as JSON: kernels for WebGL2, and the functions that the host runs between frames.

#pragma once

#include "ir/ir.h"

#include <jansson.h>

// Lists that the plan names things in by their index.
typedef struct Code {
    Arena *arena;
    json_t *kernels, *texts, *functions, *blobs;
    ARRAY(const IrFunction *) function_sources;
    const IrFunction *last_kernel; // which the next step often has too
    json_int_t last_kernel_index;
} Code;

// The caller takes over the lists.
Code code_begin(Arena *arena);
// Each returns an index, and adds a thing only once.
json_int_t code_add_kernel(Code *code, const IrFunction *kernel);
json_int_t code_add_function(Code *code, const IrFunction *function);
json_int_t code_add_blob(Code *code, const void *bytes, size_t size);
