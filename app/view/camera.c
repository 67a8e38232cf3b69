// A camera's only state is the IsomarchCamera that is drawn, so a printed view is exactly the one on show.

#include "view/camera.h"

#include "view/support.h"

#include <cglm/struct.h>

// Short of straight up, where +y no longer fixes the roll.
static const float steepest_pitch = 1.56F;

typedef struct Basis {
    vec3s right, up, forward;
    float yaw, pitch; // zero looks along -z
    float distance;   // to the target
} Basis;

static vec3s load(const float point[3]) { return (vec3s){{point[0], point[1], point[2]}}; }

static void store(float point[3], vec3s value) { glm_vec3_copy(value.raw, point); }

static vec3s along(vec3s start, vec3s direction, float distance) {
    return glms_vec3_muladds(direction, distance, start);
}

static vec3s direction_of(float yaw, float pitch) {
    return (vec3s){{sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)}};
}

// The shortest move that floats still resolve well at this point.
static float finest_move(const float point[3]) { return 1e-5F * fmaxf(glms_vec3_norm(load(point)), 0.01F); }

static Basis basis_of(const IsomarchCamera *camera) {
    vec3s offset = glms_vec3_sub(load(camera->target), load(camera->eye));
    float level = hypotf(offset.x, offset.z);
    Basis basis = {.yaw = level > 0 ? atan2f(offset.x, -offset.z) : 0,
                   .pitch = atan2f(offset.y, level),
                   .distance = fmaxf(glms_vec3_norm(offset), finest_move(camera->target))};
    basis.forward = direction_of(basis.yaw, basis.pitch);
    basis.right = direction_of(basis.yaw + GLM_PI_2f, 0);
    basis.up = glms_vec3_cross(basis.right, basis.forward);
    return basis;
}

static vec3s turned(const Basis *basis, float right, float up) {
    return direction_of(basis->yaw + right, glm_clamp(basis->pitch + up, -steepest_pitch, steepest_pitch));
}

// The picture's height, one unit in front of the eye.
static float picture_height(const IsomarchCamera *camera) { return 2 * tanf(glm_rad(camera->fov) / 2); }

static void translate(IsomarchCamera *camera, vec3s direction, float distance) {
    store(camera->eye, along(load(camera->eye), direction, distance));
    store(camera->target, along(load(camera->target), direction, distance));
}

void camera_orbit(IsomarchCamera *camera, float right, float up) {
    Basis basis = basis_of(camera);
    store(camera->eye, along(load(camera->target), turned(&basis, right, up), -basis.distance));
}

void camera_look(IsomarchCamera *camera, float right, float up) {
    Basis basis = basis_of(camera);
    store(camera->target, along(load(camera->eye), turned(&basis, right, up), basis.distance));
}

void camera_zoom(IsomarchCamera *camera, float factor) {
    Basis basis = basis_of(camera);
    float distance = glm_clamp(basis.distance * factor, 10 * finest_move(camera->target), 1e9F);
    store(camera->eye, along(load(camera->target), basis.forward, -distance));
}

void camera_pan(IsomarchCamera *camera, float right, float up) {
    Basis basis = basis_of(camera);
    vec3s shift = along(glms_vec3_scale(basis.right, right), basis.up, up);
    translate(camera, shift, -basis.distance * picture_height(camera));
}

void camera_fly(IsomarchCamera *camera, const float direction[3], float distance) {
    Basis basis = basis_of(camera);
    vec3s heading = {{0, direction[1], 0}};
    heading = along(along(heading, basis.right, direction[0]), basis.forward, direction[2]);
    translate(camera, glms_vec3_normalize(heading), distance);
}

float camera_flight_speed(const IsomarchCamera *camera, float clearance, const float measured_at[3]) {
    float reach = isomarch_frame_complete(&(IsomarchFrame){.camera = *camera}).camera.far;
    if (!isfinite(clearance)) return basis_of(camera).distance;
    // Frames may be slow, so the surface is taken to be nearer by all the way flown since it was measured.
    float flown = glms_vec3_distance(load(camera->eye), load(measured_at));
    float room = fmaxf(fabsf(clearance) - flown, 0.05F * fabsf(clearance));
    return fmaxf(fminf(room, reach), 10 * finest_move(camera->eye));
}

void camera_point_at(const IsomarchFrame *frame, int x, int y, float depth, float point[3]) {
    Basis basis = basis_of(&frame->camera);
    float pixel = picture_height(&frame->camera) / (float)frame->height;
    vec3s ray = along(basis.forward, basis.right, pixel * ((float)x + 0.5F - (float)frame->width / 2));
    ray = along(ray, basis.up, pixel * ((float)frame->height / 2 - (float)y - 0.5F));
    store(point, along(load(frame->camera.eye), glms_vec3_normalize(ray), depth));
}

bool camera_equal(const IsomarchCamera *first, const IsomarchCamera *second) {
    return glms_vec3_eqv(load(first->eye), load(second->eye)) &&
           glms_vec3_eqv(load(first->target), load(second->target)) && first->fov == second->fov &&
           first->far == second->far;
}
