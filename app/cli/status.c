// Prints errors.

#include "cli/status.h"

#include <stdarg.h>
#include <stdio.h>

Status status_from_error(const IsomarchError *error) {
    fprintf(stderr, "%s\n", error->message);
    return STATUS_FAILED;
}

Status status_report(Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}
