// The event thread leaves orders and collects results under one lock, which is never held while drawing. Only
// the newest view is kept, so a slow scene drops frames and never falls behind.

#include "view/painter.h"

#include "view/camera.h"
#include "view/refinement.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A hand that pauses for less than this is still moving, and refining would only delay its next frame.
enum { REST_NANOSECONDS = 80 * 1000 * 1000 };
// While the view keeps changing, a ray that is shown follows it this often.
static const double RAY_SECONDS = 0.2;

typedef enum Task { TASK_STOP, TASK_SAVE, TASK_FOCUS, TASK_RAY, TASK_PREVIEW, TASK_REFINE } Task;

struct Painter {
    const LiveHooks *hooks;
    Doorbell doorbell;
    pthread_t thread;

    // The thread's own.
    IsomarchScene *scene;
    View view;
    Resolution resolution;
    Refinement refinement;
    struct timespec rest_until;
    Layer drawn;
    bool ray_is_stale;
    double ray_due;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t ordered;
    IsomarchScene *next_scene;
    View next_view, view_to_save;
    const char *save_path;
    IsomarchRegion focus_pixel; // empty unless asked for
    bool stale, save_cancelled, stopping;
    PainterStatus status;
    bool ray_moved;
    Layer preview, sharp, ray;
};

static void lock(Painter *painter) { pthread_mutex_lock(&painter->lock); }

static void unlock_and_report(Painter *painter) {
    pthread_mutex_unlock(&painter->lock);
    painter->doorbell.ring(painter->doorbell.user);
}

static void unlock_and_order(Painter *painter) {
    pthread_cond_signal(&painter->ordered);
    pthread_mutex_unlock(&painter->lock);
}

static void copy_view(View *copy, const View *original) {
    Parameters parameters = copy->parameters;
    parameters_copy(&parameters, &original->parameters);
    *copy = *original;
    copy->parameters = parameters;
}

// ---- Drawing ----

// Leaves the frame's region in `drawn`. The time leaves out compiling, and includes reading back.
static bool draw(Painter *painter, const IsomarchFrame *frame, double *milliseconds, IsomarchError *error) {
    if (!isomarch_scene_prepare(painter->scene, frame, error)) return false;
    layer_resize(&painter->drawn, frame->region.width, frame->region.height);
    double start = seconds_now();
    bool drawn = isomarch_scene_draw(painter->scene, frame, nullptr, error) &&
                 isomarch_scene_read_rgba8(painter->scene, painter->drawn.pixels, error);
    *milliseconds = 1e3 * (seconds_now() - start);
    return drawn;
}

static void paste(Layer *layer, const IsomarchFrame *frame, const Layer *drawn) {
    layer_resize(layer, frame->width, frame->height);
    memcpy(layer_change(layer, frame->region.y, drawn->height), drawn->pixels,
           (size_t)4 * drawn->width * drawn->height);
}

static void report_failure(Painter *painter, const IsomarchError *error) {
    painter->refinement.done = true;
    lock(painter);
    painter->status.error = *error;
    unlock_and_report(painter);
}

static void measure_clearance(Painter *painter) {
    const IsomarchFrame *frame = &painter->view.frame;
    IsomarchEvaluation evaluation = {.time = frame->time};
    IsomarchError error;
    float clearance = NAN;
    if (!isomarch_scene_evaluate(painter->scene, &evaluation, frame->camera.eye, 1, &clearance, &error))
        clearance = NAN;
    lock(painter);
    painter->status.clearance = clearance;
    memcpy(painter->status.clearance_at, frame->camera.eye, sizeof frame->camera.eye);
    pthread_mutex_unlock(&painter->lock);
}

static void start_resting(Painter *painter) {
    const long second = 1000L * 1000 * 1000;
    struct timespec *until = &painter->rest_until;
    clock_gettime(CLOCK_MONOTONIC, until);
    until->tv_sec += (until->tv_nsec + REST_NANOSECONDS) / second;
    until->tv_nsec = (until->tv_nsec + REST_NANOSECONDS) % second;
}

static void run_scene_camera(Painter *painter) {
    View *view = &painter->view;
    IsomarchFrame frame = view->frame;
    frame.camera = view->viewpoint;
    IsomarchCamera camera = painter->hooks->adjust_camera(painter->hooks->user, painter->scene, &frame);
    if (view->follows) view->frame.camera = camera;
    lock(painter);
    painter->status.has_scene_camera = !painter->next_scene;
    painter->status.scene_camera = camera;
    pthread_mutex_unlock(&painter->lock);
}

static bool draw_preview(Painter *painter, IsomarchError *error) {
    if (!parameters_apply(&painter->view.parameters, painter->scene, error)) return false;
    if (painter->view.scene_has_camera) run_scene_camera(painter);
    IsomarchSceneInfo info = isomarch_scene_info(painter->scene);
    if (info.is_shader) painter->view.frame.samples = 1;
    const IsomarchFrame *full = &painter->view.frame;
    IsomarchFrame frame = *full;
    if (!info.has_memory) resolution_choose(&painter->resolution, &frame.width, &frame.height);
    frame.region = (IsomarchRegion){0, 0, frame.width, frame.height};
    frame.samples = 1;
    double milliseconds = 0;
    measure_clearance(painter);
    if (!draw(painter, &frame, &milliseconds, error)) return false;
    resolution_record(&painter->resolution, frame.width, frame.height, milliseconds);
    bool sharp = frame.width == full->width && frame.height == full->height;
    painter->refinement = refinement_start(full, &painter->resolution, sharp);
    start_resting(painter);
    painter->ray_is_stale = painter->view.ray.is_wanted;

    lock(painter);
    paste(&painter->preview, &frame, &painter->drawn);
    PainterStatus *status = &painter->status;
    status->width = frame.width;
    status->height = frame.height;
    status->full_width = full->width;
    status->full_height = full->height;
    status->milliseconds = milliseconds;
    status->sharp_rows = 0;
    status->refined = painter->refinement.progress;
    status->error.message[0] = '\0';
    unlock_and_report(painter);
    return true;
}

static bool draw_slice(Painter *painter, IsomarchError *error) {
    IsomarchFrame slice = painter->refinement.slice;
    double milliseconds = 0;
    if (!draw(painter, &slice, &milliseconds, error)) return false;
    refinement_advance(&painter->refinement, milliseconds);

    lock(painter);
    paste(&painter->sharp, &slice, &painter->drawn);
    painter->status.sharp_rows = (int)fmax(painter->status.sharp_rows, slice.region.y + slice.region.height);
    painter->status.refined = painter->refinement.progress;
    unlock_and_report(painter);
    return true;
}

// ---- Errands ----

// An errand replaces the scene's last picture, so the band being refined has nothing to add its samples to.
static void restart_band(Painter *painter) { painter->refinement.slice.first_sample = 0; }

static void find_focus(Painter *painter) {
    IsomarchFrame frame = isomarch_frame_of_eye(&painter->view.frame);
    frame.pass = ISOMARCH_PASS_DEPTH;
    lock(painter);
    frame.region =
        (IsomarchRegion){painter->focus_pixel.x % frame.width, painter->focus_pixel.y % frame.height, 1, 1};
    painter->focus_pixel = (IsomarchRegion){};
    pthread_mutex_unlock(&painter->lock);
    restart_band(painter);

    IsomarchError error;
    float depth = INFINITY;
    if (!isomarch_scene_draw(painter->scene, &frame, nullptr, &error) ||
        !isomarch_scene_read_floats(painter->scene, &depth, &error) || !isfinite(depth) || depth <= 0)
        return;
    lock(painter);
    camera_point_at(&frame, frame.region.x, frame.region.y, depth, painter->status.focus);
    painter->status.found_focus = true;
    unlock_and_report(painter);
}

// Either eye's half of a stereo picture gives the ray from between the eyes.
static bool draw_ray(Painter *painter, IsomarchRay *ray) {
    const RayRequest *request = &painter->view.ray;
    IsomarchFrame frame = isomarch_frame_of_eye(&painter->view.frame);
    IsomarchError error;
    if (!isomarch_scene_aim_ray(painter->scene, &frame, request->x % frame.width, request->y % frame.height,
                                ray, &error) ||
        !isomarch_scene_march_ray(painter->scene, &frame, ray, &error))
        return false;
    frame.width = request->width;
    frame.height = request->height;
    if (frame.pass != ISOMARCH_PASS_SLICE && !isomarch_scene_info(painter->scene).is_flat)
        frame.camera = isomarch_ray_camera(ray, &frame, nullptr);
    layer_resize(&painter->drawn, frame.width, frame.height);
    restart_band(painter);
    return isomarch_scene_draw_slice(painter->scene, &frame, ray, painter->drawn.pixels, &error);
}

static void follow_ray(Painter *painter) {
    const Layer *drawn = &painter->drawn;
    IsomarchRay ray = {};
    bool found = painter->view.ray.is_wanted && draw_ray(painter, &ray);
    painter->ray_is_stale = false;
    painter->ray_due = seconds_now() + RAY_SECONDS;
    lock(painter);
    if (found) paste(&painter->ray, &(IsomarchFrame){.width = drawn->width, .height = drawn->height}, drawn);
    painter->status.has_ray = found;
    painter->status.ray = ray;
    painter->status.ray_width = painter->ray.width;
    painter->status.ray_height = painter->ray.height;
    unlock_and_report(painter);
}

static bool report_saving(void *user, double fraction) {
    Painter *painter = user;
    lock(painter);
    painter->status.saved = fraction;
    bool going = !painter->save_cancelled;
    unlock_and_report(painter);
    return going;
}

// Nothing else touches `view_to_save` or `save_path` while the status says `saving`.
static void save(Painter *painter) {
    const View *view = &painter->view_to_save;
    IsomarchError error;
    IsomarchProgress progress = {report_saving, painter};
    bool saved =
        parameters_apply(&view->parameters, painter->scene, &error) &&
        isomarch_scene_save_image(painter->scene, &view->frame, painter->save_path, &progress, &error);
    restart_band(painter);
    lock(painter);
    painter->status.saving = false;
    painter->status.save_error = saved ? (IsomarchError){} : error;
    unlock_and_report(painter);
}

// ---- The thread ----

static bool has_orders(const Painter *painter) {
    return painter->stopping || painter->status.saving || painter->stale || painter->focus_pixel.width > 0 ||
           painter->ray_moved;
}

static Task most_urgent_task(Painter *painter) {
    if (painter->status.saving) return TASK_SAVE; // even when stopping
    if (painter->stopping) return TASK_STOP;
    if (!has_orders(painter)) return painter->ray_is_stale ? TASK_RAY : TASK_REFINE;
    // An animation is always stale, so it would starve a search that came second.
    if (painter->focus_pixel.width > 0) return TASK_FOCUS;
    if (painter->ray_moved || (painter->ray_is_stale && seconds_now() >= painter->ray_due)) {
        painter->view.ray = painter->next_view.ray;
        painter->ray_moved = false;
        return TASK_RAY;
    }
    copy_view(&painter->view, &painter->next_view);
    painter->stale = false;
    return TASK_PREVIEW;
}

static Task wait_for_task(Painter *painter) {
    lock(painter);
    while (!has_orders(painter)) {
        if (painter->refinement.done && !painter->ray_is_stale)
            pthread_cond_wait(&painter->ordered, &painter->lock);
        else if (pthread_cond_clockwait(&painter->ordered, &painter->lock, CLOCK_MONOTONIC,
                                        &painter->rest_until))
            break;
    }
    IsomarchScene *retired = nullptr;
    if (painter->next_scene) {
        retired = painter->scene;
        painter->scene = painter->next_scene;
        painter->next_scene = nullptr;
    }
    Task task = most_urgent_task(painter);
    pthread_mutex_unlock(&painter->lock);
    if (retired) isomarch_scene_destroy(retired);
    return task;
}

static void *run(void *user) {
    Painter *painter = user;
    for (;;) {
        IsomarchError error;
        bool drawn = true;
        switch (wait_for_task(painter)) {
        case TASK_STOP: return nullptr;
        case TASK_SAVE: save(painter); break;
        case TASK_FOCUS: find_focus(painter); break;
        case TASK_RAY: follow_ray(painter); break;
        case TASK_PREVIEW: drawn = draw_preview(painter, &error); break;
        case TASK_REFINE: drawn = draw_slice(painter, &error); break;
        }
        if (!drawn) report_failure(painter, &error);
    }
}

void painter_destroy(Painter *painter) {
    if (painter->scene) isomarch_scene_destroy(painter->scene);
    parameters_free(&painter->view.parameters);
    parameters_free(&painter->next_view.parameters);
    parameters_free(&painter->view_to_save.parameters);
    layer_free(&painter->drawn);
    layer_free(&painter->preview);
    layer_free(&painter->sharp);
    layer_free(&painter->ray);
    pthread_cond_destroy(&painter->ordered);
    pthread_mutex_destroy(&painter->lock);
    free(painter);
}

Painter *painter_create(double budget, const LiveHooks *hooks, Doorbell doorbell, IsomarchError *error) {
    Painter *painter = allocate(sizeof *painter);
    *painter = (Painter){.hooks = hooks,
                         .doorbell = doorbell,
                         .resolution.budget = budget,
                         .refinement.done = true,
                         .status.clearance = NAN};
    pthread_mutex_init(&painter->lock, nullptr);
    pthread_cond_init(&painter->ordered, nullptr);
    int failure = pthread_create(&painter->thread, nullptr, run, painter);
    if (!failure) return painter;
    report_error(error, "cannot start a thread: %s", strerror(failure));
    painter_destroy(painter);
    return nullptr;
}

// ---- Orders ----

void painter_stop(Painter *painter) {
    lock(painter);
    painter->stopping = true;
    unlock_and_order(painter);
    pthread_join(painter->thread, nullptr);
}

static bool same_input(const IsomarchInput *a, const IsomarchInput *b) {
    return memcmp(a, b, sizeof *a) == 0; // NOLINT(bugprone-suspicious-memory-comparison): it has no padding
}

// Compares the parts of a frame that the window can change.
static bool same_view(const View *shown, const View *view) {
    const IsomarchFrame *old = &shown->frame, *frame = &view->frame;
    return old->width == frame->width && old->height == frame->height && old->time == frame->time &&
           old->pass == frame->pass && same_input(&old->input, &frame->input) &&
           shown->follows == view->follows && (view->follows || camera_equal(&old->camera, &frame->camera)) &&
           parameters_equal(&shown->parameters, &view->parameters);
}

static bool same_ray(const RayRequest *a, const RayRequest *b) {
    return a->is_wanted == b->is_wanted &&
           (!a->is_wanted || (a->x == b->x && a->y == b->y && a->width == b->width));
}

void painter_show(Painter *painter, IsomarchScene *scene, const View *view) {
    lock(painter);
    painter->ray_moved |= !same_ray(&painter->next_view.ray, &view->ray);
    if (!scene && same_view(&painter->next_view, view)) {
        painter->next_view.frame.camera = view->frame.camera; // for a save
        painter->next_view.ray = view->ray;
        if (painter->ray_moved) pthread_cond_signal(&painter->ordered);
        pthread_mutex_unlock(&painter->lock);
        return;
    }
    IsomarchScene *never_drawn = scene ? painter->next_scene : nullptr;
    if (scene) {
        painter->next_scene = scene;
        painter->status.has_scene_camera = false;
    }
    copy_view(&painter->next_view, view);
    painter->stale = true;
    unlock_and_order(painter);
    if (never_drawn) isomarch_scene_destroy(never_drawn);
}

void painter_find_focus(Painter *painter, int x, int y) {
    lock(painter);
    if (painter->status.width > 0) painter->focus_pixel = (IsomarchRegion){x, y, 1, 1};
    unlock_and_order(painter);
}

void painter_save(Painter *painter, const char *path) {
    lock(painter);
    copy_view(&painter->view_to_save, &painter->next_view);
    painter->save_path = path;
    painter->save_cancelled = false;
    painter->status.saving = true;
    painter->status.saved = 0;
    unlock_and_order(painter);
}

void painter_cancel_save(Painter *painter) {
    lock(painter);
    painter->save_cancelled = true;
    unlock_and_order(painter);
}

void painter_collect(Painter *painter, PainterStatus *status,
                     void (*look)(void *user, LayerName name, Layer *layer), void *user) {
    lock(painter);
    *status = painter->status;
    painter->status.found_focus = painter->status.has_scene_camera = false;
    look(user, LAYER_PREVIEW, &painter->preview);
    look(user, LAYER_SHARP, &painter->sharp);
    look(user, LAYER_RAY, &painter->ray);
    pthread_mutex_unlock(&painter->lock);
}
