// Frames: their defaults and limits, drawing them, and reading them back.

#include "base/vector.h"
#include "engine/engine.h"
#include "plan/inputs.h"

static double viewing_distance(const IsomarchCamera *camera) {
    return vector_length(vector_subtract(vector_from(camera->eye), vector_from(camera->target)));
}

IsomarchFrame isomarch_frame_complete(const IsomarchFrame *frame) {
    IsomarchFrame complete = *frame;
    if (!complete.width) complete.width = 1280;
    if (!complete.height) complete.height = 720;
    if (!complete.region.width && !complete.region.height)
        complete.region = (IsomarchRegion){0, 0, complete.width, complete.height};
    if (!complete.camera.fov) complete.camera.fov = 45;
    if (!complete.camera.far) complete.camera.far = (float)fmax(20, 4 * viewing_distance(&frame->camera));
    if (!complete.samples) complete.samples = 5;
    if (complete.pass != ISOMARCH_PASS_COLOR) complete.samples = 1;
    if (!complete.steps) complete.steps = 512;
    if (!complete.tolerance) complete.tolerance = 0.5F;
    return complete;
}

int isomarch_frame_channels(const IsomarchFrame *frame) {
    if (frame->pass == ISOMARCH_PASS_COLOR) return frame->transparent ? 4 : 3;
    return frame->pass == ISOMARCH_PASS_NORMAL ? 3 : 1;
}

static bool within(int value, int low, int high) { return value >= low && value <= high; }
static bool is_positive(double value) { return value > 0 && isfinite(value); }

// NULL, or what is wrong with a complete frame.
static const char *find_fault(const IsomarchFrame *frame) {
    const IsomarchRegion *region = &frame->region;
    if (!within(frame->width, 1, ISOMARCH_MAX_IMAGE_SIDE) ||
        !within(frame->height, 1, ISOMARCH_MAX_IMAGE_SIDE))
        return "each side of a picture must be from 1 to 65,536 pixels";
    if (region->x < 0 || region->y < 0 || !within(region->width, 1, frame->width - region->x) ||
        !within(region->height, 1, frame->height - region->y))
        return "the region must lie inside the picture";
    if (!within((int)frame->pass, ISOMARCH_PASS_COLOR, ISOMARCH_PASS_STEPS)) return "there is no such pass";
    if (!within(frame->samples, 1, ISOMARCH_MAX_SAMPLES)) return "there must be from 1 to 65,536 samples";
    if (!within(frame->steps, 1, ISOMARCH_MAX_STEPS)) return "the step limit must be from 1 to 65,536";
    if (!is_positive(frame->tolerance)) return "the tolerance must be above 0";
    if (!isfinite(frame->time)) return "the time must be finite";
    if (!is_positive(viewing_distance(&frame->camera)))
        return "the eye and the target must be two different points";
    if (!(frame->camera.fov > 0 && frame->camera.fov < 180))
        return "the field of view must be between 0 and 180 degrees";
    return is_positive(frame->camera.far) ? NULL : "the far distance must be above 0";
}

bool frame_validate(const IsomarchFrame *complete, IsomarchError *error) {
    const char *fault = find_fault(complete);
    return !fault || error_set(error, "%s", fault);
}

bool isomarch_scene_prepare(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error) {
    if (!within((int)frame->pass, ISOMARCH_PASS_COLOR, ISOMARCH_PASS_STEPS))
        return error_set(error, "there is no such pass");
    return job_compile(scene_job(scene, (PlanProduct)frame->pass), PLAN_SAMPLE, error);
}

static bool can_refine(const IsomarchScene *scene, const Job *job, const IsomarchFrame *frame) {
    return scene->drawn == job && scene->drawn_samples == frame->first_sample &&
           job->width == frame->region.width && job->height == frame->region.height;
}

bool isomarch_scene_draw(IsomarchScene *scene, const IsomarchFrame *given, double *milliseconds,
                         IsomarchError *error) {
    IsomarchFrame frame = isomarch_frame_complete(given);
    if (!frame_validate(&frame, error)) return false;
    Job *job = scene_job(scene, (PlanProduct)frame.pass);
    if (frame.first_sample && !can_refine(scene, job, &frame))
        return error_set(error, "there is no picture with %d samples to refine", frame.first_sample);
    if (scene->drawn && scene->drawn != job) job_resize(scene->drawn, 0, 0);
    scene->drawn = NULL;
    job_resize(job, frame.region.width, frame.region.height);
    PlanView view = plan_view_of_camera(&frame);
    plan_set_frame(&scene->planner, &frame, &view);
    plan_set_time(&scene->planner, &frame);
    double spent = 0;
    for (scene->drawn_samples = frame.first_sample; scene->drawn_samples < frame.samples;
         scene->drawn_samples++) {
        plan_set_sample(&scene->planner, scene->drawn_samples);
        if (!job_run(job, PLAN_SAMPLE, &spent, error)) return false;
    }
    if (milliseconds) *milliseconds = spent;
    scene->drawn = job;
    return true;
}

static bool has_picture(const IsomarchScene *scene, IsomarchError *error) {
    return scene->drawn || error_set(error, "there is no picture to read");
}

bool isomarch_scene_read_floats(IsomarchScene *scene, float *pixels, IsomarchError *error) {
    return has_picture(scene, error) && job_read(scene->drawn, PLAN_RESULT, pixels, error);
}

bool isomarch_scene_read_rgba8(IsomarchScene *scene, uint8_t *pixels, IsomarchError *error) {
    return has_picture(scene, error) && job_run(scene->drawn, PLAN_SHOW, &(double){0}, error) &&
           job_read(scene->drawn, PLAN_DISPLAY, pixels, error);
}
