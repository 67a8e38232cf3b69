// Finds the functions that kernels need, compiles the new ones side by side, and counts who uses each.

#include "device/cpu/code.h"

#include "base/pool.h"

#include <stdlib.h>

struct Code {
    const IrFunction *function;
    uint32_t callee; // its index in the module, or NOT_CALLED for a kernel
    int packet_lanes;
    JitCode *machine_code;
    int users;
    Code *next;
};

static const uint32_t NOT_CALLED = UINT32_MAX;

typedef struct Batch {
    CodeStore *store;
    Arena arena;
    ARRAY(Code *) pending;
    IsomarchError *errors; // for each pending
} Batch;

static Code *find_or_add(Batch *batch, const IrFunction *function, uint32_t callee, int packet_lanes) {
    for (Code *code = batch->store->shared; code; code = code->next)
        if (code->function == function && code->callee == callee && code->packet_lanes == packet_lanes)
            return code;
    Code *code = malloc(sizeof *code);
    if (!code) abort();
    *code = (Code){
        .function = function, .callee = callee, .packet_lanes = packet_lanes, .next = batch->store->shared};
    ARRAY_PUSH(&batch->arena, &batch->pending, code);
    return batch->store->shared = code;
}

static void add_part(Batch *batch, DeviceKernel *kernel, const IrFunction *function, uint32_t callee) {
    for (size_t i = 0; i < kernel->parts.count; i++)
        if (kernel->parts.items[i]->callee == callee) return;
    Code *code = find_or_add(batch, function, callee, kernel->packet_lanes);
    code->users++;
    ARRAY_PUSH(&kernel->arena, &kernel->parts, code);
    for (IrValue at = 1; at < function->count; at++) {
        uint32_t index = function->instructions[at].immediate;
        if (function->instructions[at].op == IR_CALL)
            add_part(batch, kernel, function->module->callees.items[index], index);
    }
}

// Where a call costs little, making it for idle lanes is quicker than queueing.
bool code_is_regrouped(const IrFunction *kernel) {
    enum { LEAST_COST = 100 };
    if (!kernel->sparse || !ir_contains(kernel, IR_CALL)) return false;
    const IrFunction *callee = kernel->module->callees.items[jit_queued_callee(kernel)];
    if (callee->parameter_count > JIT_QUEUE_WORDS || callee->output_count > JIT_QUEUE_WORDS) return false;
    return ir_contains(callee, IR_LOOP) || ir_cost(callee, 1, callee->count) >= LEAST_COST;
}

static size_t size_with_callees(const IrFunction *kernel) {
    size_t largest = 0;
    for (IrValue at = 1; at < kernel->count; at++) {
        if (kernel->instructions[at].op != IR_CALL) continue;
        size_t size = kernel->module->callees.items[kernel->instructions[at].immediate]->count;
        if (size > largest) largest = size;
    }
    return kernel->count + largest;
}

// A kernel with no loop marches no ray, and a long callee keeps the pipelines full by itself.
static bool is_straight_and_long(const IrFunction *kernel) {
    enum { LEAST_COST = 500 };
    if (ir_contains(kernel, IR_LOOP) || !ir_contains(kernel, IR_CALL)) return false;
    const IrFunction *callee = kernel->module->callees.items[jit_queued_callee(kernel)];
    return !ir_contains(callee, IR_LOOP) && ir_cost(callee, 1, callee->count) >= LEAST_COST;
}

static int choose_packet_lanes(const JitTarget *target, const IrFunction *kernel) {
    enum { LONG_KERNEL = 1000, HUGE_KERNEL = 20000 };
    // A coroutine's values live in memory, and its calls are full whatever its width, so it is narrow.
    if (code_is_regrouped(kernel)) return 2 * target->vector_lanes;
    // With few registers, a long kernel runs as fast at half the width, and compiles in half the time.
    bool is_long = kernel->count >= LONG_KERNEL && !ir_contains(kernel, IR_CALL);
    bool is_narrow = (is_long && !jit_has_mask_registers(target)) || size_with_callees(kernel) >= HUGE_KERNEL;
    return is_narrow || is_straight_and_long(kernel) ? target->packet_lanes / 2 : target->packet_lanes;
}

static JitForm form_of(const Code *code) {
    if (code->callee != NOT_CALLED) return JIT_FUNCTION;
    return code_is_regrouped(code->function) ? JIT_COROUTINE : JIT_KERNEL;
}

static void compile(void *context, size_t index) {
    Batch *batch = context;
    Code *code = batch->pending.items[index];
    JitTarget target = batch->store->target;
    target.packet_lanes = code->packet_lanes;
    code->machine_code = jit_compile(&target, code->function, form_of(code), &batch->errors[index]);
}

static bool compile_pending(Batch *batch, int threads, IsomarchError *error) {
    size_t count = batch->pending.count;
    Pool *pool = pool_create(count && count < (size_t)threads ? (int)count : threads);
    if (!pool) return error_set(error, "cannot start threads");
    batch->errors = ARENA_NEW(&batch->arena, IsomarchError, count);
    pool_run(pool, compile, batch, count);
    pool_destroy(pool);
    for (size_t i = 0; i < count; i++)
        if (!batch->pending.items[i]->machine_code) return *error = batch->errors[i], false;
    return true;
}

static void link_kernel(DeviceKernel *kernel) {
    Code **parts = kernel->parts.items;
    kernel->entry = jit_kernel(parts[0]->machine_code);
    kernel->callees = ARENA_NEW(&kernel->arena, JitFunction *, parts[0]->function->module->callees.count);
    for (size_t i = 1; i < kernel->parts.count; i++)
        kernel->callees[parts[i]->callee] = jit_function(parts[i]->machine_code);
}

bool code_create_kernels(CodeStore *store, int threads, const IrFunction *const *functions, size_t count,
                         DeviceKernel **kernels, IsomarchError *error) {
    Batch batch = {.store = store};
    pthread_mutex_lock(&store->lock);
    for (size_t i = 0; i < count; i++) {
        kernels[i] = calloc(1, sizeof *kernels[i]);
        if (!kernels[i]) abort();
        kernels[i]->is_coroutine = code_is_regrouped(functions[i]);
        if (kernels[i]->is_coroutine) kernels[i]->queued_callee = jit_queued_callee(functions[i]);
        kernels[i]->packet_lanes = choose_packet_lanes(&store->target, functions[i]);
        add_part(&batch, kernels[i], functions[i], NOT_CALLED);
    }
    pthread_mutex_unlock(&store->lock);
    bool ok = compile_pending(&batch, threads, error);
    for (size_t i = 0; i < count; i++) {
        if (ok)
            link_kernel(kernels[i]);
        else
            code_destroy_kernel(store, kernels[i]);
    }
    arena_free(&batch.arena);
    return ok;
}

void code_destroy_kernel(CodeStore *store, DeviceKernel *kernel) {
    pthread_mutex_lock(&store->lock);
    for (size_t i = 0; i < kernel->parts.count; i++) kernel->parts.items[i]->users--;
    for (Code **link = &store->shared, *code; (code = *link);) {
        if (code->users) {
            link = &code->next;
            continue;
        }
        *link = code->next;
        jit_destroy(code->machine_code);
        free(code);
    }
    pthread_mutex_unlock(&store->lock);
    arena_free(&kernel->arena);
    free(kernel);
}
