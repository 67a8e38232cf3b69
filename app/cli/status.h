// The program's exit statuses, and the messages that go with them.

#pragma once

#include "isomarch/isomarch.h"

typedef enum Status {
    STATUS_DONE = 0,
    STATUS_FAILED = 1, // a bad scene or a failed job
    STATUS_BAD_USAGE = 2,
} Status;

// Prints the library's error. Returns STATUS_FAILED.
Status status_from_error(const IsomarchError *error);
// Prints "error: message". Returns `status`.
[[gnu::format(printf, 2, 3)]] Status status_report(Status status, const char *format, ...);
