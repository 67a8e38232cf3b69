// The values of a planner's uniforms: the view, the sample, the time and the scene's parameters.

#pragma once

#include "plan/plan.h"

// A view is a pair of column-major matrices, so that a frustum may be asymmetric, as in a headset. The camera
// looks along its -z, and the projection is a perspective one, as in OpenGL.
typedef struct PlanView {
    float camera_to_world[16], projection[16];
} PlanView;

double plan_viewing_distance(const IsomarchCamera *camera);

// These take a frame with no defaults left in it.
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
