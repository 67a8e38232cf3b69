// Keyframes: a text file that gives the camera and parameters at some times, and their values in between.

#pragma once

#include "cli/status.h"

typedef struct Track Track;

// Zero has no keyframes.
typedef struct Keyframes {
    Track *tracks;
    int track_count;
    double end; // the last time given
} Keyframes;

// Checks each parameter against the scene. Free the keyframes whatever the status.
Status keyframes_read(Keyframes *keyframes, const char *path, IsomarchScene *scene);
void keyframes_free(Keyframes *keyframes);
// These set what the file names, and leave the rest.
bool keyframes_set_parameters(const Keyframes *keyframes, double time, IsomarchScene *scene,
                              IsomarchError *error);
void keyframes_move_camera(const Keyframes *keyframes, double time, IsomarchCamera *camera);
