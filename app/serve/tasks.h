// What the studio asks of the compiler. Each runs in a process of its own.

#pragma once

#include "live/options.h"

#include <stdio.h>

typedef enum TaskKind { TASK_PLAN, TASK_PAGE, TASK_PROFILE } TaskKind;

typedef struct Task {
    TaskKind kind;
    LiveOptions options; // with the scene's path
    const char *body;    // JSON: the source, and for a page or a profile, the view
    size_t size;
} Task;

// Writes a JSON object: "files" and "notes", and then "result" or "error".
void task_run(const Task *task, FILE *output);
