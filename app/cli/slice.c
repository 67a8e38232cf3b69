// isomarch slice: a section through the field, with one ray's march if it is asked for.

#include "cli/command.h"
#include "cli/job.h"
#include "cli/stage.h"
#include "isomarch/profile.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static float dot(const float *a, const float *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// Turns the camera to face a plane, and slides it to where the plane is said to be.
static void face_plane(IsomarchCamera *camera, const Plane *plane, bool keeps_up) {
    float range = 0, shift = plane->has_offset ? plane->offset - dot(camera->target, plane->normal) : 0;
    for (int i = 0; i < 3; i++) range = hypotf(range, camera->eye[i] - camera->target[i]);
    for (int i = 0; i < 3; i++) {
        camera->target[i] += shift * plane->normal[i];
        camera->eye[i] = camera->target[i] + range * plane->normal[i];
        if (!keeps_up) camera->up[i] = 0;
    }
}

static void set_span(IsomarchFrame *frame, float span) {
    IsomarchCamera *camera = &frame->camera;
    float range = 0,
          wanted = 0.5F * span / tanf(isomarch_frame_complete(frame).camera.fov * (float)M_PI / 360);
    for (int i = 0; i < 3; i++) range = hypotf(range, camera->eye[i] - camera->target[i]);
    for (int i = 0; i < 3; i++)
        camera->eye[i] = camera->target[i] + (camera->eye[i] - camera->target[i]) * wanted / range;
}

static Status follow_ray(const Stage *stage, const IsomarchFrame *frame, IsomarchRay *ray) {
    static const char *const ENDS[] = {[ISOMARCH_RAY_HIT] = "hits",
                                       [ISOMARCH_RAY_MISSED] = "misses",
                                       [ISOMARCH_RAY_EXHAUSTED] = "runs out of steps"};
    const RayChoice *choice = &stage->arguments->ray;
    IsomarchError error;
    for (int i = 0; i < 3; i++) {
        ray->origin[i] = choice->from[i];
        ray->direction[i] = choice->towards[i] - choice->from[i];
    }
    if (choice->is_pixel && !isomarch_scene_aim_ray(stage->scene, frame, choice->x, choice->y, ray, &error)) {
        status_from_error(&error);
        return STATUS_BAD_USAGE;
    }
    if (!isomarch_scene_march_ray(stage->scene, frame, ray, &error)) return status_from_error(&error);
    fprintf(stderr, "note: the ray %s after %d step%s and a distance of %.4g", ENDS[ray->end],
            ray->step_count, ray->step_count == 1 ? "" : "s", ray->travelled);
    if (ray->end == ISOMARCH_RAY_HIT)
        fprintf(stderr, "; the normal there is %.3f,%.3f,%.3f", ray->normal[0], ray->normal[1],
                ray->normal[2]);
    fputc('\n', stderr);
    return STATUS_DONE;
}

static void choose_plane(const Stage *stage, const IsomarchRay *ray, IsomarchFrame *frame) {
    static const Plane FRONT = {true, .normal = {0, 0, 1}};
    const Arguments *arguments = stage->arguments;
    const Plane *plane = &arguments->plane;
    if (ray && !isomarch_scene_info(stage->scene).is_flat)
        frame->camera = isomarch_ray_camera(ray, frame, plane->given ? plane->normal : nullptr);
    else if (plane->given || !arguments->eye.given)
        face_plane(&frame->camera, plane->given ? plane : &FRONT, arguments->up.given);
    if (arguments->span) set_span(frame, arguments->span);
}

static Status slice(const Stage *stage) {
    stage_announce_entry(stage);
    IsomarchFrame frame;
    IsomarchRay march, *ray = stage->arguments->ray.given ? &march : nullptr;
    Status status = stage_find_frame(stage, &frame);
    if (status == STATUS_DONE && ray) status = follow_ray(stage, &frame, ray);
    if (status != STATUS_DONE) return status;
    choose_plane(stage, ray, &frame);
    double band = isomarch_slice_band_width(&frame), middle[3];
    for (int i = 0; i < 3; i++)
        middle[i] = round(frame.camera.target[i] / (0.1 * band)) * 0.1 * band + 0.0; // never -0
    fprintf(stderr, "note: the middle is %.4g,%.4g,%.4g, and each band is %g wide\n", middle[0], middle[1],
            middle[2], band);
    Job job;
    IsomarchError error;
    job_start(&job, "Drawing");
    bool saved =
        isomarch_scene_save_slice(stage->scene, &frame, ray, stage->arguments->output, &job.progress, &error);
    return job_finish(&job, saved, &error);
}

static Status run(const Arguments *arguments) {
    IsomarchError error;
    if (arguments->ray.given && arguments->plane.has_offset)
        return status_report(STATUS_BAD_USAGE,
                             "the plane goes through the ray, so --plane takes only its direction");
    if (isomarch_slice_validate_path(arguments->output, arguments->ray.given, &error))
        return stage_run(arguments, slice);
    status_from_error(&error);
    return STATUS_BAD_USAGE;
}

const Command command_slice = {
    .name = "slice",
    .summary = "draw a section through the field, and one ray's march",
    .operands = {"SCENE"},
    .output = "FILE",
    .groups = OPTIONS_OUTPUT | OPTIONS_SLICE | OPTIONS_SHARED,
    .description = "Draws the field on a plane through the target: orange outside and blue inside,\n"
                   "in bands of equal distance. With --ray, the plane holds that ray, and shows each\n"
                   "step's circle. FILE ends in .png or .svg, or with --ray, in .gif, .mp4 or .webm.",
    .examples = "isomarch slice scene.glsl -o section.png\n"
                "isomarch slice scene.glsl -o plan.svg --plane y=0.25 --span 4\n"
                "isomarch slice scene.glsl -o march.gif --ray 640,200\n"
                "isomarch slice outline.glsl -o march.svg --ray -2,1:0,0",
    .run = run,
};
