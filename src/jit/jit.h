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

static inline bool jit_has_mask_registers(const JitTarget *target) { return target->vector_lanes == 16; }

// `cpu` is a name that LLVM knows, or null for the host. Code never uses what the host lacks.
bool jit_describe_target(const char *cpu, bool use_cache, JitTarget *target, IsomarchError *error);
void jit_set_vector_lanes(JitTarget *target, int lanes);

// One plane for each channel, padded to whole packets. Each row is followed by a margin that repeats its last
// pixel, so that a vector read over the edge is already clamped.
enum { JIT_MARGIN = JIT_PACKET_WIDTH };
typedef struct JitImage {
    IrWord *planes[IR_MAX_CHANNELS];
    int32_t width, height, stride;
} JitImage;

typedef struct JitContext JitContext;

// A called function. Each argument and result is a whole packet, `stride` words after the one before, and
// `lanes` has a bit for each lane that is wanted.
typedef void JitFunction(JitContext *context, const IrWord *arguments, IrWord *results, uint64_t lanes,
                         uint64_t stride);

enum { JIT_ALIGNMENT = 64, JIT_MAX_COROUTINE_LANES = 32, JIT_QUEUE_LENGTH = 1104, JIT_QUEUE_WORDS = 3 };

// Lanes that wait for a call. A coroutine adds its own, and when it is resumed finds their results at the
// same places.
typedef struct JitQueue {
    alignas(JIT_ALIGNMENT) IrWord arguments[JIT_QUEUE_WORDS][JIT_QUEUE_LENGTH],
        results[JIT_QUEUE_WORDS][JIT_QUEUE_LENGTH];
    uint64_t count;
} JitQueue;

// One packet of a coroutine. It pauses at its start, and at each call of its queued callee.
typedef struct JitTask JitTask;
struct JitTask {
    void *(*find_frame)(JitTask *task,
                        uint32_t size); // the owner's: gives the memory for the packet's values
    JitQueue *queue;
    void (*resume)(void *frame); // Null once the packet is stored
};

// Computes the packet whose top left pixel is (x, y), and stores it in the context's output. A coroutine only
// prepares `task` to do that, and any other kernel ignores it.
typedef void JitKernel(JitContext *context, int32_t x, int32_t y, JitTask *task);

struct JitContext {
    const IrWord *uniforms;
    JitFunction *const *callees; // by their index in the module
    JitImage images[IR_MAX_IMAGES], output;
    _Atomic IrSiteId fault;
};

typedef struct JitCode JitCode;
typedef enum JitForm { JIT_FUNCTION, JIT_KERNEL, JIT_COROUTINE } JitForm;

// A coroutine queues the first function that it calls.
uint32_t jit_queued_callee(const IrFunction *kernel);

// Calls go through the context, so each function is compiled, and cached, apart from its callers.
JitCode *jit_compile(const JitTarget *target, const IrFunction *function, JitForm form, IsomarchError *error);
JitKernel *jit_kernel(const JitCode *code);
JitFunction *jit_function(const JitCode *code);
void jit_destroy(JitCode *code);
