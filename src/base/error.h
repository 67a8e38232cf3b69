// Diagnostics: how a user's mistake reaches the caller.

#pragma once

#include "isomarch/isomarch.h"

// Writes "file:line: error: message", without the file if it is NULL or the line if it is 0. Returns false,
// so that a failing function can end with `return error_at(...)`.
bool error_at(IsomarchError *error, const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#define error_set(error, ...) error_at(error, NULL, 0, __VA_ARGS__)

// Tells the options' listener "file: note: message".
void note_at(const IsomarchSceneOptions *options, const char *file, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
