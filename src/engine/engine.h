// What the files behind the public API share.

#pragma once

#include "device/job.h"

struct IsomarchDevice {
    Device *device;
};

struct IsomarchScene {
    Arena arena;
    Device *device;
    Planner planner;
    ARRAY(IsomarchParameter) parameters;
    Job jobs[PLAN_PRODUCT_COUNT];
    Job *drawn;        // the job that holds the last picture, or NULL
    int drawn_samples; // in that picture
};

// Whether a frame from isomarch_frame_complete is within every limit.
bool frame_validate(const IsomarchFrame *complete, IsomarchError *error);
// The scene's job for a product, planned on first use.
Job *scene_job(IsomarchScene *scene, PlanProduct product);
// Destroys the jobs that draw pictures, so that they are planned afresh.
void scene_forget_pictures(IsomarchScene *scene);
// isomarch_scene_evaluate, at the time and size of a frame.
bool scene_evaluate(IsomarchScene *scene, const IsomarchFrame *frame, bool gradient, const float *points,
                    size_t count, float *results, IsomarchError *error);
