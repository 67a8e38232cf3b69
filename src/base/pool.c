// Workers take indices from one atomic counter. They spin briefly between loops, because the steps of a
// frame follow each other sooner than a sleeping thread can wake.

#include "base/pool.h"

#include "base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double SPIN_MILLISECONDS = 0.2;

struct Pool {
    pthread_mutex_t turn; // held by the caller whose loop is running
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_size_t started, finished; // loops begun, and workers' shares of them ended, since creation
    atomic_size_t next_index;
    PoolTask *task; // Null tells the workers to exit
    void *context;
    size_t count;
    int worker_count;
    pthread_t workers[];
};

static void await(Pool *pool, const atomic_size_t *counter, size_t value) {
    double deadline = clock_milliseconds() + SPIN_MILLISECONDS;
    while (*counter < value && clock_milliseconds() < deadline) sched_yield();
    if (*counter >= value) return;
    pthread_mutex_lock(&pool->lock);
    while (*counter < value) pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void advance(Pool *pool, atomic_size_t *counter) {
    pthread_mutex_lock(&pool->lock);
    ++*counter;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void take_indices(Pool *pool) {
    for (size_t index; (index = pool->next_index++) < pool->count;) pool->task(pool->context, index);
}

static void *work(void *argument) {
    Pool *pool = argument;
    for (size_t loop = 1;; loop++) {
        await(pool, &pool->started, loop);
        if (!pool->task) return nullptr;
        take_indices(pool);
        advance(pool, &pool->finished);
    }
}

static int usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Pool *pool_create(int threads) {
    int workers = (threads > 0 ? threads : usable_cores()) - 1;
    Pool *pool = calloc(1, sizeof *pool + (size_t)workers * sizeof(pthread_t));
    if (!pool) return nullptr;
    pthread_mutex_init(&pool->turn, nullptr);
    pthread_mutex_init(&pool->lock, nullptr);
    pthread_cond_init(&pool->changed, nullptr);
    for (; pool->worker_count < workers; pool->worker_count++) {
        if (pthread_create(&pool->workers[pool->worker_count], nullptr, work, pool) == 0) continue;
        pool_destroy(pool);
        return nullptr;
    }
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) return;
    pool->task = nullptr;
    advance(pool, &pool->started);
    for (int i = 0; i < pool->worker_count; i++) pthread_join(pool->workers[i], nullptr);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    pthread_mutex_destroy(&pool->turn);
    free(pool);
}

int pool_threads(const Pool *pool) { return pool->worker_count + 1; }

void pool_run(Pool *pool, PoolTask *task, void *context, size_t count) {
    if (count <= 1) {
        if (count) task(context, 0);
        return;
    }
    pthread_mutex_lock(&pool->turn);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next_index = 0;
    advance(pool, &pool->started);
    take_indices(pool);
    await(pool, &pool->finished, pool->started * (size_t)pool->worker_count);
    pthread_mutex_unlock(&pool->turn);
}

enum { RANGE_LENGTH = 2048 };

typedef struct Ranges {
    PoolRangeTask *task;
    void *context;
    size_t count;
} Ranges;

static void run_range(void *context, size_t index) {
    const Ranges *ranges = context;
    size_t first = index * RANGE_LENGTH;
    ranges->task(ranges->context, first,
                 ranges->count - first < RANGE_LENGTH ? ranges->count : first + RANGE_LENGTH);
}

void pool_run_ranges(Pool *pool, PoolRangeTask *task, void *context, size_t count) {
    pool_run(pool, run_range, &(Ranges){task, context, count}, (count + RANGE_LENGTH - 1) / RANGE_LENGTH);
}
