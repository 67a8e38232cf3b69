// Names are checked after the kernel has resolved them, so no spelling of a path gets round the check.

#include "serve/folder.h"

#include "live/support.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

bool folder_open(Folder *folder, const char *path, IsomarchError *error) {
    struct stat status;
    if (!path) path = ".";
    *folder = (Folder){};
    if (!realpath(path, folder->path) || stat(folder->path, &status) != 0)
        return report_error(error, "cannot open '%s': %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode)) return true;
    char *slash = strrchr(folder->path, '/');
    snprintf(folder->scene, sizeof folder->scene, "%s", slash + 1);
    slash[slash == folder->path] = '\0';
    json_t *name = json_string(folder->scene);
    json_decref(name);
    return name || report_error(error, "a browser cannot name '%s', whose name is not UTF-8", path);
}

bool folder_holds(const char *folder, const char *path) {
    char inner[PATH_MAX], outer[PATH_MAX];
    if (!folder || !realpath(path, inner) || !realpath(folder, outer)) return false;
    size_t length = strlen(outer);
    return !strncmp(inner, outer, length) && (inner[length] == '/' || !inner[length] || length == 1);
}

// Not a hidden file, nor one that something else would run: the folder may be a whole home.
static bool names_a_scene(const Folder *folder, const char *name) {
    static const char *const EXTENSIONS[] = {".glsl", ".frag", ".json"};
    const char *dot = strrchr(name, '.');
    bool is_known = false;
    for (size_t i = 0; dot && i < COUNT_OF(EXTENSIONS); i++) is_known |= !strcasecmp(dot, EXTENSIONS[i]);
    if (*name && !strcmp(name, folder->scene)) return true;
    return is_known && *name != '/' && *name != '.' && !strstr(name, "/.");
}

bool folder_resolve(const Folder *folder, const char *name, char path[PATH_MAX]) {
    char joined[PATH_MAX];
    struct stat status;
    if (!name || !names_a_scene(folder, name) ||
        snprintf(joined, PATH_MAX, "%s/%s", folder->path, name) >= PATH_MAX)
        return false;
    if (lstat(joined, &status) == 0)
        return realpath(joined, path) && folder_holds(folder->path, path) && stat(path, &status) == 0 &&
               S_ISREG(status.st_mode);
    memcpy(path, joined, PATH_MAX);
    return errno == ENOENT && folder_holds(folder->path, dirname(joined));
}

json_t *folder_list_scenes(const Folder *folder) {
    json_t *names = json_array();
    struct dirent **entries;
    int count = scandir(folder->path, &entries, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (folder_resolve(folder, entries[i]->d_name, path))
            json_array_append_new(names, json_string(entries[i]->d_name));
        free(entries[i]);
    }
    if (count >= 0) free((void *)entries);
    return names;
}

Stamp folder_stamp(const struct stat *status) {
    Stamp stamp;
    snprintf(stamp.text, sizeof stamp.text, "\"%jx-%jx-%jx-%lx\"", (uintmax_t)status->st_ino,
             (uintmax_t)status->st_size, (uintmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
    return stamp;
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// The check comes after the slow part, so that another editor has only microseconds in which to slip in.
static SaveOutcome put_in_place(const char *temporary, const char *path, const char *expected) {
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    if (exists && (!expected || strcmp(expected, folder_stamp(&old).text) != 0)) return SAVE_CONFLICT;
    if (exists && access(path, W_OK) != 0) return SAVE_FAILED;
    bool moved =
        chmod(temporary, exists ? old.st_mode & 0777 : new_file_mode()) == 0 && rename(temporary, path) == 0;
    return moved ? SAVE_DONE : SAVE_FAILED;
}

SaveOutcome folder_save(const char *path, const char *bytes, size_t size, const char *expected,
                        Stamp *saved) {
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%.*s.isomarch-XXXXXX", (int)(file_name(path) - path), path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) return SAVE_FAILED;
    struct stat status;
    errno = ENOSPC; // which is what a short write means
    bool written = write(descriptor, bytes, size) == (ssize_t)size && fsync(descriptor) == 0 &&
                   fstat(descriptor, &status) == 0;
    if (written) *saved = folder_stamp(&status);
    SaveOutcome outcome = written ? put_in_place(temporary, path, expected) : SAVE_FAILED;
    int failure = errno;
    close(descriptor);
    if (outcome != SAVE_DONE) unlink(temporary);
    errno = failure;
    return outcome;
}
