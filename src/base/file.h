// Reading a whole file, and replacing one so that a failure loses nothing.

#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdio.h>

// Returns the bytes with a zero after them, or null with errno set: EFBIG if there are more than `limit`.
char *file_read(Arena *arena, const char *path, size_t limit, size_t *size);

// The folder that holds a file: "." if its path names none.
const char *file_folder(Arena *arena, const char *path);
// Whether the file exists, and is under the folder once links and ".." are followed.
bool file_is_inside(const char *path, const char *folder);

// Replaces the file with these bytes, in one step.
bool file_write(const char *path, const void *bytes, size_t size, IsomarchError *error);

// A file being written. It has no name until it is committed, so a failure or a kill leaves nothing behind.
typedef struct OutputFile {
    FILE *stream; // seekable
    const char *path;
    char *target;    // the path with symbolic links followed
    char *temporary; // its name beside the target, once it has one
} OutputFile;

// `path` must outlive the file. After success, exactly one of commit and discard must follow.
bool output_file_open(OutputFile *file, const char *path, IsomarchError *error);
bool output_file_commit(OutputFile *file, IsomarchError *error);
void output_file_discard(OutputFile *file);
