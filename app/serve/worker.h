// A task in a child process, so that nothing in a scene can crash or hang the server.

#pragma once

#include "serve/tasks.h"

#include <sys/types.h>

typedef struct Worker {
    pid_t process; // 0 if there is none
    int output;    // a file in memory
    int status;    // as waitpid gave it
} Worker;

// Sets errno on failure.
bool worker_start(Worker *worker, const Task *task);
// Whether it has ended. This does not wait.
bool worker_poll(Worker *worker);
// Ends it now.
void worker_stop(Worker *worker);
// For one that has ended: null, or why it has no output.
const char *worker_failure(const Worker *worker);
