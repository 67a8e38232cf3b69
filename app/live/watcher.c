// Many editors save by renaming a new file over the old one, which ends a watch on the file itself. So the
// watch is on its folder, and events are matched by name.

#include "live/watcher.h"

#include "live/support.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

struct WatchedName {
    int folder;
    char name[NAME_MAX + 1];
};

bool watcher_open(Watcher *watcher, IsomarchError *error) {
    *watcher = (Watcher){.descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    return watcher->descriptor >= 0 || report_error(error, "cannot watch for saves: %s", strerror(errno));
}

void watcher_close(Watcher *watcher) {
    if (watcher->descriptor >= 0) close(watcher->descriptor);
    free(watcher->names);
}

// Where the folder is missing, waits for it to appear in the nearest one that exists.
static void watch_in_folder(Watcher *watcher, const char *path) {
    const uint32_t events = IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE;
    char *copy = allocated(strdup(path)), *rest = copy;
    WatchedName watched = {};
    do {
        snprintf(watched.name, sizeof watched.name, "%s", file_name(rest));
        rest = dirname(rest);
        watched.folder = inotify_add_watch(watcher->descriptor, rest, events);
    } while (watched.folder < 0 && errno == ENOENT && strcmp(rest, ".") != 0);
    free(copy);
    watcher->names = reallocate(watcher->names, (watcher->count + 1) * sizeof watched);
    watcher->names[watcher->count++] = watched;
}

void watcher_add(Watcher *watcher, const char *path) {
    watch_in_folder(watcher, path);
    // An editor may replace a symbolic link, or write through it.
    char *target = realpath(path, nullptr);
    if (target) watch_in_folder(watcher, target);
    free(target);
}

void watcher_forget(Watcher *watcher) { watcher->count = 0; }

static bool matters(const Watcher *watcher, const struct inotify_event *event) {
    if (event->mask & IN_Q_OVERFLOW) return true;
    if (event->len == 0) return false;
    bool scratch = event->name[0] == '.' || event->name[0] == '#'; // an editor's swap file or autosave
    if (watcher->any_file && !scratch) return true;
    for (size_t i = 0; i < watcher->count; i++)
        if (watcher->names[i].folder == event->wd && strcmp(watcher->names[i].name, event->name) == 0)
            return true;
    return false;
}

bool watcher_changed(Watcher *watcher) {
    alignas(struct inotify_event) char buffer[4096];
    bool changed = false;
    ssize_t size = 0;
    while ((size = read(watcher->descriptor, buffer, sizeof buffer)) > 0) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            changed |= matters(watcher, event);
            at += sizeof *event + event->len;
        }
    }
    return changed;
}
