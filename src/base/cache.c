// An entry is its key, a hash of its contents, and the contents. A key has just one place among a fixed
// number of files, so the cache cannot grow without bound and needs no eviction.

#include "base/cache.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { PLACES = 2048, MAX_ENTRY_BYTES = 256 << 20 };

typedef struct Header {
    CacheKey key;
    CacheKey contents;
} Header;

CacheKey cache_key(const char *maker, const void *input, size_t size) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(input, size, XXH3_64bits(maker, strlen(maker)));
    return (CacheKey){hash.low64, hash.high64};
}

// Null if there is no cache folder that only this user can write: entries are code that we will run.
static const char *entry_path(Arena *arena, CacheKey key) {
    const char *root = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!root || *root != '/') root = home && *home ? arena_format(arena, "%s/.cache", home) : nullptr;
    if (!root) return nullptr;
    const char *folder = arena_format(arena, "%s/isomarch", root);
    mkdir(root, 0700);
    mkdir(folder, 0700);
    struct stat status;
    if (stat(folder, &status) != 0 || status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
        return nullptr;
    return arena_format(arena, "%s/%03x.code", folder, (unsigned)(key.low % PLACES));
}

const char *cache_read(Arena *arena, CacheKey key, size_t *size) {
    const char *path = entry_path(arena, key);
    const char *entry = path ? file_read(arena, path, MAX_ENTRY_BYTES, size) : nullptr;
    if (!entry || *size < sizeof(Header)) return nullptr;
    *size -= sizeof(Header);
    Header expected = {key, cache_key("", entry + sizeof(Header), *size)};
    return memcmp(entry, &expected, sizeof expected) == 0 ? entry + sizeof(Header) : nullptr;
}

void cache_write(Arena *arena, CacheKey key, const char *bytes, size_t size) {
    const char *path = entry_path(arena, key);
    OutputFile file;
    IsomarchError ignored;
    if (!path || !output_file_open(&file, path, &ignored)) return;
    Header header = {key, cache_key("", bytes, size)};
    fwrite(&header, sizeof header, 1, file.stream);
    fwrite(bytes, 1, size, file.stream);
    output_file_commit(&file, &ignored);
}
