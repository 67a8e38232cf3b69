// Runs plans through the backend interface. Kernels and images are made when they are first needed.

#include "device/job.h"

#include <stdlib.h>
#include <string.h>

// The first step with the same kernel, which is the one that holds it compiled.
static size_t first_use(const Plan *plan, size_t step) {
    size_t first = 0;
    while (plan->steps[first].kernel != plan->steps[step].kernel) first++;
    return first;
}

bool job_compile(Job *job, PlanStage stage, IsomarchError *error) {
    const IrFunction *functions[PLAN_MAX_STEPS];
    DeviceKernel *kernels[PLAN_MAX_STEPS];
    size_t steps[PLAN_MAX_STEPS], count = 0;
    for (size_t i = 0; i < job->plan.step_count; i++) {
        if (job->plan.steps[i].stage != stage || job->kernels[i] || first_use(&job->plan, i) != i) continue;
        functions[count] = job->plan.steps[i].kernel;
        steps[count++] = i;
    }
    if (!device_create_kernels(job->device, functions, count, kernels, error)) return false;
    for (size_t i = 0; i < count; i++) job->kernels[steps[i]] = kernels[i];
    return true;
}

// A headset changes its resolution between frames, and cannot wait for memory to be allocated.
static bool reshape(const Job *job, PlanImage image, int width, int height) {
    const DeviceBackend *backend = job->device->backend;
    PlanShape shape = job->plan.shapes[image];
    return width && height && backend->reshape_image &&
           backend->reshape_image(job->images[image], plan_side(shape, width), plan_side(shape, height));
}

void job_resize(Job *job, int width, int height) {
    if (width == job->width && height == job->height) return;
    for (int i = 0; i < PLAN_IMAGE_COUNT; i++) {
        if (!job->images[i] || reshape(job, i, width, height)) continue;
        job->device->backend->destroy_image(job->device, job->images[i]);
        job->images[i] = nullptr;
    }
    job->width = width;
    job->height = height;
}

IsomarchRegion job_cover(Job *job, IsomarchRegion region) {
    job->left = region.x % job->plan.alignment;
    job->top = region.y % job->plan.alignment;
    job_resize(job, region.width + job->left, region.height + job->top);
    return (IsomarchRegion){region.x - job->left, region.y - job->top, job->width, job->height};
}

static DeviceImage *image_for(Job *job, PlanImage image, IsomarchError *error) {
    PlanShape shape = job->plan.shapes[image];
    if (!job->images[image])
        job->images[image] = job->device->backend->create_image(
            job->device, plan_side(shape, job->width), plan_side(shape, job->height), shape.channels, error);
    return job->images[image];
}

bool job_write(Job *job, PlanImage image, const void *pixels, IsomarchError *error) {
    return image_for(job, image, error) &&
           job->device->backend->write_image(job->device, job->images[image], pixels, error);
}

bool job_read(Job *job, PlanImage image, void *pixels, IsomarchError *error) {
    const DeviceBackend *backend = job->device->backend;
    if (!job->left && !job->top) return backend->read_image(job->device, job->images[image], pixels, error);
    size_t channels = (size_t)job->plan.shapes[image].channels, stride = channels * (size_t)job->width;
    size_t skipped = channels * (size_t)job->left, kept = stride - skipped;
    IrWord *all = malloc(stride * (size_t)job->height * sizeof *all);
    bool read = all ? backend->read_image(job->device, job->images[image], all, error)
                    : error_set(error, "out of memory");
    for (int y = job->top; all && read && y < job->height; y++)
        memcpy((IrWord *)pixels + kept * (size_t)(y - job->top), all + stride * (size_t)y + skipped,
               kept * sizeof *all);
    free(all);
    return read;
}

DeviceImage *job_source(const Job *job, PlanImage image) {
    return image == PLAN_LENDER ? (job->lender ? job->lender : job)->images[PLAN_RESULT] : job->images[image];
}

bool job_run(Job *job, PlanStage stage, double *milliseconds, IsomarchError *error) {
    Job *first = job->lender ? job->lender : job;
    if (!job_compile(first, stage, error)) return false;
    DeviceDispatch dispatches[PLAN_MAX_STEPS];
    DeviceRun run = {.dispatches = dispatches,
                     .uniforms = job->planner->uniforms.items,
                     .uniform_count = job->planner->uniforms.count};
    for (size_t i = 0; i < job->plan.step_count; i++) {
        const PlanStep *step = &job->plan.steps[i];
        if (step->stage != stage) continue;
        DeviceDispatch *dispatch = &dispatches[run.dispatch_count++];
        dispatch->kernel = first->kernels[first_use(&job->plan, i)];
        dispatch->output = image_for(job, step->output, error);
        if (!dispatch->output) return false;
        for (int slot = 0; slot < IR_MAX_IMAGES; slot++)
            dispatch->images[slot] = job_source(job, step->sources[slot]);
    }
    return job_dispatch(job->device, &run, job->planner->lowering.module, milliseconds, error);
}

bool job_dispatch(Device *device, const DeviceRun *run, const IrModule *module, double *milliseconds,
                  IsomarchError *error) {
    DeviceReport report;
    if (!device->backend->run(device, run, &report, error)) return false;
    *milliseconds += report.milliseconds;
    const IrSite *site = &module->sites.items[report.fault];
    return !report.fault || error_at(error, site->file, site->line,
                                     "this loop does not end: it was still going after a million rounds");
}

void job_destroy(Job *job) {
    job_resize(job, 0, 0);
    for (size_t i = 0; i < job->plan.step_count; i++)
        if (job->kernels[i]) job->device->backend->destroy_kernel(job->device, job->kernels[i]);
}
