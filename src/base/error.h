// Diagnostics: how a user's mistake reaches the caller.

#pragma once

#include "isomarch/isomarch.h"

// Writes "file:line: error: message", without the file if it is null or the line if it is 0. Returns false,
// so that a failing function can end with `return error_at(...)`.
[[gnu::format(printf, 4, 5)]] bool error_at(IsomarchError *error, const char *file, int line,
                                            const char *format, ...);

#define error_set(error, ...) error_at(error, nullptr, 0, __VA_ARGS__)

// Tells the options' listener "file: note: message".
[[gnu::format(printf, 3, 4)]] void note_at(const IsomarchSceneOptions *options, const char *file,
                                           const char *format, ...);
