// Whole-file reads, and writes that replace their target in one step.

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read(Arena *arena, const char *path, size_t limit, size_t *size) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return nullptr;
    Text text = {.arena = arena};
    char chunk[1 << 14];
    size_t length;
    do {
        length = fread(chunk, 1, sizeof chunk, stream);
        text_append(&text, chunk, length);
    } while (length == sizeof chunk && text.length <= limit);
    int failure = ferror(stream) ? errno : text.length > limit ? EFBIG : 0;
    fclose(stream);
    errno = failure;
    *size = text.length;
    return failure ? nullptr : text.chars;
}

const char *file_folder(Arena *arena, const char *path) {
    return dirname(arena_string(arena, path, strlen(path)));
}

bool file_is_inside(const char *path, const char *folder) {
    char inner[PATH_MAX], outer[PATH_MAX];
    if (!realpath(path, inner) || !realpath(folder, outer)) return false;
    size_t length = strlen(outer);
    return !strncmp(inner, outer, length) && (inner[length] == '/' || length == 1);
}

static bool fail(OutputFile *file, IsomarchError *error) {
    error_at(error, file->path, 0, "cannot write: %s", strerror(errno));
    output_file_discard(file);
    return false;
}

static bool name_temporary(OutputFile *file, const char *directory) {
    unsigned long long salt;
    if (getrandom(&salt, sizeof salt, 0) < 0) return false;
    if (asprintf(&file->temporary, "%s/.isomarch-%016llx.tmp", directory, salt) >= 0) return true;
    file->temporary = nullptr;
    return false;
}

static int create_beside_target(OutputFile *file) {
    char *copy = strdup(file->target);
    if (!copy) return -1;
    const char *directory = dirname(copy);
    int descriptor = -1;
    if (name_temporary(file, directory)) {
        descriptor = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
        // Network and FAT file systems have no unnamed files.
        if (descriptor < 0) descriptor = open(file->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    }
    free(copy);
    return descriptor;
}

bool output_file_open(OutputFile *file, const char *path, IsomarchError *error) {
    *file = (OutputFile){.path = path};
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode))
        return error_at(error, path, 0, "cannot write: not a regular file");
    if (exists && access(path, W_OK) != 0) return fail(file, error);
    file->target = exists ? realpath(path, nullptr) : strdup(path);
    int descriptor = file->target ? create_beside_target(file) : -1;
    if (descriptor < 0) return fail(file, error);
    if (exists) fchmod(descriptor, existing.st_mode & 0777);
    file->stream = fdopen(descriptor, "w+b");
    if (file->stream) return true;
    close(descriptor);
    return fail(file, error);
}

static bool give_name(const OutputFile *file) {
    struct stat status;
    if (fstat(fileno(file->stream), &status) != 0) return false;
    if (status.st_nlink > 0) return true;
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", fileno(file->stream));
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

bool output_file_commit(OutputFile *file, IsomarchError *error) {
    if (fflush(file->stream) != 0 || ferror(file->stream) || !give_name(file)) return fail(file, error);
    FILE *stream = file->stream;
    file->stream = nullptr;
    if (fclose(stream) != 0 || rename(file->temporary, file->target) != 0) return fail(file, error);
    output_file_discard(file);
    return true;
}

void output_file_discard(OutputFile *file) {
    if (file->stream) fclose(file->stream);
    if (file->temporary) unlink(file->temporary);
    free(file->temporary);
    free(file->target);
    *file = (OutputFile){};
}

bool file_write(const char *path, const void *bytes, size_t size, IsomarchError *error) {
    OutputFile file;
    if (!output_file_open(&file, path, error)) return false;
    return fwrite(bytes, 1, size, file.stream) == size ? output_file_commit(&file, error)
                                                       : fail(&file, error);
}
