// The machine code that a CPU device holds. Kernels that call the same function share its code.

#pragma once

#include "device/backend.h"
#include "jit/jit.h"

#include <pthread.h>

typedef struct Code Code;

typedef struct CodeStore {
    JitTarget target;
    pthread_mutex_t lock;
    Code *shared; // a list of the functions that some kernel uses
} CodeStore;

struct DeviceKernel {
    Arena arena;
    ARRAY(Code *) parts; // the kernel, and all that it calls
    JitKernel *entry;
    JitFunction **callees; // for a JitContext
    bool is_coroutine;
    uint32_t queued_callee;
    int packet_lanes;
};

bool code_is_regrouped(const IrFunction *kernel);
// Compiles on up to `threads` threads of its own, so that frames can be drawn meanwhile.
bool code_create_kernels(CodeStore *store, int threads, const IrFunction *const *functions, size_t count,
                         DeviceKernel **kernels, IsomarchError *error);
void code_destroy_kernel(CodeStore *store, DeviceKernel *kernel);
