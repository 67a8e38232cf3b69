// Formats diagnostics.

#include "base/error.h"

#include "base/locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

[[gnu::format(printf, 2, 0)]] static void append(IsomarchError *error, const char *format,
                                                 va_list arguments) {
    size_t used = strlen(error->message);
    locale_t own = locale_enter_plain();
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    locale_leave_plain(own);
}

bool error_at(IsomarchError *error, const char *file, int line, const char *format, ...) {
    char *message = error->message;
    size_t size = sizeof error->message;
    if (file && line)
        snprintf(message, size, "%s:%d: error: ", file, line);
    else
        snprintf(message, size, "%s%serror: ", file ? file : "", file ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

void note_at(const IsomarchSceneOptions *options, const char *file, const char *format, ...) {
    IsomarchError note;
    snprintf(note.message, sizeof note.message, "%s: note: ", file);
    va_list arguments;
    va_start(arguments, format);
    append(&note, format, arguments);
    va_end(arguments);
    if (options->on_note) options->on_note(options->user, note.message);
}
