// Ray compaction. A packet runs until its slowest lane is done, and where pixels share their work only a few
// lanes have any, so most of each call would be wasted. Here several packets run in rounds: each goes as far
// as its next call of the distance function and queues its active lanes, and then full calls serve the whole
// queue.

#include "device/cpu/regroup.h"

#include <stdlib.h>

// A round ends at whichever comes first. More would not stay in the fastest cache.
enum { MOST_TASKS = 12, ENOUGH_LANES = 192 };
static_assert(JIT_QUEUE_LENGTH >= JIT_MAX_LANES + MOST_TASKS * JIT_MAX_COROUTINE_LANES,
              "a round fits in the queue");

typedef struct Task {
    JitTask jit;
    void *frame;
} Task;

struct Regrouper {
    JitQueue queue;
    const DeviceKernel *kernel;
    JitContext *context;
    Task storage[MOST_TASKS], *tasks[MOST_TASKS]; // those that are under way come first
    int under_way;
};

static void *find_frame(JitTask *jit, uint32_t size) {
    Task *task = (Task *)jit;
    if (!task->frame) task->frame = aligned_alloc(JIT_ALIGNMENT, (size | (JIT_ALIGNMENT - 1)) + 1);
    if (!task->frame) abort();
    return task->frame;
}

Regrouper *regrouper_create(const DeviceKernel *kernel, JitContext *context) {
    Regrouper *regrouper = aligned_alloc(JIT_ALIGNMENT, sizeof *regrouper);
    if (!regrouper) abort();
    *regrouper = (Regrouper){.kernel = kernel, .context = context};
    for (int i = 0; i < MOST_TASKS; i++) {
        regrouper->storage[i].jit = (JitTask){.find_frame = find_frame, .queue = &regrouper->queue};
        regrouper->tasks[i] = &regrouper->storage[i];
    }
    return regrouper;
}

// Returns whether the task is still under way.
static bool advance(Task *task) {
    task->jit.resume(task->frame);
    return task->jit.resume != nullptr;
}

static void run_round(Regrouper *regrouper) {
    JitQueue *queue = &regrouper->queue;
    JitFunction *callee = regrouper->context->callees[regrouper->kernel->queued_callee];
    uint64_t width = (uint64_t)regrouper->kernel->packet_lanes;
    for (uint64_t first = 0; first < queue->count; first += width) {
        uint64_t lanes = queue->count - first < width ? queue->count - first : width;
        callee(regrouper->context, &queue->arguments[0][first], &queue->results[0][first],
               UINT64_MAX >> (64 - lanes), JIT_QUEUE_LENGTH);
    }
    queue->count = 0;
    int kept = 0;
    for (int i = 0; i < regrouper->under_way; i++) {
        Task *task = regrouper->tasks[i];
        regrouper->tasks[i] = regrouper->tasks[kept];
        regrouper->tasks[kept] = task;
        kept += advance(task);
    }
    regrouper->under_way = kept;
}

void regrouper_add(Regrouper *regrouper, int32_t x, int32_t y) {
    while (regrouper->under_way == MOST_TASKS || regrouper->queue.count >= ENOUGH_LANES) run_round(regrouper);
    Task *task = regrouper->tasks[regrouper->under_way];
    regrouper->kernel->entry(regrouper->context, x, y, &task->jit);
    regrouper->under_way += advance(task);
}

void regrouper_finish(Regrouper *regrouper) {
    while (regrouper->under_way) run_round(regrouper);
    for (int i = 0; i < MOST_TASKS; i++) free(regrouper->storage[i].frame);
    free(regrouper);
}
