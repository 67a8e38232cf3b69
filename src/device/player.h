// A Shadertoy plan on a device: its kernels, its images, and the frame that its buffers have reached.

#pragma once

#include "device/backend.h"
#include "plan/shadertoy_inputs.h"

typedef struct PlayerImage {
    DeviceImage *image; // or null
    ShadertoySize size;
} PlayerImage;

typedef struct Player {
    Device *device;
    Shadertoy *shader;
    DeviceKernel **kernels;
    PlayerImage *images;
    PlayerImage *other_eye; // for each image that holds the picture, the one that is not in use
    int eye;
    bool is_set_up;

    bool has_moment; // whether the buffers hold `moment`, at the size of `frame`
    ShadertoyMoment moment;
    IsomarchFrame frame;
    bool has_picture;
} Player;

// It lives in the shader's arena.
Player *player_create(Device *device, Shadertoy *shader);
void player_destroy(Player *player);
bool player_compile(Player *player, IsomarchError *error);

void player_set_parameter(Player *player, const IsomarchParameter *parameter);

// Chooses which of two pictures is drawn and read. They have the same buffers.
void player_choose_eye(Player *player, int eye);

// These take a frame with no defaults left in it, and add the device's time to `milliseconds`.
// Brings the buffers to the frame's time. `progress` may be null.
bool player_advance(Player *player, const IsomarchFrame *frame, const IsomarchProgress *progress,
                    double *milliseconds, IsomarchError *error);
// Advances, and draws the frame's region. `view` is what mainVR looks through.
bool player_draw(Player *player, const IsomarchFrame *frame, const PlanView *view, double *milliseconds,
                 IsomarchError *error);
// `stage` is one of the two that show the picture, which was drawn with this frame.
const DeviceImage *player_show(Player *player, const IsomarchFrame *frame, ShadertoyStage stage,
                               IsomarchError *error);
