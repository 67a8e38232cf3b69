// What a Shadertoy plan needs from frame to frame: the sizes of its images, its uniforms and its keyboard.

#pragma once

#include "plan/inputs.h"
#include "plan/shadertoy.h"

// One frame of the shader's life.
typedef struct ShadertoyMoment {
    int index;
    float time, time_step;
    IsomarchInput input, earlier_input; // at this frame and the one before
} ShadertoyMoment;

typedef struct ShadertoySize {
    int width, height;
} ShadertoySize;

// These take a frame with no defaults left in it.
ShadertoySize shadertoy_image_size(const ShadertoyImage *image, const IsomarchFrame *frame);
// `view` is what mainVR looks through.
void shadertoy_set_frame(Shadertoy *shader, const IsomarchFrame *frame, const PlanView *view,
                         const ShadertoyMoment *moment);
// Follows shadertoy_set_frame, before each step.
void shadertoy_set_step(Shadertoy *shader, const IsomarchFrame *frame, const ShadertoyStep *step);
// In each pass that declares it.
void shadertoy_set_parameter(Shadertoy *shader, const IsomarchParameter *parameter);
// The rows are: held, pressed in this frame, and toggled.
void shadertoy_paint_keyboard(const ShadertoyMoment *moment, uint32_t texels[3 * SHADERTOY_KEYS]);
