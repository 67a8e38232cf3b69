// The live window: all that the rest of the program sees of it.

#pragma once

#include "isomarch/isomarch.h"

// Both are called on the thread that compiles.
typedef struct ViewHooks {
    bool (*set_parameters)(const void *user, IsomarchScene *scene, IsomarchError *error);
    bool (*place_camera)(const void *user, IsomarchScene *scene, IsomarchFrame *frame, IsomarchError *error);
    const void *user;
} ViewHooks;

typedef struct ViewOptions {
    IsomarchDeviceOptions device;
    IsomarchSceneOptions scene; // read from a file, and without on_file
    IsomarchFrame frame;        // how the view starts; the picture at rest has its samples, by default 16
    ViewHooks hooks;
} ViewOptions;

// Returns when the window closes. A fault in the scene is shown in the window, and is no failure.
bool view_run(const ViewOptions *options, IsomarchError *error);
