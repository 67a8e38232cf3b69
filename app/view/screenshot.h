// What a screenshot needs beside its pixels: a file that is new, and the command that draws it again.

#pragma once

#include "view/parameters.h"
#include "view/view.h"

#include <limits.h>

// Creates the first of SCENE-001.png, SCENE-002.png ... that the current folder lacks, empty, so that nothing
// else can take the name. Gives a name even when it fails.
bool screenshot_reserve(const char *scene_path, char name[NAME_MAX + 1], IsomarchError *error);

// A line for a POSIX shell, which the caller frees.
char *screenshot_command(const LiveOptions *options, const IsomarchFrame *frame, bool scene_has_camera,
                         const Parameters *parameters, const char *output);
