// A signal only cancels the job, so that the library can remove an unfinished file on file systems where it
// has a name. The program then dies of that same signal, which is how a shell knows to stop a loop.

#include "cli/job.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { QUIET_MILLISECONDS = 500, REDRAW_MILLISECONDS = 100, LOG_MILLISECONDS = 10000, BAR_WIDTH = 30 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
// A signal handler can speak only through a global.
static volatile sig_atomic_t caught_signal; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void on_signal(int number) { caught_signal = number; }

// The handler runs once, so a second Ctrl-C stops the program at once. What nohup ignores stays ignored.
static void handle_stop_signals(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++) {
        struct sigaction current;
        sigaction(stop_signals[i], nullptr, &current);
        if (current.sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESETHAND},
                      nullptr);
    }
}

static void draw_bar(const Job *job, double fraction, double elapsed) {
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(fraction * BAR_WIDTH) ? '#' : '-';
    long seconds_left = lround(ceil(elapsed / 1000 * (1 - fraction) / fraction));
    fprintf(stderr, "%s%s [%s] %3d%%  %ld:%02ld left%s", job->on_terminal ? "\r" : "", job->label, bar,
            (int)(100 * fraction), seconds_left / 60, seconds_left % 60, job->on_terminal ? "\033[K" : "\n");
}

static bool report(void *user, double fraction) {
    Job *job = user;
    double elapsed = stopwatch_milliseconds(&job->stopwatch);
    // A log gets a line now and then, and more rarely as the job goes on.
    double pause = job->on_terminal ? REDRAW_MILLISECONDS : fmax(LOG_MILLISECONDS, job->shown_at / 10);
    if (elapsed >= QUIET_MILLISECONDS && elapsed >= job->shown_at + pause && fraction > 0) {
        draw_bar(job, fraction, elapsed);
        job->shown_at = elapsed;
    }
    return !caught_signal;
}

void job_start(Job *job, const char *label) {
    *job = (Job){.progress = {report, job},
                 .label = label,
                 .stopwatch = stopwatch_start(),
                 .on_terminal = isatty(STDERR_FILENO)};
    handle_stop_signals(on_signal);
}

Status job_finish(Job *job, bool succeeded, const IsomarchError *error) {
    if (job->on_terminal && job->shown_at > 0) fputs("\r\033[K", stderr);
    handle_stop_signals(SIG_DFL);
    if (caught_signal) raise(caught_signal);
    return succeeded ? STATUS_DONE : status_from_error(error);
}
