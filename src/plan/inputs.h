// The values of a planner's uniforms: the view, the sample, the time and the scene's parameters.

#pragma once

#include "plan/plan.h"

// A view is a pair of column-major matrices, so that a frustum may be asymmetric, as in a headset. The camera
// looks along its -z, and the projection is a perspective one, as in OpenGL.
typedef struct PlanView {
    float camera_to_world[16], projection[16];
    float sideways; // of an eye in a panorama
} PlanView;

// What the picture spans in camera space.
typedef struct PlanWindow {
    float left, top, width, height;
} PlanWindow;

PlanWindow plan_window(const IsomarchCamera *camera, const PlanView *view);
// Moves the eye across and up, and leaves the plane at the distance `fixed` where it is in the picture.
void plan_shear(PlanView *view, double across, double upward, double fixed);

// Sets one of the renderer's uniforms.
void plan_set_uniform(Planner *planner, const char *name, const void *words, size_t size);
#define PLAN_SET(planner, name, Type, ...)                                                                   \
    plan_set_uniform(planner, name, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

double plan_viewing_distance(const IsomarchCamera *camera);

// These take a frame with no defaults left in it.
// The distance between the contours of a slice: a round number.
double plan_band_width(const IsomarchCamera *camera);
PlanView plan_view_of_camera(const IsomarchFrame *frame);
// Each sample has its own place on the lens, and its own time. The first is at the middle of both.
void plan_move_on_lens(PlanView *view, const IsomarchCamera *camera, int sample);
double plan_shutter_offset(const IsomarchCamera *camera, int sample);
void plan_set_frame(Planner *planner, const IsomarchFrame *frame, const PlanView *view);
void plan_set_sample(Planner *planner, int index);
// Sets Shadertoy's uniforms and the hoisted values, so it follows any change of a parameter.
void plan_set_time(Planner *planner, const IsomarchFrame *frame);
void plan_set_parameter(Planner *planner, const IsomarchParameter *parameter);

// Whether the field or the look does, and whether the scene's camera does.
bool plan_uses_time(const Planner *planner);
bool plan_camera_uses_time(const Planner *planner);
