// Compiled objects on disk, under $XDG_CACHE_HOME/isomarch. The cache is only ever a shortcut: an entry that
// is missing, damaged or unwritable just means compiling again.

#pragma once

#include "base/arena.h"

#include <xxhash.h>

typedef XXH128_hash_t CacheKey;

// Null unless a sound entry has this key.
const char *cache_read(Arena *arena, CacheKey key, size_t *size);
void cache_write(Arena *arena, CacheKey key, const char *bytes, size_t size);
