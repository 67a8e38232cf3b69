// Writes uniforms by name.

#include "plan/inputs.h"

#include "base/vector.h"
#include "plan/stereo.h"

#include <assert.h>
#include <string.h>

void plan_set_uniform(Planner *planner, const char *name, const void *words, size_t size) {
    const FrontUniform *uniform = front_find_uniform(planner->renderer, name);
    assert(uniform && uniform->size * sizeof(IrWord) == size);
    memcpy(&planner->uniforms.items[uniform->slot], words, size);
}

double plan_viewing_distance(const IsomarchCamera *camera) {
    return vector_length(vector_subtract(vector_from(camera->eye), vector_from(camera->target)));
}

// From further than 8, a scene is taken to be large rather than distant.
float isomarch_camera_scale(const IsomarchCamera *camera) {
    double distance = plan_viewing_distance(camera);
    return (float)(distance / fmin(fmax(distance, 1), 8));
}

double plan_band_width(const IsomarchCamera *camera) {
    const double bands_a_picture = 20;
    double most = 2 * plan_viewing_distance(camera) * tan(camera->fov * M_PI / 360) / bands_a_picture;
    double power = pow(10, floor(log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

// Looking straight along the up vector, the right is +x, or failing that +y.
static Vector right_of(Vector up, Vector back) {
    Vector right = vector_cross(up, back);
    if (vector_length(right) > 1e-9 * vector_length(up)) return vector_unit(right);
    right = fabs(back.x) < 0.9 ? (Vector){1, 0, 0} : (Vector){0, 1, 0};
    return vector_unit(vector_subtract(right, vector_scale(back, vector_dot(right, back))));
}

PlanView plan_view_of_camera(const IsomarchFrame *frame) {
    Vector eye = vector_from(frame->camera.eye),
           back = vector_unit(vector_subtract(eye, vector_from(frame->camera.target))),
           right = right_of(vector_from(frame->camera.up), back);
    Vector columns[] = {right, vector_cross(back, right), back, eye};
    PlanView view = {.camera_to_world[15] = 1, .projection[10] = -1, .projection[11] = -1};
    for (size_t i = 0; i < COUNT_OF(columns); i++) vector_store(columns[i], &view.camera_to_world[4 * i]);
    double focal_length = 1 / tan(frame->camera.fov * M_PI / 360);
    view.projection[0] = (float)(focal_length * frame->height / frame->width);
    view.projection[5] = (float)focal_length;
    return view;
}

// The digits of the index, mirrored about the point: van der Corput's sequence.
static double radical_inverse(int index, int base) {
    double inverse = 0, place = 1;
    for (; index; index /= base) {
        place /= base;
        inverse += place * (index % base);
    }
    return inverse;
}

double plan_shutter_offset(const IsomarchCamera *camera, int sample) {
    double share = radical_inverse(sample, 2);
    return camera->shutter * (share < 0.5 ? share : share - 1);
}

void plan_shear(PlanView *view, double across, double upward, double fixed) {
    float *right = view->camera_to_world, *up = right + 4, *back = right + 8, *eye = right + 12;
    Vector shift =
        vector_add(vector_scale(vector_from(right), across), vector_scale(vector_from(up), upward));
    vector_store(vector_add(vector_from(eye), shift), eye);
    vector_store(vector_add(vector_from(back), vector_scale(shift, 1 / fixed)), back);
}

void plan_move_on_lens(PlanView *view, const IsomarchCamera *camera, int sample) {
    const double golden_angle = M_PI * (3 - sqrt(5));
    if (!camera->aperture || camera->projection == ISOMARCH_PROJECTION_PANORAMA) return;
    double radius = camera->aperture * sqrt(radical_inverse(sample, 3)), angle = golden_angle * sample;
    plan_shear(view, radius * cos(angle), radius * sin(angle),
               camera->focus ? camera->focus : plan_viewing_distance(camera));
}

PlanWindow plan_window(const IsomarchCamera *camera, const PlanView *view) {
    const float *projection = view->projection;
    if (camera->projection == ISOMARCH_PROJECTION_PANORAMA)
        return (PlanWindow){(float)-M_PI, (float)M_PI_2, (float)(2 * M_PI), (float)M_PI};
    float depth =
        camera->projection == ISOMARCH_PROJECTION_ORTHOGRAPHIC ? (float)plan_viewing_distance(camera) : 1;
    float across = depth / projection[0], down = depth / projection[5];
    return (PlanWindow){(projection[8] - 1) * across, (projection[9] + 1) * down, 2 * across, 2 * down};
}

void plan_set_frame(Planner *planner, const IsomarchFrame *frame, const PlanView *view) {
    PlanWindow window = plan_window(&frame->camera, view);
    float pixel_width = window.width / (float)frame->width,
          pixel_height = window.height / (float)frame->height;
    plan_set_uniform(planner, "camera_to_world", view->camera_to_world, sizeof view->camera_to_world);
    PLAN_SET(planner, "image_to_camera", float, pixel_width, -pixel_height, window.left, window.top);
    PLAN_SET(planner, "sideways", float, view->sideways);
    PLAN_SET(planner, "image_height", float, (float)frame->height);
    PLAN_SET(planner, "region_origin", int32_t, frame->region.x, frame->region.y);
    PLAN_SET(planner, "hit_size", float, frame->tolerance *pixel_height);
    PLAN_SET(planner, "far", float, frame->camera.far);
    PLAN_SET(planner, "step_limit", int32_t, frame->steps);
    PLAN_SET(planner, "scene_scale", float, fmaxf(1, isomarch_camera_scale(&frame->camera)));
    PLAN_SET(planner, "target_distance", float, (float)plan_viewing_distance(&frame->camera));
    bool is_parallel = frame->camera.projection == ISOMARCH_PROJECTION_ORTHOGRAPHIC;
    PLAN_SET(planner, "window_to_target", float,
             is_parallel ? 1 : (float)plan_viewing_distance(&frame->camera));
    PLAN_SET(planner, "band_width", float, (float)plan_band_width(&frame->camera));
}

// Roberts' R2 sequence, taken outwards from the centre in both directions, so that every odd count is
// balanced.
void plan_set_sample(Planner *planner, int index) {
    int turn = index % 2 ? (index + 1) / 2 : -index / 2;
    double x = 0.5 + 0.7548776662466927 * turn, y = 0.5 + 0.5698402909980532 * turn;
    PLAN_SET(planner, "sample_index", int32_t, index);
    PLAN_SET(planner, "sample_position", float, (float)(x - floor(x)), (float)(y - floor(y)));
}

void plan_set_parameter(Planner *planner, const IsomarchParameter *parameter) {
    front_store_uniform(front_find_uniform(planner->scene, parameter->name), parameter->value,
                        (size_t)parameter->components, &planner->uniforms.items[planner->scene_slot]);
}

// The scene may have declared it with a type of its own.
static void set_standard(Planner *planner, const char *name, double x, double y, double z) {
    const FrontUniform *uniform = front_find_uniform(planner->scene, name);
    if (!uniform) return;
    IsomarchParameter parameter = uniform->parameter;
    memcpy(parameter.value, (double[]){x, y, z, 0}, sizeof parameter.value);
    plan_set_parameter(planner, &parameter);
}

void plan_set_time(Planner *planner, const IsomarchFrame *frame) {
    const float nominal_rate = 60;
    float rate = frame->frame_rate > 0 ? frame->frame_rate : nominal_rate;
    IsomarchRegion eye = stereo_place(frame, 0);
    set_standard(planner, "iResolution", eye.width, eye.height, 1);
    set_standard(planner, "iTime", frame->time, 0, 0);
    set_standard(planner, "iGlobalTime", frame->time, 0, 0);
    set_standard(planner, "iFrame", roundf(frame->time * rate), 0, 0);
    set_standard(planner, "iTimeDelta", 1 / rate, 0, 0);
    set_standard(planner, "iFrameRate", rate, 0, 0);
    plan_run_preludes(&planner->lowering, planner->uniforms.items);
}

static bool reads_clock(const Planner *planner, const IrFunction *function) {
    static const char *const CLOCKS[] = {"iTime", "iGlobalTime", "iFrame"};
    for (size_t i = 0; i < COUNT_OF(CLOCKS); i++) {
        const FrontUniform *clock = front_find_uniform(planner->scene, CLOCKS[i]);
        for (IrValue at = 1; function && clock && at < function->count; at++)
            if (function->instructions[at].op == IR_UNIFORM &&
                function->instructions[at].immediate == planner->scene_slot + clock->slot)
                return true;
    }
    return false;
}

bool plan_uses_time(const Planner *planner) {
    bool uses = reads_clock(planner, planner->field.function);
    for (int kind = 0; kind < LOOK_HOOK_COUNT; kind++)
        uses |= kind != LOOK_CAMERA && reads_clock(planner, planner->look.hooks[kind].whole);
    return uses;
}

bool plan_camera_uses_time(const Planner *planner) {
    return reads_clock(planner, planner->look.hooks[LOOK_CAMERA].whole);
}
