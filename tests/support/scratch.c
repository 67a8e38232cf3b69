// Temporary folders for tests.

#include "support/scratch.h"

#include "base/file.h"

#include <dirent.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct Scratch {
    Arena arena;
    char *folder;
} Scratch;

int scratch_create(void **state) {
    Scratch *scratch = calloc(1, sizeof *scratch);
    if (!scratch) return -1;
    *state = scratch;
    const char *parent = getenv("TMPDIR");
    scratch->folder = arena_format(&scratch->arena, "%s/isomarch-test-XXXXXX", parent ? parent : P_tmpdir);
    return mkdtemp(scratch->folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) { return remove(path); }

int scratch_destroy(void **state) {
    Scratch *scratch = *state;
    int result = nftw(scratch->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    arena_free(&scratch->arena);
    free(scratch);
    return result;
}

const char *scratch_path(void **state, const char *name) {
    Scratch *scratch = *state;
    return arena_format(&scratch->arena, "%s/%s", scratch->folder, name);
}

const char *scratch_write(void **state, const char *name, const void *data, size_t size) {
    const char *path = scratch_path(state, name);
    OutputFile file;
    IsomarchError error;
    assert_true(output_file_open(&file, path, &error));
    assert_int_equal(fwrite(data, 1, size, file.stream), size);
    assert_true(output_file_commit(&file, &error));
    return path;
}

const char *scratch_read(void **state, const char *name, size_t *size) {
    Scratch *scratch = *state;
    const char *bytes = file_read(&scratch->arena, scratch_path(state, name), SIZE_MAX, size);
    assert_non_null(bytes);
    return bytes;
}

int scratch_count_files(void **state) {
    const Scratch *scratch = *state;
    DIR *folder = opendir(scratch->folder);
    if (!folder) return -1;
    int entries = 0;
    while (readdir(folder)) entries++;
    closedir(folder);
    return entries - 2; // "." and ".."
}
