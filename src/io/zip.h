// Writes ZIP archives, whose members are streams. A failure to write shows in the archive's own stream.

#pragma once

#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>

typedef struct ZipMember ZipMember;

// Start from (Zip){.stream = ...}, on an empty file that can seek.
typedef struct Zip {
    FILE *stream;
    bool large; // it may pass 4 GB, which some readers cannot follow
    Arena arena;
    ARRAY(ZipMember *) members;
    uint64_t end;
} Zip;

// A member of just `size` bytes, stored as they are. Several may be open at once.
FILE *zip_add_stored(Zip *zip, const char *name, uint64_t size);
// It must be closed before another is added.
FILE *zip_add_compressed(Zip *zip, const char *name);
// Follows the closing of every member. False, with errno set, if the archive is too large.
bool zip_finish(Zip *zip);
