// IR to SIMD machine code, through LLVM. The code works on a packet: a tile of pixels, one in each lane.

#pragma once

#include "base/error.h"
#include "ir/ir.h"

#include <stdatomic.h>

// A packet is this wide and an even number of rows high, so it holds whole 2x2 quads.
enum { JIT_PACKET_WIDTH = 8, JIT_MAX_LANES = 64 };

typedef struct JitTarget {
    char cpu[64];
    char features[4096];
    int vector_lanes; // floats in a register
    int packet_lanes;
    bool use_cache;
} JitTarget;

// `cpu` is a name that LLVM knows, or NULL for the host. Code never uses what the host lacks.
bool jit_describe_target(const char *cpu, bool use_cache, JitTarget *target, IsomarchError *error);

// One plane for each channel, padded to whole packets. Each row is followed by a margin that repeats its last
// pixel, so that a vector read over the edge is already clamped.
enum { JIT_MARGIN = JIT_PACKET_WIDTH };
typedef struct JitImage {
    IrWord *planes[IR_MAX_CHANNELS];
    int32_t width, height, stride;
} JitImage;

typedef struct JitContext JitContext;

// Computes the packet whose top left pixel is (x, y), and stores it in the context's output.
typedef void JitKernel(JitContext *context, int32_t x, int32_t y);

struct JitContext {
    const IrWord *uniforms;
    JitKernel *const *callees; // by their index in the module; only compiled code knows their real type
    JitImage images[IR_MAX_IMAGES], output;
    _Atomic IrSiteId fault;
};

typedef struct JitCode JitCode;

// Calls go through the context, so each function is compiled, and cached, apart from its callers.
JitCode *jit_compile(const JitTarget *target, const IrFunction *function, bool is_kernel,
                     IsomarchError *error);
JitKernel *jit_entry(const JitCode *code);
void jit_destroy(JitCode *code);
