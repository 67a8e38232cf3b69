// What an export needs from a scene that a device can run: that it is sound, and where its camera starts.

#pragma once

#include "isomarch/export.h"
#include "live/options.h"

// Fills in all but the format. The scene was made from the options, and must outlive the request.
bool exporting_prepare(const LiveOptions *options, IsomarchScene *scene, IsomarchExport *request,
                       IsomarchError *error);
