// Long work: a progress bar on a terminal or in a log, and a clean stop at Ctrl-C.

#pragma once

#include "cli/status.h"
#include "cli/stopwatch.h"

typedef struct Job {
    IsomarchProgress progress; // for the library
    const char *label;
    Stopwatch stopwatch;
    bool on_terminal;
    double shown_at; // in milliseconds; 0 until the bar first shows
} Job;

// One job runs at a time, and stays at its address until it is finished.
void job_start(Job *job, const char *label);
// Clears the bar, and prints the error unless the work succeeded. If a signal came, dies of it.
Status job_finish(Job *job, bool succeeded, const IsomarchError *error);
