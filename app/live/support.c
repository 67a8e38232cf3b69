// Memory, errors, time and paths.

#include "live/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *allocated(void *memory) {
    if (memory) return memory;
    fputs("error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void *reallocate(void *memory, size_t size) { return allocated(realloc(memory, size ? size : 1)); }

void *allocate(size_t size) { return allocated(calloc(1, size ? size : 1)); }

bool report_error(IsomarchError *error, const char *format, ...) {
    int length = snprintf(error->message, sizeof error->message, "error: ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - (size_t)length, format, arguments);
    va_end(arguments);
    return false;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
