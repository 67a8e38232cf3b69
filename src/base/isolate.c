// The child is forked from a thread of its own, so that its stack is the same whoever calls.

#include "base/isolate.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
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

static bool send_all(int pipe, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at < end;) {
        ssize_t sent = write(pipe, at, (size_t)(end - at));
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) at += sent;
    }
    return true;
}

static bool receive_all(int pipe, void *bytes, size_t size) {
    for (char *at = bytes, *end = at + size; at < end;) {
        ssize_t received = read(pipe, at, (size_t)(end - at));
        if (received == 0 || (received < 0 && errno != EINTR)) return false;
        if (received > 0) at += received;
    }
    return true;
}

[[noreturn]] static void run_child(const Isolation *isolation, int pipe) {
    Text *output = isolation->output;
    limit(RLIMIT_DATA, data_bytes(output->arena) + ((rlim_t)isolation->limits.megabytes << 20));
    limit(RLIMIT_CPU, (rlim_t)isolation->limits.seconds);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A crash is an answer, so it reaches no handler of the host's, and leaves no message or core file.
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGSEGV, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    if (pipe != STDERR_FILENO) close(STDERR_FILENO);
    isolation->task(isolation->context, output);
    _exit(!send_all(pipe, &output->length, sizeof output->length) ||
          !send_all(pipe, output->chars, output->length));
}

static bool receive_output(int pipe, Text *output) {
    size_t length = 0;
    if (!receive_all(pipe, &length, sizeof length)) return false;
    char *chars = arena_allocate(output->arena, length + 1);
    *output = (Text){output->arena, chars, length, length + 1};
    return receive_all(pipe, chars, length);
}

// What arrives decides, because a host that reaps its own children may take the status first.
static void *supervise(void *argument) {
    Isolation *isolation = argument;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return nullptr;
    pid_t child = fork();
    if (child == 0) run_child(isolation, ends[1]);
    close(ends[1]);
    bool answered = receive_output(ends[0], isolation->output);
    close(ends[0]);
    if (child < 0) return nullptr;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    bool crashed = WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV;
    isolation->outcome = answered ? ISOLATE_DONE : crashed ? ISOLATE_CRASHED : ISOLATE_EXHAUSTED;
    return nullptr;
}

IsolateOutcome isolate_run(IsolatedTask *task, const void *context, IsolateLimits limits, Text *output) {
    Isolation isolation = {task, context, limits, output, ISOLATE_NOT_STARTED};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, supervise, &isolation) == 0) pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return isolation.outcome;
}
