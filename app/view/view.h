// The live window: all that the rest of the program sees of it.

#pragma once

#include "isomarch/isomarch.h"

// These are called on whichever thread has the scene. The last two are the library's calls of those names, as
// the command line overrides them.
typedef struct ViewHooks {
    bool (*set_parameters)(const void *user, IsomarchScene *scene, IsomarchError *error);
    bool (*find_viewpoint)(const void *user, IsomarchScene *scene, IsomarchFrame *frame,
                           IsomarchError *error);
    IsomarchCamera (*adjust_camera)(const void *user, IsomarchScene *scene, const IsomarchFrame *frame);
    const void *user;
} ViewHooks;

typedef struct ViewOptions {
    IsomarchDeviceOptions device;
    IsomarchSceneOptions scene; // read from a file, and without on_file
    IsomarchFrame frame;        // how the view starts; the picture at rest has its samples
    ViewHooks hooks;
} ViewOptions;

// Returns when the window closes. A fault in the scene is shown in the window, and is no failure.
bool view_run(const ViewOptions *options, IsomarchError *error);
