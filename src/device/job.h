// A plan on a device: its compiled kernels, and the images that they fill.

#pragma once

#include "device/backend.h"
#include "plan/plan.h"

// Start from (Job){.device = ..., .planner = ..., .plan = ...}.
typedef struct Job {
    Device *device;
    const Planner *planner;
    Plan plan;
    struct Job *lender; // for a second eye, the first eye's job, whose kernels it runs; else null
    DeviceKernel *kernels[PLAN_MAX_STEPS];
    DeviceImage *images[PLAN_IMAGE_COUNT];
    int width, height;
    int left, top; // the columns and rows of those that were drawn only for alignment
} Job;

// Compiles a stage's kernels, if that has not been done.
bool job_compile(Job *job, PlanStage stage, IsomarchError *error);
// At a new size the images hold anything. At 0 by 0 they take no memory.
void job_resize(Job *job, int width, int height);
// Resizes the job for a part of a picture, and returns the part that it will draw, which may start sooner.
IsomarchRegion job_cover(Job *job, IsomarchRegion region);
bool job_write(Job *job, PlanImage image, const void *pixels, IsomarchError *error);
// What a step reads by that name; null if there is no such image.
DeviceImage *job_source(const Job *job, PlanImage image);
// Runs a stage with the planner's uniforms, and adds the device's time to `milliseconds`.
bool job_run(Job *job, PlanStage stage, double *milliseconds, IsomarchError *error);
// Any run of the module's kernels: adds its time, and turns a loop that ran out of fuel into an error.
bool job_dispatch(Device *device, const DeviceRun *run, const IrModule *module, double *milliseconds,
                  IsomarchError *error);
bool job_read(Job *job, PlanImage image, void *pixels, IsomarchError *error);
void job_destroy(Job *job);
