// Turns the shared options into what commands work on: a device, a compiled scene and a frame.

#pragma once

#include "cli/options.h"
#include "cli/status.h"

typedef struct Stage {
    const Arguments *arguments;
    IsomarchDevice *device;
    IsomarchScene *scene; // with its parameters set
    double compile_milliseconds;
} Stage;

// Compiles the scene, runs the work on it, and cleans up.
Status stage_run(const Arguments *arguments, Status (*work)(const Stage *stage));
// The same for a command that has --resolution and --cell.
Status stage_run_on_grid(const Arguments *arguments, Status (*work)(const Stage *stage));
// Makes sure that the scene can be drawn, and gives the frame asked for, with its camera placed.
Status stage_find_frame(const Stage *stage, IsomarchFrame *frame);
// Says which function is the distance function, unless it is the one that the user expects.
void stage_announce_entry(const Stage *stage);
// Fails if writing the output would destroy this input.
Status stage_protect_input(const Arguments *arguments, const char *input);
// Moves the eye round the upright line through the target, anticlockwise as seen from above.
void stage_orbit(IsomarchCamera *camera, double radians);

// The parts, for a command that compiles scenes itself.
IsomarchDeviceOptions stage_device_options(const Arguments *arguments);
IsomarchSceneOptions stage_scene_options(const Arguments *arguments);
bool stage_set_parameters(const Arguments *arguments, IsomarchScene *scene, IsomarchError *error);
// Without the parts of the camera that only the scene can give.
IsomarchFrame stage_requested_frame(const Arguments *arguments);
// Fills those parts in.
bool stage_place_camera(const Arguments *arguments, IsomarchScene *scene, IsomarchFrame *frame,
                        IsomarchError *error);
// Its two steps, for a film: the first is taken once, and the second at each frame's time.
bool stage_find_viewpoint(const Arguments *arguments, IsomarchScene *scene, IsomarchFrame *frame,
                          IsomarchError *error);
IsomarchCamera stage_adjust_camera(const Arguments *arguments, IsomarchScene *scene,
                                   const IsomarchFrame *frame);
