// Formats diagnostics.

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_at(IsomarchError *error, const char *file, int line, const char *format, ...) {
    char *message = error->message;
    size_t size = sizeof error->message;
    if (file && line)
        snprintf(message, size, "%s:%d: error: ", file, line);
    else
        snprintf(message, size, "%s%serror: ", file ? file : "", file ? ": " : "");
    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, size - used, format, arguments);
    va_end(arguments);
    return false;
}

void note_at(const IsomarchSceneOptions *options, const char *file, const char *format, ...) {
    IsomarchError note;
    snprintf(note.message, sizeof note.message, "%s: note: ", file);
    size_t used = strlen(note.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message + used, sizeof note.message - used, format, arguments);
    va_end(arguments);
    if (options->on_note) options->on_note(options->user, note.message);
}
