// The studio's server: all that the rest of the program sees of it.

#pragma once

#include "live/options.h"

typedef struct ServeOptions {
    LiveOptions named;  // its path is the scene to open, a folder, or null for the current folder
    LiveOptions others; // for the rest of the scenes, if that one is a file
    int port;           // default: any that is free
    void (*on_ready)(const char *address);
} ServeOptions;

// Returns at SIGINT, SIGTERM or SIGHUP. Call it with no other thread running, since it forks.
bool serve_run(const ServeOptions *options, IsomarchError *error);
