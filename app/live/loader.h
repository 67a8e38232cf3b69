// The thread that compiles the scene: at the start, and whenever one of its files is saved.

#pragma once

#include "live/options.h"
#include "live/support.h"

typedef struct Loader Loader;

typedef struct Load {
    IsomarchScene *scene;     // ready to draw, and the taker's to destroy; null if there is no new one
    IsomarchCamera camera;    // where a view of that scene starts
    IsomarchCamera viewpoint; // from which the scene's camera function makes that
    int samples;              // of the picture at rest
    IsomarchError error;      // empty if all is well with the latest save
    double milliseconds;
} Load;

// The options and the device outlive the loader. The first compile waits for loader_reload.
Loader *loader_create(const LiveOptions *options, IsomarchDevice *device, Doorbell doorbell,
                      IsomarchError *error);
// A compile cannot be interrupted. If one is running this frees nothing and returns false, and the thread
// goes on using the device. Either way the doorbell rings no more.
bool loader_destroy(Loader *loader);

// Compiles again though nothing was saved.
void loader_reload(Loader *loader);
// Tells which kind of frame a new scene must be ready to draw.
void loader_expect(Loader *loader, const IsomarchFrame *frame);
bool loader_is_busy(Loader *loader);
// Returns false if no compile has ended since the last call.
bool loader_take(Loader *loader, Load *load);
