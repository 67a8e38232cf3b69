// What compilers have made, on disk, under $XDG_CACHE_HOME/isomarch. The cache is only ever a shortcut: an
// entry that is missing, damaged or unwritable just means compiling again.

#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct CacheKey {
    uint64_t low, high;
} CacheKey;

// `maker` names all that decides the product, apart from its input.
CacheKey cache_key(const char *maker, const void *input, size_t size);

// Null unless a sound entry has this key.
const char *cache_read(Arena *arena, CacheKey key, size_t *size);
void cache_write(Arena *arena, CacheKey key, const char *bytes, size_t size);
