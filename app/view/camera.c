// A camera's only state is the IsomarchCamera that is drawn, so a printed view is exactly the one on show.

#include "view/camera.h"

#include "live/support.h"

#include <cglm/struct.h>
#include <string.h>

// Short of straight up, where the up vector no longer fixes the roll.
static const float steepest_pitch = 1.56F;

typedef struct Basis {
    vec3s east, sky, north; // the world's: +x, +y and -z, unless the camera has another up
    vec3s right, up, forward;
    float yaw, pitch; // zero looks north
    float distance;   // to the target
} Basis;

static vec3s load(const float point[3]) { return (vec3s){{point[0], point[1], point[2]}}; }

static void store(float point[3], vec3s value) { glm_vec3_copy(value.raw, point); }

static vec3s along(vec3s start, vec3s direction, float distance) {
    return glms_vec3_muladds(direction, distance, start);
}

// Angles of zero give `ahead`; yaw turns towards `right`, and pitch towards `up`.
static vec3s direction_among(vec3s right, vec3s up, vec3s ahead, float yaw, float pitch) {
    vec3s level = along(glms_vec3_scale(right, sinf(yaw)), ahead, cosf(yaw));
    return along(glms_vec3_scale(level, cosf(pitch)), up, sinf(pitch));
}

static vec3s direction_of(const Basis *basis, float yaw, float pitch) {
    return direction_among(basis->east, basis->sky, basis->north, yaw, pitch);
}

// The shortest move that floats still resolve well at this point.
static float finest_move(const float point[3]) { return 1e-5F * fmaxf(glms_vec3_norm(load(point)), 0.01F); }

static Basis basis_of(const IsomarchCamera *camera) {
    Basis basis = {.sky = glms_vec3_normalize(
                       load(isomarch_frame_complete(&(IsomarchFrame){.camera = *camera}).camera.up))};
    vec3s axis = fabsf(basis.sky.x) < 0.9F ? (vec3s){{1, 0, 0}} : (vec3s){{0, 1, 0}};
    basis.north = glms_vec3_crossn(basis.sky, axis);
    basis.east = glms_vec3_cross(basis.north, basis.sky);
    vec3s offset = glms_vec3_sub(load(camera->target), load(camera->eye));
    float east = glms_vec3_dot(offset, basis.east), north = glms_vec3_dot(offset, basis.north),
          level = hypotf(east, north);
    basis.yaw = level > 0 ? atan2f(east, north) : 0;
    basis.pitch = atan2f(glms_vec3_dot(offset, basis.sky), level);
    basis.distance = fmaxf(glms_vec3_norm(offset), finest_move(camera->target));
    basis.forward = direction_of(&basis, basis.yaw, basis.pitch);
    basis.right = direction_of(&basis, basis.yaw + GLM_PI_2f, 0);
    basis.up = glms_vec3_cross(basis.right, basis.forward);
    return basis;
}

static vec3s turned(const Basis *basis, float right, float up) {
    return direction_of(basis, basis->yaw + right,
                        glm_clamp(basis->pitch + up, -steepest_pitch, steepest_pitch));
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
    vec3s heading = glms_vec3_scale(basis.sky, direction[1]);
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
    const IsomarchCamera *camera = &frame->camera;
    Basis basis = basis_of(camera);
    float right = (float)x + 0.5F - (float)frame->width / 2, up = (float)frame->height / 2 - (float)y - 0.5F;
    float pixel = picture_height(camera) / (float)frame->height;
    vec3s aside = along(glms_vec3_scale(basis.right, pixel * right), basis.up, pixel * up);
    vec3s origin = load(camera->eye), ray = basis.forward;
    if (camera->projection == ISOMARCH_PROJECTION_ORTHOGRAPHIC)
        origin = along(origin, aside, basis.distance);
    else if (camera->projection == ISOMARCH_PROJECTION_PANORAMA)
        ray = direction_among(basis.right, basis.up, basis.forward, 2 * GLM_PIf * right / (float)frame->width,
                              GLM_PIf * up / (float)frame->height);
    else
        ray = glms_vec3_normalize(glms_vec3_add(ray, aside));
    store(point, along(origin, ray, depth));
}

void camera_take_lens(IsomarchCamera *camera, const IsomarchCamera *source) {
    IsomarchCamera merged = *source;
    store(merged.eye, load(camera->eye));
    store(merged.target, load(camera->target));
    merged.fov = camera->fov;
    *camera = merged;
}

// By their bits, so that a camera with a NaN in it is still equal to itself.
bool camera_equal(const IsomarchCamera *first, const IsomarchCamera *second) {
    return memcmp(first, second, sizeof *first) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}
