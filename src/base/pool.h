// A pool of threads that share out the indices of a loop.

#pragma once

#include <stddef.h>

typedef struct Pool Pool;
typedef void PoolTask(void *context, size_t index);

// `threads` counts the caller's; 0 takes every core that the process may use. Returns null on failure.
Pool *pool_create(int threads);
void pool_destroy(Pool *pool);
int pool_threads(const Pool *pool);
// Runs task(context, i) for each i below count, and returns when all are done. Callers take turns.
void pool_run(Pool *pool, PoolTask *task, void *context, size_t count);

// The same for many small items: runs task(context, first, end) over runs of them.
typedef void PoolRangeTask(void *context, size_t first, size_t end);
void pool_run_ranges(Pool *pool, PoolRangeTask *task, void *context, size_t count);
