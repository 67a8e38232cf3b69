// What the files behind the public API share.

#pragma once

#include "device/job.h"
#include "device/player.h"
#include "isomarch/mesh.h"

struct IsomarchDevice {
    Device *device;
    int threads; // this and the next as the options gave them
    bool no_cache;
};

// Hears that a sample of an eye has been drawn, while its uniforms and images are as that left them. A
// shader has no job.
typedef struct SceneWatcher {
    bool (*on_drawn)(void *user, const Job *job, int eye, int sample, IsomarchError *error); // may be null
    void *user;
} SceneWatcher;

static inline bool watcher_tell(SceneWatcher watcher, const Job *job, int eye, int sample,
                                IsomarchError *error) {
    return !watcher.on_drawn || watcher.on_drawn(watcher.user, job, eye, sample, error);
}

struct IsomarchScene {
    Arena arena;
    Device *device;
    int threads; // for work on the host
    Planner planner;
    Player *player; // Null, except for a Shadertoy shader that is drawn as it is
    ARRAY(IsomarchParameter) parameters;
    Job jobs[PLAN_PRODUCT_COUNT];
    Job *drawn;                // the job that holds the last picture, or null
    Job second_eye;            // its other half, in stereo
    IsomarchFrame drawn_frame; // complete
    SceneWatcher watcher;
    const IrFunction *ray_probes[ISOMARCH_PROJECTION_PANORAMA + 1][2]; // of src/profile/ray.c, once needed
};

// Null stays null.
IsomarchDevice *device_wrap(Device *opened, const IsomarchDeviceOptions *options);

static inline bool scene_has_picture(const IsomarchScene *scene) {
    return scene->player ? scene->player->has_picture : scene->drawn != nullptr;
}

// Whether a frame from isomarch_frame_complete is within every limit.
bool frame_validate(const IsomarchFrame *complete, IsomarchError *error);
// Adds the program's own uniforms, but for those whose names are there already.
void scene_add_parameters(IsomarchScene *scene, const FrontProgram *program);
// The scene's job for a product, planned on first use.
Job *scene_job(IsomarchScene *scene, PlanProduct product);
// Destroys the jobs that draw pictures, so that they are planned afresh.
void scene_forget_pictures(IsomarchScene *scene);
// isomarch_scene_evaluate, at the time and size of a frame.
bool scene_evaluate(IsomarchScene *scene, const IsomarchFrame *frame, bool gradient, const float *points,
                    size_t count, float *results, IsomarchError *error);
// The same for any product of points.
bool scene_evaluate_product(IsomarchScene *scene, const IsomarchFrame *frame, PlanProduct product,
                            const float *points, size_t count, float *results, IsomarchError *error);
// A box round the points of the surface that a search finds, inside out if there are none. False if it has no
// end.
bool scene_probe_bounds(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchBox *bounds);

// draw.c: copies out what was last drawn of an eye, as floats with all of the result's channels, or as bytes.
bool scene_read_eye(IsomarchScene *scene, int eye, bool bytes, void *pixels, IsomarchError *error);

// stereo.c: the part of an eye's own picture that is drawn for the frame's region, or nothing.
IsomarchRegion scene_eye_region(const IsomarchFrame *frame, int eye);
// Copies out the last picture, which has two eyes.
bool stereo_read(IsomarchScene *scene, bool bytes, void *pixels, IsomarchError *error);

// shader.c: for a scene with a player. Frames are complete and valid.
bool shader_create(IsomarchScene *scene, const IsomarchSceneOptions *loaded, IsomarchError *error);
bool shader_accepts(const IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error);
bool shader_prepare(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error);
bool shader_draw(IsomarchScene *scene, const IsomarchFrame *frame, double *milliseconds,
                 IsomarchError *error);
// An eye of the last picture, as bytes or as floats.
const DeviceImage *shader_show(IsomarchScene *scene, int eye, bool bytes, IsomarchError *error);
void shader_print(const IsomarchScene *scene, Text *text);
// Fails, saying that a shader has no such thing.
bool shader_refuse(const IsomarchScene *scene, const char *wanted, IsomarchError *error);
