// Frames: their defaults and limits, drawing them, and reading them back.

#include "base/vector.h"
#include "engine/engine.h"
#include "plan/stereo.h"

#include <string.h>

enum { SHARP_SAMPLES = 5, BLURRED_SAMPLES = 64, PATH_SAMPLES = 128 };

static int default_samples(const IsomarchFrame *frame) {
    if (frame->shading == ISOMARCH_SHADING_PATH) return PATH_SAMPLES;
    return frame->camera.aperture || frame->camera.shutter ? BLURRED_SAMPLES : SHARP_SAMPLES;
}

IsomarchFrame isomarch_frame_complete(const IsomarchFrame *frame) {
    IsomarchFrame complete = *frame;
    if (!complete.width) complete.width = 1280;
    if (!complete.height) complete.height = 720;
    if (!complete.region.width && !complete.region.height)
        complete.region = (IsomarchRegion){0, 0, complete.width, complete.height};
    if (!complete.camera.fov) complete.camera.fov = 45;
    if (!complete.camera.far)
        complete.camera.far = (float)fmax(20, 4 * plan_viewing_distance(&frame->camera));
    if (!vector_length(vector_from(complete.camera.up))) complete.camera.up[1] = 1;
    if (!complete.camera.projection) complete.camera.projection = ISOMARCH_PROJECTION_PERSPECTIVE;
    if (!complete.samples) complete.samples = default_samples(frame);
    if (complete.pass != ISOMARCH_PASS_COLOR) complete.samples = 1;
    if (!complete.steps) complete.steps = 512;
    if (!complete.tolerance) complete.tolerance = 0.5F;
    IsomarchStereo *stereo = &complete.stereo;
    if (!stereo->ipd) stereo->ipd = 0.064F * isomarch_camera_scale(&frame->camera);
    if (!vector_length(vector_from(stereo->gaze)))
        vector_store(vector_subtract(vector_from(frame->camera.target), vector_from(frame->camera.eye)),
                     stereo->gaze);
    return complete;
}

// Detail is the logarithm of the angle within which a ray hits. Coarse fractals, and dusts, depend on it.
static void follow_fragmentarium(const IsomarchScene *scene, const IsomarchFrame *given,
                                 IsomarchFrame *complete) {
    double pixel = 2 * tan(complete->camera.fov * M_PI / 360) / stereo_place(complete, 0).height;
    for (size_t i = 0; i < scene->parameters.count; i++) {
        const IsomarchParameter *setting = &scene->parameters.items[i];
        if (!given->tolerance && !strcmp(setting->name, "Detail"))
            complete->tolerance =
                fmaxf(complete->tolerance, (float)(pow(10, fmin(*setting->value, 0)) / pixel));
        if (!given->steps && !strcmp(setting->name, "MaxRaySteps"))
            complete->steps = (int)fmin(fmax(complete->steps, *setting->value), ISOMARCH_MAX_STEPS);
    }
}

IsomarchFrame isomarch_scene_complete_frame(IsomarchScene *scene, const IsomarchFrame *frame) {
    IsomarchFrame complete = *frame;
    if (scene->player && !plan_viewing_distance(&complete.camera))
        complete.camera.target[2] -= 1; // it needs no camera
    complete = isomarch_frame_complete(&complete);
    if (scene->player) complete.samples = 1;
    if (scene->planner.is_fragmentarium) follow_fragmentarium(scene, frame, &complete);
    if (frame->samples || frame->shading || frame->pass != ISOMARCH_PASS_COLOR) return complete;
    plan_set_time(&scene->planner, &complete);
    if (look_read_choices(&scene->planner).path_traced) complete.samples = PATH_SAMPLES;
    return complete;
}

int isomarch_frame_channels(const IsomarchFrame *frame) {
    if (frame->pass == ISOMARCH_PASS_COLOR) return frame->transparent ? 4 : 3;
    return frame->pass == ISOMARCH_PASS_NORMAL || frame->pass == ISOMARCH_PASS_SLICE ? 3 : 1;
}

static bool within(int value, int low, int high) { return value >= low && value <= high; }
static bool is_positive(double value) { return value > 0 && isfinite(value); }

static bool is_size(double value) { return value >= 0 && isfinite(value); }

// These return null, or what is wrong with a complete frame.
static const char *find_style_fault(const IsomarchFrame *frame) {
    if (!within((int)frame->pass, ISOMARCH_PASS_COLOR, ISOMARCH_PASS_SLICE)) return "there is no such pass";
    if (!within((int)frame->shading, ISOMARCH_SHADING_DEFAULT, ISOMARCH_SHADING_GLOW))
        return "there is no such shading";
    if (!within((int)frame->camera.projection, ISOMARCH_PROJECTION_PERSPECTIVE, ISOMARCH_PROJECTION_PANORAMA))
        return "there is no such projection";
    if (!within((int)frame->stereo.layout, ISOMARCH_STEREO_OFF, ISOMARCH_STEREO_ANAGLYPH))
        return "there is no such stereo layout";
    return nullptr;
}

static const char *find_camera_fault(const IsomarchCamera *camera) {
    if (!is_positive(plan_viewing_distance(camera)))
        return "the eye and the target must be two different points";
    if (!is_positive(vector_length(vector_from(camera->up)))) return "the up vector must be finite";
    if (!(camera->fov > 0 && camera->fov < 180)) return "the field of view must be between 0 and 180 degrees";
    if (!is_size(camera->aperture) || !is_size(camera->focus) || !is_size(camera->shutter))
        return "the aperture, the focus and the shutter must be 0 or more";
    return is_positive(camera->far) ? nullptr : "the far distance must be above 0";
}

static bool is_span(float low, float high) { return -M_PI_2 < low && low < high && high < M_PI_2; }

static const char *find_stereo_fault(const IsomarchFrame *frame) {
    const IsomarchStereo *stereo = &frame->stereo;
    if (!is_positive(stereo->ipd)) return "the distance between the eyes must be above 0";
    if (!is_size(stereo->foveation)) return "the foveation must be 0 or more";
    if (!is_positive(vector_length(vector_from(stereo->gaze)))) return "the gaze must be finite";
    if (!stereo->layout || !stereo->is_tracked) return nullptr;
    if (frame->camera.projection != ISOMARCH_PROJECTION_PERSPECTIVE)
        return "tracked eyes need a perspective view";
    for (const IsomarchEye *eye = stereo->eyes; eye < stereo->eyes + STEREO_EYE_COUNT; eye++) {
        if (!isfinite(vector_length(vector_from(eye->position))) ||
            !is_positive(hypot(vector_length(vector_from(eye->orientation)), eye->orientation[3])))
            return "each eye needs a finite position and an orientation";
        if (!is_span(eye->left, eye->right) || !is_span(eye->down, eye->up))
            return "an eye's edges must be in order, and under 90 degrees from its axis";
    }
    return nullptr;
}

static const char *find_fault(const IsomarchFrame *frame) {
    const IsomarchRegion *region = &frame->region;
    if (!within(frame->width, 1, ISOMARCH_MAX_IMAGE_SIDE) ||
        !within(frame->height, 1, ISOMARCH_MAX_IMAGE_SIDE))
        return "each side of a picture must be from 1 to 65,536 pixels";
    if (region->x < 0 || region->y < 0 || !within(region->width, 1, frame->width - region->x) ||
        !within(region->height, 1, frame->height - region->y))
        return "the region must lie inside the picture";
    if (find_style_fault(frame)) return find_style_fault(frame);
    if (!within(frame->samples, 1, ISOMARCH_MAX_SAMPLES)) return "there must be from 1 to 65,536 samples";
    if (!within(frame->steps, 1, ISOMARCH_MAX_STEPS)) return "the step limit must be from 1 to 65,536";
    if (!is_positive(frame->tolerance)) return "the tolerance must be above 0";
    if (!isfinite(frame->time)) return "the time must be finite";
    return find_camera_fault(&frame->camera) ? find_camera_fault(&frame->camera) : find_stereo_fault(frame);
}

bool frame_validate(const IsomarchFrame *complete, IsomarchError *error) {
    const char *fault = find_fault(complete);
    return !fault || error_set(error, "%s", fault);
}

// A style is compiled into the kernels, so a new one needs new jobs. A slice is the same in every style.
static void adopt_style(IsomarchScene *scene, const IsomarchFrame *frame) {
    if (frame->pass == ISOMARCH_PASS_SLICE) return;
    LookStyle *style = &scene->planner.look.style;
    bool stereo = frame->stereo.layout, foveated = !stereo && frame->stereo.foveation > 0;
    if (style->shading == frame->shading && style->projection == frame->camera.projection &&
        style->transparent == frame->transparent && style->plain == frame->plain && style->stereo == stereo &&
        style->foveated == foveated)
        return;
    *style = (LookStyle){frame->shading, frame->camera.projection, frame->transparent, frame->plain, stereo,
                         foveated};
    scene_forget_pictures(scene);
}

bool isomarch_scene_prepare(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error) {
    const IsomarchFrame complete = isomarch_frame_complete(frame);
    frame = &complete;
    if (find_style_fault(frame)) return error_set(error, "%s", find_style_fault(frame));
    if (scene->player) return shader_prepare(scene, frame, error);
    adopt_style(scene, frame);
    Job *job = scene_job(scene, (PlanProduct)frame->pass);
    // A headset cannot wait for the last kernels to compile either.
    return job_compile(job, PLAN_SAMPLE, error) &&
           (!frame->stereo.is_tracked ||
            (job_compile(job, PLAN_SHOW, error) && job_compile(job, PLAN_SHOW_DEPTH, error)));
}

static bool can_refine(const IsomarchScene *scene, const Job *job, const IsomarchFrame *frame) {
    const IsomarchFrame *drawn = &scene->drawn_frame;
    return scene->drawn == job && drawn->samples == frame->first_sample &&
           drawn->stereo.layout == frame->stereo.layout &&
           !memcmp(&drawn->region, &frame->region, sizeof frame->region);
}

IsomarchCamera isomarch_scene_adjust_camera(IsomarchScene *scene, const IsomarchFrame *frame) {
    if (!scene->planner.look.hooks[LOOK_CAMERA].whole) return frame->camera;
    IsomarchFrame complete = isomarch_frame_complete(frame);
    // The default reach depends on where the scene puts the eye.
    complete.camera.far = frame->camera.far;
    plan_set_time(&scene->planner, &complete);
    look_adjust_camera(&scene->planner, &complete.camera);
    return complete.camera;
}

// The part moves with the scene's camera only if that is where it came from.
static void follow(float *part, const float *now, const float *then) {
    if (!vector_length(vector_subtract(vector_from(part), vector_from(now))))
        memcpy(part, then, 3 * sizeof *part);
}

// The frame at the moment that one of its samples sees.
static IsomarchFrame instant_of(IsomarchScene *scene, const IsomarchFrame *frame, int sample) {
    IsomarchFrame instant = *frame;
    if (!frame->camera.shutter) return instant;
    instant.time += (float)plan_shutter_offset(&frame->camera, sample);
    IsomarchCamera now = isomarch_scene_adjust_camera(scene, frame),
                   then = isomarch_scene_adjust_camera(scene, &instant);
    follow(instant.camera.eye, now.eye, then.eye);
    follow(instant.camera.target, now.target, then.target);
    follow(instant.camera.up, now.up, then.up);
    return instant;
}

static bool is_path_traced(const IsomarchScene *scene, const IsomarchFrame *frame) {
    return frame->shading ? frame->shading == ISOMARCH_SHADING_PATH
                          : look_read_choices(&scene->planner).path_traced;
}

// The first eye's picture must hold depths, and be of the same moment and rows as the second's.
static bool can_borrow(const IsomarchFrame *frame) {
    const IsomarchCamera *camera = &frame->camera;
    return camera->projection == ISOMARCH_PROJECTION_PERSPECTIVE && !camera->aperture && !camera->shutter &&
           !frame->transparent && frame->stereo.layout != ISOMARCH_STEREO_OVER_UNDER;
}

static bool draw_sample(IsomarchScene *scene, Job *first, const IsomarchFrame *frame, int sample,
                        double *spent, IsomarchError *error) {
    IsomarchFrame instant = instant_of(scene, frame, sample), own = isomarch_frame_of_eye(&instant);
    plan_set_time(&scene->planner, &instant);
    plan_set_sample(&scene->planner, sample);
    // Noise that is shared or blended would stay, where it should average out.
    bool is_noisy = is_path_traced(scene, frame);
    if (is_noisy) own.stereo.foveation = 0;
    PlanView views[STEREO_EYE_COUNT];
    for (int eye = 0; eye < (frame->stereo.layout ? STEREO_EYE_COUNT : 1); eye++) {
        Job *job = eye ? &scene->second_eye : first;
        own.region = job_cover(job, scene_eye_region(frame, eye));
        if (!own.region.width || !own.region.height) continue;
        views[eye] = stereo_view(&instant, eye);
        plan_move_on_lens(&views[eye], &instant.camera, sample);
        plan_set_frame(&scene->planner, &own, &views[eye]);
        plan_run_preludes(&scene->planner.lowering,
                          scene->planner.uniforms.items); // the look reads the frame
        stereo_set_eye(&scene->planner, &own, &views[eye],
                       eye && can_borrow(frame) && !is_noisy ? views : nullptr);
        if (!job_run(job, PLAN_SAMPLE, spent, error) ||
            !watcher_tell(scene->watcher, job, eye, sample, error))
            return false;
    }
    return true;
}

bool isomarch_scene_draw(IsomarchScene *scene, const IsomarchFrame *frame, double *milliseconds,
                         IsomarchError *error) {
    IsomarchFrame complete = isomarch_scene_complete_frame(scene, frame);
    if (!frame_validate(&complete, error)) return false;
    if (scene->player) return shader_draw(scene, &complete, milliseconds, error);
    adopt_style(scene, &complete);
    Job *job = scene_job(scene, (PlanProduct)complete.pass);
    if (complete.first_sample && !can_refine(scene, job, &complete))
        return error_set(error, "there is no picture with %d samples to refine", complete.first_sample);
    if (scene->drawn && scene->drawn != job) job_resize(scene->drawn, 0, 0);
    if (scene->drawn != job) {
        job_destroy(&scene->second_eye);
        scene->second_eye = (Job){job->device, job->planner, job->plan, .lender = job};
    }
    scene->drawn = nullptr;
    double spent = 0;
    for (int sample = complete.first_sample; sample < complete.samples; sample++)
        if (!draw_sample(scene, job, &complete, sample, &spent, error)) return false;
    if (milliseconds) *milliseconds = spent;
    scene->drawn = job;
    scene->drawn_frame = complete;
    return true;
}

bool scene_read_eye(IsomarchScene *scene, int eye, bool bytes, void *pixels, IsomarchError *error) {
    if (scene->player) {
        const DeviceImage *image = shader_show(scene, eye, bytes, error);
        return image && scene->device->backend->read_image(scene->device, image, pixels, error);
    }
    Job *job = eye ? &scene->second_eye : scene->drawn;
    if (!bytes) return job_read(job, PLAN_RESULT, pixels, error);
    return job_run(job, PLAN_SHOW, &(double){}, error) && job_read(job, PLAN_DISPLAY, pixels, error);
}

static bool read_picture(IsomarchScene *scene, bool bytes, void *pixels, IsomarchError *error) {
    if (!scene_has_picture(scene)) return error_set(error, "there is no picture to read");
    return scene->drawn_frame.stereo.layout ? stereo_read(scene, bytes, pixels, error)
                                            : scene_read_eye(scene, 0, bytes, pixels, error);
}

bool isomarch_scene_read_floats(IsomarchScene *scene, float *pixels, IsomarchError *error) {
    return read_picture(scene, false, pixels, error);
}

bool isomarch_scene_read_rgba8(IsomarchScene *scene, uint8_t *pixels, IsomarchError *error) {
    return read_picture(scene, true, pixels, error);
}
