// Stamps say what a file was made from, so that a job can tell finished work from partial or stale work. A
// file's stamp lies in a hidden folder beside it, and holds a key for its inputs and a checksum of its bytes.

#pragma once

#include "base/error.h"

#define STAMP_FOLDER ".isomarch-stamps"

typedef enum StampState {
    STAMP_ABSENT, // there is no file, or it is not as we wrote it
    STAMP_STALE,  // it is whole, but was made from other inputs
    STAMP_CURRENT,
} StampState;

// Folds bytes into a key, which starts at 0.
uint64_t stamp_mix(uint64_t key, const void *bytes, size_t size);

// The stamp folder must exist.
bool stamp_write(const char *path, uint64_t key, IsomarchError *error);
StampState stamp_check(const char *path, uint64_t key);
// Removes the file, and then its stamp.
bool stamp_remove(const char *path, IsomarchError *error);
