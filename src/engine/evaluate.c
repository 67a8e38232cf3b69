// The field at given points. A batch of points is laid out as an image, so that it is one more plan to a
// device.

#include "engine/engine.h"
#include "plan/inputs.h"

enum { ROW = 256, MOST_ROWS = 1024 };

static bool evaluate_rectangle(Job *job, size_t width, size_t height, const float *points, float *results,
                               IsomarchError *error) {
    job_resize(job, (int)width, (int)height);
    return job_write(job, PLAN_POINTS, points, error) && job_run(job, PLAN_SAMPLE, &(double){}, error) &&
           job_read(job, PLAN_RESULT, results, error);
}

bool scene_evaluate_product(IsomarchScene *scene, const IsomarchFrame *frame, PlanProduct product,
                            const float *points, size_t count, float *results, IsomarchError *error) {
    if (scene->player) return shader_refuse(scene, "field", error);
    Job *job = scene_job(scene, product);
    IsomarchFrame complete = isomarch_frame_complete(frame);
    plan_set_time(&scene->planner, &complete);
    for (size_t done = 0, width, height; done < count; done += width * height) {
        width = count - done < ROW ? count - done : ROW;
        height = (count - done) / width < MOST_ROWS ? (count - done) / width : MOST_ROWS;
        if (!evaluate_rectangle(job, width, height, &points[3 * done],
                                &results[(size_t)job->plan.shapes[PLAN_RESULT].channels * done], error))
            return false;
    }
    return true;
}

bool scene_evaluate(IsomarchScene *scene, const IsomarchFrame *frame, bool gradient, const float *points,
                    size_t count, float *results, IsomarchError *error) {
    return scene_evaluate_product(scene, frame, gradient ? PLAN_GRADIENTS : PLAN_DISTANCES, points, count,
                                  results, error);
}

bool isomarch_scene_evaluate(IsomarchScene *scene, const IsomarchEvaluation *evaluation, const float *points,
                             size_t count, float *results, IsomarchError *error) {
    return scene_evaluate(scene, &(IsomarchFrame){.time = evaluation->time}, evaluation->gradient, points,
                          count, results, error);
}
