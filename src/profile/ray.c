// Follows one ray through the renderer's own textbook loop, in the interpreter.

#include "base/vector.h"
#include "ir/interpreter.h"
#include "plan/inputs.h"
#include "profile/profile.h"

#include <string.h>

// The outputs of probe_march.
enum { FOUND, TRAVELLED, STEPS, CLOSEST, NORMAL, SIGHT_WORDS = NORMAL + 3 + 4 };

typedef enum Probe { PROBE_RAY, PROBE_MARCH } Probe;

static const IrFunction *find_probe(IsomarchScene *scene, IsomarchProjection projection, Probe which) {
    const IrFunction **probe = &scene->ray_probes[projection][which];
    if (*probe) return *probe;
    Planner *planner = &scene->planner;
    LookStyle style = planner->look.style;
    planner->look.style = (LookStyle){.projection = projection};
    planner->form = FIELD_WHOLE;
    *probe = plan_renderer_function(planner, which == PROBE_RAY ? "probe_ray" : "probe_march");
    planner->look.style = style;
    return *probe;
}

static bool run_probe(IsomarchScene *scene, const IsomarchFrame *frame, Probe which,
                      IrEnvironment *environment, const IrWord *arguments, IrWord *outputs,
                      IsomarchError *error) {
    if (scene->player) return shader_refuse(scene, "rays of ours", error);
    if (!frame_validate(frame, error)) return false;
    Planner *planner = &scene->planner;
    const IrFunction *probe = find_probe(scene, frame->camera.projection, which);
    PlanView view = plan_view_of_camera(frame);
    plan_set_frame(planner, frame, &view);
    plan_set_time(planner, frame);
    plan_set_sample(planner, 0);
    environment->uniforms = planner->uniforms.items;
    ir_interpret(probe, environment, arguments, outputs);
    const IrSite *site = &probe->module->sites.items[environment->fault];
    return !environment->fault || error_at(error, site->file, site->line, "this loop does not end");
}

static IsomarchFrame complete_whole(IsomarchScene *scene, const IsomarchFrame *frame) {
    IsomarchFrame whole = isomarch_frame_of_eye(frame);
    whole.region = (IsomarchRegion){};
    return isomarch_scene_complete_frame(scene, &whole);
}

bool isomarch_scene_aim_ray(IsomarchScene *scene, const IsomarchFrame *frame, int x, int y, IsomarchRay *ray,
                            IsomarchError *error) {
    IsomarchFrame whole = complete_whole(scene, frame);
    if (x < 0 || y < 0 || x >= whole.width || y >= whole.height)
        return error_set(error, "the pixel %d,%d is outside the %dx%d picture", x, y, whole.width,
                         whole.height);
    IrWord words[6];
    if (!run_probe(scene, &whole, PROBE_RAY, &(IrEnvironment){}, (IrWord[]){{.i = x}, {.i = y}}, words,
                   error))
        return false;
    memcpy(ray->origin, words, sizeof ray->origin);
    memcpy(ray->direction, &words[3], sizeof ray->direction);
    if (!scene->planner.field.is_flat && whole.pass != ISOMARCH_PASS_SLICE) return true;
    Vector target = vector_from(whole.camera.target),
           ahead = vector_subtract(target, vector_from(whole.camera.eye));
    double travelled = vector_dot(ahead, ahead) / vector_dot(ahead, vector_from(ray->direction));
    Vector origin =
        vector_add(vector_from(ray->origin), vector_scale(vector_from(ray->direction), travelled));
    vector_store(origin, ray->origin);
    vector_store(vector_subtract(target, origin), ray->direction);
    return true;
}

// The normal's calls come after the march's, and are cut off by its count.
static void note_step(void *user, const IrFunction *function, IrValue at, IrWord value) {
    IsomarchRay *ray = user;
    if (function->instructions[at].op == IR_OUTPUT && ray->step_count < ISOMARCH_KEPT_STEPS)
        ray->distances[ray->step_count++] = value.f;
}

bool isomarch_scene_march_ray(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchRay *ray,
                              IsomarchError *error) {
    IsomarchFrame whole = complete_whole(scene, frame);
    double length = vector_length(vector_from(ray->direction));
    if (!(length > 0) || !isfinite(length + vector_length(vector_from(ray->origin))))
        return error_set(error, "a ray needs a finite origin and a direction");
    vector_store(vector_unit(vector_from(ray->direction)), ray->direction);
    IrWord arguments[6], sight[SIGHT_WORDS];
    memcpy(arguments, ray->origin, sizeof ray->origin);
    memcpy(&arguments[3], ray->direction, sizeof ray->direction);
    ray->step_count = 0;
    IrEnvironment environment = {.observe = note_step, .user = ray};
    if (!run_probe(scene, &whole, PROBE_MARCH, &environment, arguments, sight, error)) return false;
    ray->step_count = sight[STEPS].i;
    ray->travelled = sight[TRAVELLED].f;
    ray->end = !sight[FOUND].u                 ? ISOMARCH_RAY_MISSED
               : ray->step_count < whole.steps ? ISOMARCH_RAY_HIT
                                               : ISOMARCH_RAY_EXHAUSTED;
    Vector normal = {sight[NORMAL].f, sight[NORMAL + 1].f,
                     scene->planner.field.is_flat ? 0 : sight[NORMAL + 2].f};
    bool has_normal = ray->end == ISOMARCH_RAY_HIT && vector_length(normal) > 0;
    vector_store(has_normal ? vector_unit(normal) : (Vector){}, ray->normal);
    return true;
}

// The part of a vector that is square to a unit one.
static Vector square_to(Vector vector, Vector unit) {
    return vector_subtract(vector, vector_scale(unit, vector_dot(vector, unit)));
}

IsomarchCamera isomarch_ray_camera(const IsomarchRay *ray, const IsomarchFrame *frame,
                                   const float facing[3]) {
    const double margin = 1.7, nearly_parallel = 1e-3;
    IsomarchFrame whole = isomarch_frame_complete(frame);
    Vector along = vector_from(ray->direction), up = vector_unit(vector_from(whole.camera.up));
    Vector back = facing ? square_to(vector_unit(vector_from(facing)), along) : (Vector){};
    if (!(vector_length(back) > nearly_parallel)) back = vector_cross(along, up);
    if (!(vector_length(back) > nearly_parallel)) back = square_to((Vector){0.1, 0, 1}, along);
    back = vector_unit(back);
    if (vector_length(square_to(up, back)) < nearly_parallel) up = vector_cross(back, along);
    up = vector_unit(square_to(up, back));

    // A miss ends in a few huge steps, which say little.
    double usual = plan_viewing_distance(&whole.camera);
    double length = ray->end == ISOMARCH_RAY_MISSED ? fmin(ray->travelled, 2 * usual) : ray->travelled;
    if (!(length > 0)) length = usual;
    double rise = fabs(vector_dot(along, up)), run = sqrt(fmax(1 - rise * rise, 0));
    double half_height = 0.5 * margin * length * fmax(rise, run * whole.height / whole.width);
    Vector middle = vector_add(vector_from(ray->origin), vector_scale(along, 0.65 * length));
    IsomarchCamera camera = {.fov = whole.camera.fov};
    vector_store(middle, camera.target);
    vector_store(vector_add(middle, vector_scale(back, half_height / tan(camera.fov * M_PI / 360))),
                 camera.eye);
    vector_store(up, camera.up);
    return camera;
}
