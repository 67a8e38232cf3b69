// The one folder that the studio works in. Every name that comes from a browser passes through here.

#pragma once

#include "isomarch/isomarch.h"

#include <jansson.h>
#include <limits.h>
#include <sys/stat.h>

typedef struct Folder {
    char path[PATH_MAX];      // with links followed
    char scene[NAME_MAX + 1]; // the file that the user named, or ""
} Folder;

// Changes whenever a file does. It is quoted, as an ETag is.
typedef struct Stamp {
    char text[96];
} Stamp;

// From a scene, a folder, or null for the current one.
bool folder_open(Folder *folder, const char *path, IsomarchError *error);
// Whether the name is a scene's and leads, by whatever links, to a file or a free place inside the folder.
bool folder_resolve(const Folder *folder, const char *name, char path[PATH_MAX]);
json_t *folder_list_scenes(const Folder *folder);
// Whether the path exists, and is under the folder once links are followed. The folder may be null.
bool folder_holds(const char *folder, const char *path);

Stamp folder_stamp(const struct stat *status);

typedef enum SaveOutcome { SAVE_DONE, SAVE_CONFLICT, SAVE_FAILED } SaveOutcome;

// Replaces a file in one step, if it still has the expected stamp, or if that is null does not exist. After
// SAVE_FAILED, errno says why.
SaveOutcome folder_save(const char *path, const char *bytes, size_t size, const char *expected, Stamp *saved);
