// Where the user's room lies in the scene, and how the controllers move it.

#pragma once

#include "xr/runtime.h"

#include <cglm/types-struct.h>

// What the hands ask for. Zero is nothing.
typedef struct Controls {
    XrVector2f travel; // to the right and ahead, from -1 to 1
    XrVector2f steer;  // turns to the right, and rises
    float haste;       // from 0 to 1
    bool advance;      // goes ahead, for a controller with no stick
    bool grow, shrink; // the user, so that the world does the opposite
    bool go_home;
} Controls;

// A point of the room, in metres, is at origin + scale * (the point, turned by orientation) in the scene.
typedef struct Flight {
    versors orientation;
    vec3s origin;
    float scale;
    bool has_turned; // the stick must come back before it turns again
} Flight;

// With the room's origin at the camera's eye, facing its target but level, so that the horizon is the real
// one.
Flight flight_start(const IsomarchCamera *camera, float scale);
// Turning and scaling leave the head where it is. Going home is left to the caller.
void flight_steer(Flight *flight, const Controls *controls, const XrView eyes[EYE_COUNT], float seconds);
// Sets the eyes and the gaze. `gaze` is an orientation in the room, or null for straight ahead.
void flight_look(const Flight *flight, const XrView eyes[EYE_COUNT], const XrQuaternionf *gaze,
                 IsomarchStereo *stereo);
