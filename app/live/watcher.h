// Notices when files are saved, however an editor does it.

#pragma once

#include "isomarch/isomarch.h"

typedef struct WatchedName WatchedName;

typedef struct Watcher {
    int descriptor; // readable when there are events; -1 if the system refuses to watch
    WatchedName *names;
    size_t count;
    bool any_file; // a new or saved file of any name counts, in the folders being watched
} Watcher;

// After a failure the watcher is still safe to use, and hears nothing.
bool watcher_open(Watcher *watcher, IsomarchError *error);
void watcher_close(Watcher *watcher);
// Neither the file nor its folder need exist yet.
void watcher_add(Watcher *watcher, const char *path);
void watcher_forget(Watcher *watcher);
// Reads the waiting events without blocking, and says whether any matters.
bool watcher_changed(Watcher *watcher);
