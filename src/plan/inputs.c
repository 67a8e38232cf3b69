// Writes uniforms by name.

#include "plan/inputs.h"

#include "base/vector.h"

#include <assert.h>
#include <string.h>

static const float NOMINAL_FRAME_RATE = 60;

static void set_renderer(Planner *planner, const char *name, const void *words, size_t size) {
    const FrontUniform *uniform = front_find_uniform(planner->renderer, name);
    assert(uniform && uniform->size * sizeof(IrWord) == size);
    memcpy(&planner->uniforms.items[uniform->slot], words, size);
}

#define SET(planner, name, Type, ...)                                                                        \
    set_renderer(planner, name, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

PlanView plan_view_of_camera(const IsomarchFrame *frame) {
    Vector eye = vector_from(frame->camera.eye),
           back = vector_unit(vector_subtract(eye, vector_from(frame->camera.target)));
    // Looking straight up or down, +x is to the right.
    Vector right = back.x || back.z ? vector_unit((Vector){back.z, 0, -back.x}) : (Vector){1, 0, 0};
    Vector columns[] = {right, vector_cross(back, right), back, eye};
    PlanView view = {.camera_to_world[15] = 1, .projection[10] = -1, .projection[11] = -1};
    for (size_t i = 0; i < COUNT_OF(columns); i++) vector_store(columns[i], &view.camera_to_world[4 * i]);
    double focal_length = 1 / tan(frame->camera.fov * M_PI / 360);
    view.projection[0] = (float)(focal_length * frame->height / frame->width);
    view.projection[5] = (float)focal_length;
    return view;
}

void plan_set_frame(Planner *planner, const IsomarchFrame *frame, const PlanView *view) {
    // From further than this, a scene is taken to be large rather than distant.
    const double ordinary_distance = 8;
    const float *projection = view->projection;
    float pixel_width = 2 / (projection[0] * (float)frame->width),
          pixel_height = 2 / (projection[5] * (float)frame->height);
    double distance =
        vector_length(vector_subtract(vector_from(frame->camera.eye), vector_from(frame->camera.target)));
    set_renderer(planner, "camera_to_world", view->camera_to_world, sizeof view->camera_to_world);
    SET(planner, "image_to_camera", float, pixel_width, -pixel_height, (projection[8] - 1) / projection[0],
        (projection[9] + 1) / projection[5]);
    SET(planner, "region_origin", int32_t, frame->region.x, frame->region.y);
    SET(planner, "hit_size", float, frame->tolerance *pixel_height);
    SET(planner, "far", float, frame->camera.far);
    SET(planner, "step_limit", int32_t, frame->steps);
    SET(planner, "scene_scale", float, (float)fmax(1, distance / ordinary_distance));
}

// Roberts' R2 sequence, taken outwards from the centre in both directions, so that every odd count is
// balanced.
void plan_set_sample(Planner *planner, int index) {
    int turn = index % 2 ? (index + 1) / 2 : -index / 2;
    double x = 0.5 + 0.7548776662466927 * turn, y = 0.5 + 0.5698402909980532 * turn;
    SET(planner, "sample_index", int32_t, index);
    SET(planner, "sample_position", float, (float)(x - floor(x)), (float)(y - floor(y)));
}

void plan_set_parameter(Planner *planner, const IsomarchParameter *parameter) {
    IrWord *words =
        &planner->uniforms
             .items[planner->scene_slot + front_find_uniform(planner->scene, parameter->name)->slot];
    for (int i = 0; i < parameter->components; i++) {
        if (parameter->type == ISOMARCH_PARAMETER_FLOAT)
            words[i].f = (float)parameter->value[i];
        else
            words[i].u = (uint32_t)(int64_t)fmax(INT32_MIN, fmin(parameter->value[i], UINT32_MAX));
    }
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
    set_standard(planner, "iResolution", frame->width, frame->height, 1);
    set_standard(planner, "iTime", frame->time, 0, 0);
    set_standard(planner, "iGlobalTime", frame->time, 0, 0);
    set_standard(planner, "iFrame", roundf(frame->time * NOMINAL_FRAME_RATE), 0, 0);
    set_standard(planner, "iTimeDelta", 1 / NOMINAL_FRAME_RATE, 0, 0);
    set_standard(planner, "iFrameRate", NOMINAL_FRAME_RATE, 0, 0);
    plan_run_preludes(&planner->lowering, planner->uniforms.items);
}

bool plan_uses_time(const Planner *planner) {
    static const char *const CLOCKS[] = {"iTime", "iGlobalTime", "iFrame"};
    const IrFunction *function = planner->field.function;
    for (size_t i = 0; i < COUNT_OF(CLOCKS); i++) {
        const FrontUniform *clock = front_find_uniform(planner->scene, CLOCKS[i]);
        for (IrValue at = 1; clock && at < function->count; at++)
            if (function->instructions[at].op == IR_UNIFORM &&
                function->instructions[at].immediate == planner->scene_slot + clock->slot)
                return true;
    }
    return false;
}
