// For comfort, speed is steady, turns are jumps, and the horizon never tilts.

#include "xr/flight.h"

#include <cglm/struct.h>

static const float SPEED = 1.5F, HASTE = 6; // in metres a second, and how many times that
static const float DEAD_ZONE = 0.15F;       // a stick at rest may be this far out
static const float TURN = GLM_PIf / 6, TURN_PUSH = 0.7F, TURN_RELEASE = 0.3F;
static const float DOUBLINGS = 1; // of the scale, each second
static const float LEAST_SCALE = 1e-6F, MOST_SCALE = 1e6F;
static const float LONGEST_STEP = 0.1F; // in seconds, so that a stall does not throw the user

static const vec3s UP = {{0, 1, 0}}, AHEAD = {{0, 0, -1}};

static vec3s vector_of(const float *xyz) { return (vec3s){{xyz[0], xyz[1], xyz[2]}}; }
static vec3s position_of(const XrView *eye) {
    return (vec3s){{eye->pose.position.x, eye->pose.position.y, eye->pose.position.z}};
}
static versors rotation_of(XrQuaternionf turn) { return (versors){{turn.x, turn.y, turn.z, turn.w}}; }

static vec3s place(const Flight *flight, vec3s point) {
    return glms_vec3_add(flight->origin,
                         glms_vec3_scale(glms_quat_rotatev(flight->orientation, point), flight->scale));
}

// Canted eyes turn away from the head equally.
static vec3s head_direction(const XrView eyes[EYE_COUNT], vec3s direction) {
    vec3s left = glms_quat_rotatev(rotation_of(eyes[0].pose.orientation), direction),
          right = glms_quat_rotatev(rotation_of(eyes[1].pose.orientation), direction);
    return glms_vec3_normalize(glms_vec3_add(left, right));
}

Flight flight_start(const IsomarchCamera *camera, float scale) {
    vec3s up = glms_vec3_normalize(
        vector_of(isomarch_frame_complete(&(IsomarchFrame){.camera = *camera}).camera.up));
    vec3s back = glms_vec3_sub(vector_of(camera->eye), vector_of(camera->target));
    vec3s right = glms_vec3_cross(up, glms_vec3_divs(back, glms_vec3_norm(back)));
    if (!(glms_vec3_norm(right) > 1e-4F)) right = glms_vec3_cross(up, (vec3s){{0, up.z, up.z == 0}});
    right = glms_vec3_normalize(right);
    mat3s axes = {.col = {right, up, glms_vec3_cross(right, up)}};
    return (Flight){glms_mat3_quat(axes), vector_of(camera->eye), scale, .has_turned = false};
}

// It rises from 0 at the edge of the zone.
static float past_zone(float push, float zone) {
    return copysignf(fmaxf(fabsf(push) - zone, 0) / (1 - zone), push);
}

// In the room, in metres a second.
static vec3s velocity_of(const Controls *controls, const XrView eyes[EYE_COUNT]) {
    float ahead = controls->advance ? 1 : past_zone(controls->travel.y, DEAD_ZONE);
    float rise =
        fabsf(controls->steer.y) > fabsf(controls->steer.x) ? past_zone(controls->steer.y, TURN_RELEASE) : 0;
    vec3s push = {{past_zone(controls->travel.x, DEAD_ZONE), 0, -ahead}};
    vec3s velocity = glms_vec3_scale(head_direction(eyes, push), fminf(glms_vec3_norm(push), 1));
    velocity.y += rise;
    return glms_vec3_scale(velocity, SPEED * glm_lerp(1, HASTE, controls->haste));
}

static void snap_turn(Flight *flight, float push) {
    if (fabsf(push) < TURN_RELEASE) flight->has_turned = false;
    if (fabsf(push) < TURN_PUSH || flight->has_turned) return;
    flight->orientation =
        glms_quat_normalize(glms_quat_mul(flight->orientation, glms_quatv(-copysignf(TURN, push), UP)));
    flight->has_turned = true;
}

void flight_steer(Flight *flight, const Controls *controls, const XrView eyes[EYE_COUNT], float seconds) {
    seconds = fminf(seconds, LONGEST_STEP);
    vec3s head = glms_vec3_center(position_of(&eyes[0]), position_of(&eyes[1]));
    vec3s goal = place(flight, glms_vec3_add(head, glms_vec3_scale(velocity_of(controls, eyes), seconds)));
    snap_turn(flight, controls->steer.x);
    float growth = exp2f(DOUBLINGS * seconds * (float)(controls->grow - controls->shrink));
    flight->scale = glm_clamp(flight->scale * growth, LEAST_SCALE, MOST_SCALE);
    flight->origin = glms_vec3_add(flight->origin, glms_vec3_sub(goal, place(flight, head)));
}

void flight_look(const Flight *flight, const XrView eyes[EYE_COUNT], const XrQuaternionf *gaze,
                 IsomarchStereo *stereo) {
    for (int i = 0; i < EYE_COUNT; i++) {
        vec3s at = place(flight, position_of(&eyes[i]));
        versors turn = glms_quat_mul(flight->orientation, rotation_of(eyes[i].pose.orientation));
        XrFovf fov = eyes[i].fov;
        stereo->eyes[i] = (IsomarchEye){{at.x, at.y, at.z}, {turn.x, turn.y, turn.z, turn.w},
                                        fov.angleLeft,      fov.angleRight,
                                        fov.angleDown,      fov.angleUp};
    }
    vec3s direction = gaze ? glms_quat_rotatev(rotation_of(*gaze), AHEAD) : head_direction(eyes, AHEAD);
    glm_vec3_copy(glms_quat_rotatev(flight->orientation, direction).raw, stereo->gaze);
    stereo->is_tracked = true;
}
