// The ways of moving a camera. Up stays as it is, and the eye never reaches its target.

#pragma once

#include "isomarch/isomarch.h"

// Turn the view by angles in radians: about the target, or about the eye.
void camera_orbit(IsomarchCamera *camera, float right, float up);
void camera_look(IsomarchCamera *camera, float right, float up);
// Multiplies the distance from the target.
void camera_zoom(IsomarchCamera *camera, float factor);
// Slides so that the target moves across the picture by these fractions of its height.
void camera_pan(IsomarchCamera *camera, float right, float up);
// Moves eye and target together. `direction` is right, up and forward, of any length; up is the world's.
void camera_fly(IsomarchCamera *camera, const float direction[3], float distance);

// How far the eye may fly in a second. `clearance` is the field's value at `measured_at`, an earlier eye.
float camera_flight_speed(const IsomarchCamera *camera, float clearance, const float measured_at[3]);
// The point at this depth along the centre ray of a pixel, which is counted from the top left.
void camera_point_at(const IsomarchFrame *frame, int x, int y, float depth, float point[3]);
// Copies all that the window has no control for: everything but the eye, the target and the field of view.
void camera_take_lens(IsomarchCamera *camera, const IsomarchCamera *source);
bool camera_equal(const IsomarchCamera *first, const IsomarchCamera *second);
