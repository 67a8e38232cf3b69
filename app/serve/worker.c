// The server has one thread and never runs the compiler itself, so a fork of it is a clean start.

#include "serve/worker.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SECONDS = 120, OUTPUT = 3, BACKGROUND_NICENESS = 10 };

[[noreturn]] static void run_child(const Task *task, int output) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    if (task->kind == TASK_PROFILE) setpriority(PRIO_PROCESS, 0, BACKGROUND_NICENESS);
    alarm(MOST_SECONDS);
    dup2(output, OUTPUT);
    closefrom(OUTPUT + 1); // the server's sockets
    FILE *stream = fdopen(OUTPUT, "w");
    if (stream) task_run(task, stream);
    _exit(!stream || fclose(stream) != 0);
}

bool worker_start(Worker *worker, const Task *task) {
    int output = memfd_create("isomarch", MFD_CLOEXEC);
    pid_t process = output < 0 ? -1 : fork();
    if (process == 0) run_child(task, output);
    if (process > 0) *worker = (Worker){.process = process, .output = output};
    if (process < 0 && output >= 0) close(output);
    return process > 0;
}

bool worker_poll(Worker *worker) {
    if (worker->process && waitpid(worker->process, &worker->status, WNOHANG) != 0) worker->process = 0;
    return !worker->process;
}

void worker_stop(Worker *worker) {
    if (!worker->process) return;
    kill(worker->process, SIGKILL);
    waitpid(worker->process, &worker->status, 0);
    worker->process = 0;
}

const char *worker_failure(const Worker *worker) {
    if (worker->status == 0) return nullptr;
    int signal = WIFSIGNALED(worker->status) ? WTERMSIG(worker->status) : 0;
    if (signal == SIGALRM) return "error: the scene took over two minutes to compile";
    if (signal == SIGKILL) return "error: the compiler was stopped, by a newer request or for want of memory";
    return "error: the compiler crashed on this scene, which is a fault in isomarch";
}
