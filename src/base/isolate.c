// The child is forked from a thread of its own, so that its stack is the same whoever calls.

#include "base/isolate.h"

#include "base/file.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 20 };

typedef struct Isolation {
    IsolatedTask *task;
    const void *context;
    IsolateLimits limits;
    Text *output;
    int results; // a file in memory
    IsolateOutcome outcome;
} Isolation;

static rlim_t data_bytes(Arena *arena) {
    enum { DATA_FIELD = 6 };
    size_t size;
    char *fields = file_read(arena, "/proc/self/statm", SIZE_MAX, &size);
    rlim_t pages = 0;
    for (int i = 0; fields && i < DATA_FIELD; i++) pages = strtoull(fields, &fields, 10);
    return pages * (rlim_t)sysconf(_SC_PAGESIZE);
}

static void limit(int resource, rlim_t most) { setrlimit(resource, &(struct rlimit){most, most}); }

static _Noreturn void run_child(const Isolation *isolation) {
    Text *output = isolation->output;
    limit(RLIMIT_DATA, data_bytes(output->arena) + ((rlim_t)isolation->limits.megabytes << 20));
    limit(RLIMIT_CPU, (rlim_t)isolation->limits.seconds);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A crash is an answer, so it reaches no handler of the host's, and leaves no message or core file.
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGSEGV, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    if (isolation->results != STDERR_FILENO) close(STDERR_FILENO);
    isolation->task(isolation->context, output);
    bool written = write(isolation->results, output->chars, output->length) == (ssize_t)output->length;
    _exit(written ? 0 : ftruncate(isolation->results, 0));
}

// The results decide, because a host that reaps its own children may take the status first.
static void *supervise(void *argument) {
    Isolation *isolation = argument;
    pid_t child = fork();
    if (child == 0) run_child(isolation);
    if (child < 0) return NULL;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    char chunk[1 << 14];
    lseek(isolation->results, 0, SEEK_SET);
    for (ssize_t size; (size = read(isolation->results, chunk, sizeof chunk)) > 0;)
        text_append(isolation->output, chunk, (size_t)size);
    bool crashed = WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV;
    isolation->outcome = isolation->output->length ? ISOLATE_DONE
                         : crashed                 ? ISOLATE_CRASHED
                                                   : ISOLATE_EXHAUSTED;
    return NULL;
}

IsolateOutcome isolate_run(IsolatedTask *task, const void *context, IsolateLimits limits, Text *output) {
    Isolation isolation = {
        task, context, limits, output, memfd_create("isomarch", MFD_CLOEXEC), ISOLATE_NOT_STARTED};
    if (isolation.results < 0) return isolation.outcome;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, supervise, &isolation) == 0) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    close(isolation.results);
    return isolation.outcome;
}
