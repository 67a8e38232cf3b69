// The parts of a profile. Each fills in its own members, from those before it.

#pragma once

#include "engine/engine.h"
#include "isomarch/profile.h"
#include "passes/count.h"

typedef struct Meter Meter;

typedef struct Profile {
    IsomarchProfile figures; // first, so that a pointer to it is a pointer to the whole
    Arena arena;
    IsomarchStageCost *stages;
    Meter *meter; // while the profile is being made
} Profile;

static inline size_t profile_pixels(const IsomarchFrame *frame) {
    return (size_t)frame->width * (size_t)frame->height;
}

// meter.c: counts work.
Meter *meter_create(Profile *profile, IsomarchScene *scene);
void meter_destroy(Meter *meter);
// Draws the profile's frame, and shares its work out.
bool meter_draw(Meter *meter, IsomarchError *error);
// After that, draws a frame of the same style that is no larger, and gives the work of one sample of it.
bool meter_weigh(Meter *meter, const IsomarchFrame *frame, double *work, IsomarchError *error);
// lines.c: shares that work out, given how often each region ran.
void lines_attribute(Profile *profile, const IsomarchScene *scene, const Counting *counting,
                     const double *runs);
// sweep.c: follows the timing.
bool sweep_settings(Profile *profile, IsomarchScene *scene, IsomarchError *error);
// advice.c: comes last.
void advice_write(Profile *profile);

// As frame_validate, for a picture that is held whole.
bool profile_validate_frame(const IsomarchFrame *complete, IsomarchError *error);

static inline bool profile_has_rays(const IsomarchProfile *profile) {
    return !profile->scene.is_shader && !profile->scene.is_flat && profile->frame.pass != ISOMARCH_PASS_SLICE;
}
