// Holds a profile's counts to the interpreter's, which hears of each instruction of the kernels that really
// draw the frame. Scene files named as arguments are checked in place of the built-in one.

#include "front/library.h"
#include "ir/interpreter.h"
#include "passes/work.h"
#include "profile/profile.h"
#include "support/interpreter_device.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// It has a branch, a loop whose rounds vary, a call of its own and one of the library's.
static const char SOURCE[] = "#include <isomarch/shapes.glsl>\n"
                             "float tower(vec3 p) {\n"
                             "    float d = 9.0;\n"
                             "    for (float y = 0.0; y < p.y + 0.9 && y < 1.0; y += 0.3)\n"
                             "        d = min(d, shape_torus(p - vec3(0, y - 0.3, 0), 0.4, 0.1));\n"
                             "    return d;\n"
                             "}\n"
                             "float sdf(vec3 p) {\n"
                             "    float d = length(p) - 1.0;\n"
                             "    if (d < 0.2) d = tower(p) + 0.01 * sin(9.0 * p.x);\n"
                             "    return min(d, p.y + 0.5);\n"
                             "}\n";

typedef struct Price {
    const IrFunction *function;
    const int *costs;
} Price;

typedef struct Tally {
    Arena arena;
    bool is_cpu;
    ARRAY(Price) prices;
    double calls, work, *work_of_sites;
} Tally;

static const int *costs_of(Tally *tally, const IrFunction *function) {
    for (size_t i = 0; i < tally->prices.count; i++)
        if (tally->prices.items[i].function == function) return tally->prices.items[i].costs;
    Price price = {function, work_of_instructions(&tally->arena, function, tally->is_cpu)};
    ARRAY_PUSH(&tally->arena, &tally->prices, price);
    return price.costs;
}

static void hear(void *user, const IrFunction *function, IrValue at, [[maybe_unused]] IrWord value) {
    Tally *tally = user;
    const IrInstruction *instruction = &function->instructions[at];
    int cost = costs_of(tally, function)[at];
    tally->work += cost;
    tally->work_of_sites[instruction->site] += cost;
    tally->calls += instruction->op == IR_CALL &&
                    !strcmp(function->module->callees.items[instruction->immediate]->name, "distance");
}

static IrImage copy_image(Tally *tally, const Job *job, PlanImage image, IsomarchError *error) {
    PlanShape shape = job->plan.shapes[image == PLAN_LENDER ? PLAN_RESULT : image];
    IrImage copy = {nullptr, plan_side(shape, job->width), plan_side(shape, job->height), shape.channels};
    float *pixels = ARENA_NEW(&tally->arena, float, (size_t)copy.width *copy.height *copy.channels);
    if (job_source(job, image))
        assert_true(job->device->backend->read_image(job->device, job_source(job, image), pixels, error));
    copy.pixels = pixels;
    return copy;
}

static bool interpret_job(void *user, const Job *job, [[maybe_unused]] int eye, [[maybe_unused]] int sample,
                          IsomarchError *error) {
    Tally *tally = user;
    for (const PlanStep *step = job->plan.steps; step < job->plan.steps + job->plan.step_count; step++) {
        if (step->stage != PLAN_SAMPLE) continue;
        IrImage images[IR_MAX_IMAGES];
        for (int i = 0; i < IR_MAX_IMAGES; i++) images[i] = copy_image(tally, job, step->sources[i], error);
        IrEnvironment environment = {job->planner->uniforms.items, images, .observe = hear, .user = tally};
        IrWord outputs[IR_MAX_CHANNELS];
        for (int y = 0; y < plan_side(job->plan.shapes[step->output], job->height); y++)
            for (int x = 0; x < plan_side(job->plan.shapes[step->output], job->width); x++)
                ir_interpret(step->kernel, &environment, (IrWord[]){{.i = x}, {.i = y}}, outputs);
    }
    return true;
}

static double work_of_line(const Tally *tally, const IrModule *module, const IsomarchLineCost *line) {
    double work = 0;
    for (IrSiteId id = 1; id < module->sites.count; id++) {
        const IrSite *site = &module->sites.items[id];
        while (site->caller && (!site->file || library_find(site->file)))
            site = &module->sites.items[site->caller];
        if (site->file && site->line == line->line && !strcmp(site->file, line->file))
            work += tally->work_of_sites[id];
    }
    return work;
}

static void check_frame(IsomarchScene *scene, IsomarchFrame frame) {
    IsomarchError error;
    frame.camera = (IsomarchCamera){.eye = {1.4F, 1, 1.9F}};
    IsomarchProfile *profile =
        isomarch_profile_create(scene, &frame, &(IsomarchProfileOptions){.counts_only = true}, &error);
    if (!profile) fail_msg("%s", error.message);
    const IrModule *module = scene->planner.lowering.module;
    Tally tally = {.is_cpu = scene->device->kind == ISOMARCH_DEVICE_CPU};
    tally.work_of_sites = ARENA_NEW(&tally.arena, double, module->sites.count);
    scene->watcher = (SceneWatcher){interpret_job, &tally};
    assert_true(isomarch_scene_draw(scene, &profile->frame, nullptr, &error));
    scene->watcher = (SceneWatcher){};

    double calls = 0, pixels = frame.width * frame.height;
    for (size_t i = 0; i < profile->stage_count; i++) calls += profile->stages[i].calls;
    assert_true(tally.calls > 0 && profile->line_count > 0);
    assert_int_equal(llround(calls * pixels), llround(tally.calls));
    assert_int_equal(llround(profile->work * pixels), llround(tally.work));
    // On the CPU a line also pays for its idle lanes, which the interpreter does not have.
    for (size_t i = 0; !tally.is_cpu && i < profile->line_count; i++)
        assert_int_equal(llround(profile->lines[i].self * tally.work),
                         llround(work_of_line(&tally, module, &profile->lines[i])));
    arena_free(&tally.arena);
    isomarch_profile_destroy(profile);
}

static void check_device(IsomarchDevice *device, const char *path, const IsomarchFrame *frames,
                         size_t count) {
    IsomarchError error;
    IsomarchSceneOptions options = {.path = path ? path : "scene.glsl", .source = path ? nullptr : SOURCE};
    IsomarchScene *scene = isomarch_scene_create(device, &options, &error);
    if (!scene) fail_msg("%s", error.message);
    for (size_t i = 0; i < count; i++) check_frame(scene, frames[i]);
    isomarch_scene_destroy(scene);
    isomarch_device_destroy(device);
}

static const IsomarchFrame FRAMES[] = {
    {.width = 37, .height = 21},
    {.width = 19, .height = 11, .plain = true},
    {.width = 40, .height = 13, .stereo.layout = ISOMARCH_STEREO_SIDE_BY_SIDE},
};

static void each_style_is_counted_exactly(void **state) {
    Arena arena = {};
    check_device(device_wrap(interpreter_device_create(&arena), &(IsomarchDeviceOptions){}), *state, FRAMES,
                 COUNT_OF(FRAMES));
    arena_free(&arena);
}

// This processor has no fused multiplication, so its rays take the very steps that the interpreter's do.
static void machine_code_counts_exactly(void **state) {
    IsomarchError error;
    IsomarchDeviceOptions options = {.kind = ISOMARCH_DEVICE_CPU, .cpu = "nehalem"};
    IsomarchDevice *device = isomarch_device_create(&options, &error);
    if (!device) fail_msg("%s", error.message);
    check_device(device, *state, FRAMES, 1);
}

int main(int count, char **words) {
    int failures = 0;
    for (int i = 1; i == 1 || i < count; i++) {
        const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(each_style_is_counted_exactly, words[i]),
                                           cmocka_unit_test_prestate(machine_code_counts_exactly, words[i])};
        failures += cmocka_run_group_tests(tests, nullptr, nullptr);
    }
    return failures > 0;
}
