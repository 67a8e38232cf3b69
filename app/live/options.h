// What the command line tells a program that follows a scene as it is edited.

#pragma once

#include "isomarch/isomarch.h"

// These are called on whichever thread has the scene. The last two are the library's calls of those names, as
// the command line overrides them.
typedef struct LiveHooks {
    bool (*set_parameters)(const void *user, IsomarchScene *scene, IsomarchError *error);
    bool (*find_viewpoint)(const void *user, IsomarchScene *scene, IsomarchFrame *frame,
                           IsomarchError *error);
    IsomarchCamera (*adjust_camera)(const void *user, IsomarchScene *scene, const IsomarchFrame *frame);
    const void *user;
} LiveHooks;

typedef struct LiveOptions {
    IsomarchDeviceOptions device;
    IsomarchSceneOptions scene; // read from a file, and without on_file
    IsomarchFrame frame;        // how the view starts; the picture at rest has its samples
    LiveHooks hooks;
} LiveOptions;
