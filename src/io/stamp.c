// A stamp is written after its file, and counts only while the checksum holds. So neither a kill between the
// two, nor a crash that empties the file, nor another program's write can pass for finished work.

#include "io/stamp.h"

#include "base/file.h"

#include <errno.h>
#include <isa-l/crc64.h>
#include <string.h>
#include <unistd.h>

typedef struct Stamp {
    uint64_t key, checksum;
} Stamp;

uint64_t stamp_mix(uint64_t key, const void *bytes, size_t size) { return crc64_ecma_refl(key, bytes, size); }

static const char *stamp_path(Arena *arena, const char *path) {
    const char *name = basename(path);
    return arena_format(arena, "%.*s" STAMP_FOLDER "/%s.stamp", (int)(name - path), path, name);
}

static bool find_checksum(const char *path, uint64_t *checksum) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return false;
    char chunk[1 << 16];
    *checksum = 0;
    while (!feof(stream) && !ferror(stream))
        *checksum = stamp_mix(*checksum, chunk, fread(chunk, 1, sizeof chunk, stream));
    bool read = !ferror(stream);
    fclose(stream);
    return read;
}

bool stamp_write(const char *path, uint64_t key, IsomarchError *error) {
    Stamp stamp = {.key = key};
    if (!find_checksum(path, &stamp.checksum))
        return error_at(error, path, 0, "cannot read: %s", strerror(errno));
    Arena arena = {};
    bool written = file_write(stamp_path(&arena, path), &stamp, sizeof stamp, error);
    arena_free(&arena);
    return written;
}

StampState stamp_check(const char *path, uint64_t key) {
    Arena arena = {};
    Stamp stamp;
    size_t size;
    const char *bytes = file_read(&arena, stamp_path(&arena, path), sizeof stamp, &size);
    bool found = bytes && size == sizeof stamp;
    if (found) memcpy(&stamp, bytes, sizeof stamp);
    arena_free(&arena);
    uint64_t checksum;
    if (!found || !find_checksum(path, &checksum) || checksum != stamp.checksum) return STAMP_ABSENT;
    return stamp.key == key ? STAMP_CURRENT : STAMP_STALE;
}

bool stamp_remove(const char *path, IsomarchError *error) {
    if (unlink(path) != 0) return error_at(error, path, 0, "cannot remove: %s", strerror(errno));
    Arena arena = {};
    unlink(stamp_path(&arena, path));
    arena_free(&arena);
    return true;
}
