// Runs the counting twin of each kernel of a frame, over the images that drawing it has left on the device.
// Totals come from every pixel. Regions are counted twelve at a time, so where a scene has many they come
// from an even scatter of tiles, and the whole costs about one more frame.

#include "plan/stereo.h"
#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr int PIXELS_A_RUN = 1 << 18;
static constexpr int FEWEST_SAMPLES = 1 << 14;
static constexpr int MOST_STEPS = PLAN_MAX_STEPS;
static_assert(SHADERTOY_PASS_COUNT <= MOST_STEPS, "a shader's passes fit");

typedef enum Stage { STAGE_PRIMARY, STAGE_NORMAL, STAGE_SHADOW, STAGE_OCCLUSION, STAGE_SHADING } Stage;
static const char *const STAGE_NAMES[COUNT_STAGES] = {"primary", "normal", "shadow", "occlusion", "shading"};
static const char *const PASS_NAMES[] = {"Buffer A", "Buffer B", "Buffer C", "Buffer D", "Cube A", "Image"};

typedef struct MeterStep {
    const IrFunction *kernel;
    DeviceDispatch dispatch; // of its twin, with no output
    int width, height;
    int shift;                 // as in PlanShape
    const ShadertoyStep *pass; // or null
    size_t stage;              // of a pass
} MeterStep;

struct Meter {
    Profile *profile;
    IsomarchScene *scene;
    const IrModule *module;
    Arena arena;
    Counting counting;
    MeterStep steps[MOST_STEPS];
    size_t step_count;
    IsomarchRegion place; // of the eye that they draw
    DeviceKernel *kernels[MOST_STEPS];
    size_t kernel_count;
    IrWord *uniforms;
    uint32_t *tallies; // of the latest run
    float *work_map, *rounds_map;
    double *runs, *step_runs; // for each region, by packets: in all, and in the step being counted
    double step_calls;        // of the field, by lanes
    double *weight;           // while a frame is being weighed, this takes its work, and nothing else is kept
};

// By the innermost of the renderer's functions that is listed.
static int stage_of(const IrModule *module, IrSiteId id) {
    static const struct {
        const char *function;
        Stage stage;
    } STAGES[] = {{"surface_slope", STAGE_NORMAL},        {"soft_shadow", STAGE_SHADOW},
                  {"share_visibility", STAGE_SHADOW},     {"find_visibility", STAGE_SHADOW},
                  {"ambient_occlusion", STAGE_OCCLUSION}, {"shade", STAGE_SHADING}};
    for (const IrSite *site; id; id = site->caller) {
        site = &module->sites.items[id];
        for (size_t i = 0; !site->file && i < COUNT_OF(STAGES); i++)
            if (!strcmp(site->function, STAGES[i].function)) return (int)STAGES[i].stage;
    }
    return STAGE_PRIMARY;
}

// ---- What ran ----

static void list_job(Meter *meter, const Job *job) {
    for (size_t i = 0; i < COUNT_STAGES; i++) meter->profile->stages[i].name = STAGE_NAMES[i];
    meter->profile->figures.stage_count = COUNT_STAGES;
    for (const PlanStep *from = job->plan.steps; from < job->plan.steps + job->plan.step_count; from++) {
        if (from->stage != PLAN_SAMPLE) continue;
        PlanShape shape = job->plan.shapes[from->output];
        MeterStep *step = &meter->steps[meter->step_count++];
        *step = (MeterStep){from->kernel, .width = plan_side(shape, job->width),
                            .height = plan_side(shape, job->height), .shift = shape.shift};
        for (int i = 0; i < IR_MAX_IMAGES; i++) step->dispatch.images[i] = job_source(job, from->sources[i]);
    }
}

// Mipmaps are left out: they belong to no line, and cost little beside a pass.
static void list_player(Meter *meter, const Player *player) {
    const Shadertoy *shader = player->shader;
    for (const ShadertoyStep *from = shader->steps.items; from < shader->steps.items + shader->steps.count;
         from++) {
        const ShadertoyProgram *program = shadertoy_program_of(shader, from);
        if (!program) continue;
        ShadertoySize size = player->images[from->trades_with ? from->trades_with : from->output].size;
        size_t stage = meter->step_count;
        meter->profile->figures.stage_count = stage + 1;
        meter->profile->stages[stage].name = PASS_NAMES[program->name];
        MeterStep *step = &meter->steps[meter->step_count++];
        *step = (MeterStep){shader->kernels.items[from->kernel], .width = size.width, .height = size.height,
                            .pass = from, .stage = stage};
        for (size_t i = 0; i < COUNT_OF(from->sources); i++)
            step->dispatch.images[i] = player->images[from->sources[i]].image;
    }
}

// The second eye runs the first one's kernels.
static bool compile(Meter *meter, IsomarchError *error) {
    Device *device = meter->scene->device;
    const IrFunction *twins[MOST_STEPS];
    size_t count = 0, twin_of[MOST_STEPS] = {};
    for (size_t i = 0; i < meter->step_count; i++) {
        bool is_new = !i || meter->steps[i].kernel != meter->steps[i - 1].kernel;
        if (is_new && !meter->kernel_count)
            twins[count] = count_kernel(&meter->counting, meter->steps[i].kernel);
        count += is_new;
        twin_of[i] = count - 1;
    }
    if (!meter->kernel_count && !device_create_kernels(device, twins, count, meter->kernels, error))
        return false;
    meter->kernel_count = count;
    for (size_t i = 0; i < meter->step_count; i++)
        meter->steps[i].dispatch.kernel = meter->kernels[twin_of[i]];
    return true;
}

// ---- Tallies ----

static int within(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

// A sample of a lattice stands for the pixels that are nearest to it.
static void spread(const Meter *meter, const MeterStep *step, int x, int y, float amount, float *map) {
    const IsomarchFrame *frame = &meter->profile->figures.frame;
    int side = 1 << step->shift;
    x = meter->place.x + x * side - (side >> 1);
    y = meter->place.y + (step->pass ? meter->place.height - 1 - y : y * side - (side >> 1));
    int left = within(x, 0, frame->width - 1), right = within(x + side, left + 1, frame->width);
    int top = within(y, 0, frame->height - 1), bottom = within(y + side, top + 1, frame->height);
    amount /= (float)((right - left) * (bottom - top));
    for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++) map[(size_t)row * frame->width + column] += amount;
}

static void add_totals(Meter *meter, const MeterStep *step, int x, int y, const uint32_t *tallies) {
    const IsomarchFrame *frame = &meter->profile->figures.frame;
    IsomarchStageCost *stages = &meter->profile->stages[step->stage];
    double work = 0;
    if (meter->weight) {
        for (int i = 0; i < COUNT_STAGES; i++) *meter->weight += tallies[COUNT_WORK + i];
        return;
    }
    for (int i = 0; i < (step->pass ? 1 : COUNT_STAGES); i++) {
        stages[i].calls += tallies[step->pass ? COUNT_ROUNDS : COUNT_CALLS + i];
        stages[i].share += tallies[COUNT_WORK + i];
        work += tallies[COUNT_WORK + i];
        meter->step_calls += tallies[COUNT_CALLS + i];
    }
    if (step->pass && step->height > frame->height + 1) return; // a cube map has no place in the picture
    spread(meter, step, x, y, (float)(work * frame->samples), meter->work_map);
    if (step->pass) spread(meter, step, x, y, (float)tallies[COUNT_ROUNDS], meter->rounds_map);
}

// The uniforms say which pixels the latest run stood for.
static void add_tallies(Meter *meter, const MeterStep *step, int rows) {
    const IrWord *own = &meter->uniforms[meter->counting.first_slot];
    int window = own[COUNT_WINDOW].i, stride = own[COUNT_STRIDE].i;
    const uint32_t *tallies = meter->tallies;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < step->width; x++, tallies += IR_MAX_CHANNELS) {
            int row = count_row(x, y, stride, own[COUNT_FIRST_ROW].i);
            if (row >= step->height) continue;
            if (!window) add_totals(meter, step, x, row, tallies);
            for (int i = 0; window && i < IR_MAX_CHANNELS; i++)
                meter->step_runs[(window - 1) * IR_MAX_CHANNELS + i] += (double)stride * tallies[i];
        }
}

// Runs the windows from `first` to `last`, each over one tile in `stride`, a band at a time.
static bool run_windows(Meter *meter, const MeterStep *step, int first, int last, int stride,
                        IsomarchError *error) {
    Device *device = meter->scene->device;
    int tiles = (step->height - 1) / (stride * COUNT_TILE) + 1;
    int bands = (int)ceil((double)tiles * COUNT_TILE * step->width / PIXELS_A_RUN);
    int rows = ((tiles - 1) / bands + 1) * COUNT_TILE;
    DeviceDispatch dispatch = step->dispatch;
    dispatch.output = device->backend->create_image(device, step->width, rows, IR_MAX_CHANNELS, error);
    if (!dispatch.output) return false;
    DeviceRun run = {&dispatch, 1, meter->uniforms, meter->counting.first_slot + COUNT_UNIFORMS};
    IrWord *own = &meter->uniforms[meter->counting.first_slot];
    bool ran = true;
    for (int window = first; window <= last; window++)
        for (int top = 0; ran && top < step->height; top += rows * stride) {
            own[COUNT_WINDOW].i = window;
            own[COUNT_STRIDE].i = stride;
            own[COUNT_FIRST_ROW].i = top;
            ran = job_dispatch(device, &run, meter->module, &(double){}, error) &&
                  device->backend->read_image(device, dispatch.output, meter->tallies, error);
            if (ran) add_tallies(meter, step, rows);
        }
    device->backend->destroy_image(device, dispatch.output);
    return ran;
}

static int count_windows(const Meter *meter) {
    return (int)(meter->counting.region_count - 1) / IR_MAX_CHANNELS + 1;
}

static bool is_field(const Meter *meter, const CountedFunction *counted) {
    return !strcmp(counted->original->name, meter->counting.watched) && counted->original->count > 1;
}

// A twin calls the field from packets that are mostly idle, where the real kernel may gather full ones.
static double regrouping_factor(const Meter *meter, const MeterStep *step) {
    Device *device = meter->scene->device;
    int lanes = device->backend->regrouped_lanes ? device->backend->regrouped_lanes(device, step->kernel) : 0;
    double calls = 0;
    for (size_t i = 0; i < meter->counting.functions.count; i++) {
        const CountedFunction *counted = &meter->counting.functions.items[i];
        if (is_field(meter, counted)) calls += meter->step_runs[counted->regions[1]];
    }
    return lanes && calls ? meter->step_calls / lanes / calls : 1;
}

static void add_step_runs(Meter *meter, const MeterStep *step) {
    double factor = regrouping_factor(meter, step);
    for (size_t i = 0; i < meter->counting.functions.count; i++) {
        const CountedFunction *counted = &meter->counting.functions.items[i];
        for (IrValue at = 1; at < counted->original->count; at++) {
            uint32_t region = counted->regions[at];
            meter->runs[region] += meter->step_runs[region] * (is_field(meter, counted) ? factor : 1);
            meter->step_runs[region] = 0;
        }
    }
}

static bool count_step(Meter *meter, const MeterStep *step, IsomarchError *error) {
    Player *player = meter->scene->player;
    if (player) shadertoy_set_step(player->shader, &player->frame, step->pass);
    memcpy(meter->uniforms, player ? player->shader->uniforms.items : meter->scene->planner.uniforms.items,
           meter->counting.first_slot * sizeof(IrWord));
    int stride = 1, windows = count_windows(meter);
    while (stride < 2 * windows && step->width * step->height / (2 * stride) >= FEWEST_SAMPLES >> step->shift)
        stride *= 2;
    meter->step_calls = 0;
    if (!run_windows(meter, step, 0, 0, 1, error)) return false;
    if (meter->weight) return true;
    if (!run_windows(meter, step, 1, windows, stride, error)) return false;
    add_step_runs(meter, step);
    return true;
}

static void allocate(Meter *meter) {
    const IsomarchFrame *frame = &meter->profile->figures.frame;
    size_t most_pixels = PIXELS_A_RUN + (size_t)COUNT_TILE * (frame->width + SHADERTOY_CUBE_SIDE);
    meter->tallies = ARENA_NEW(&meter->arena, uint32_t, most_pixels *IR_MAX_CHANNELS);
    meter->uniforms = ARENA_NEW(&meter->arena, IrWord, meter->counting.first_slot + COUNT_UNIFORMS);
    meter->runs = ARENA_NEW(&meter->arena, double, count_windows(meter) * IR_MAX_CHANNELS);
    meter->step_runs = ARENA_NEW(&meter->arena, double, count_windows(meter) * IR_MAX_CHANNELS);
    meter->work_map = ARENA_NEW(&meter->profile->arena, float, profile_pixels(frame));
    if (meter->scene->player)
        meter->rounds_map = ARENA_NEW(&meter->profile->arena, float, profile_pixels(frame));
}

// The first sample stands for them all. A shader's eyes share its buffers.
static bool count_eye(void *user, const Job *job, int eye, int sample, IsomarchError *error) {
    Meter *meter = user;
    IsomarchScene *scene = meter->scene;
    if (sample) return true;
    const PlanLowering *lowering = job ? &scene->planner.lowering : &scene->player->shader->lowering;
    meter->module = lowering->module;
    meter->counting.first_slot = lowering->slot_count;
    meter->place = stereo_place(&meter->profile->figures.frame, eye);
    meter->step_count = 0;
    if (job)
        list_job(meter, job);
    else
        list_player(meter, scene->player);
    if (!compile(meter, error)) return false;
    if (!meter->runs) allocate(meter);
    for (size_t i = eye && !job ? meter->step_count - 1 : 0; i < meter->step_count; i++)
        if (!count_step(meter, &meter->steps[i], error)) return false;
    return true;
}

static void finish_stages(const Meter *meter) {
    IsomarchProfile *figures = &meter->profile->figures;
    IsomarchStageCost *stages = meter->profile->stages;
    double work = 0, per_pixel = figures->frame.samples / (double)profile_pixels(&figures->frame);
    for (size_t i = 0; i < figures->stage_count; i++) work += stages[i].share;
    for (size_t i = 0; i < figures->stage_count; i++) {
        stages[i].share /= fmax(work, 1);
        stages[i].calls *= per_pixel;
    }
    figures->work = work * per_pixel;
    figures->stages = stages;
    figures->work_map = meter->work_map;
    figures->steps.map = meter->rounds_map;
}

Meter *meter_create(Profile *profile, IsomarchScene *scene) {
    Meter *meter = ARENA_NEW(&profile->arena, Meter, 1);
    *meter = (Meter){profile, .scene = scene};
    meter->counting = (Counting){.stage_of = stage_of,
                                 .watched = scene->planner.field.function->name,
                                 .waits = scene->device->kind == ISOMARCH_DEVICE_CPU,
                                 .arena = &meter->arena};
    profile->stages = ARENA_NEW(&profile->arena, IsomarchStageCost, MOST_STEPS);
    return meter;
}

void meter_destroy(Meter *meter) {
    Device *device = meter->scene->device;
    for (size_t i = 0; i < meter->kernel_count; i++)
        device->backend->destroy_kernel(device, meter->kernels[i]);
    arena_free(&meter->arena);
}

static bool draw_watched(Meter *meter, const IsomarchFrame *frame, IsomarchError *error) {
    meter->scene->watcher = (SceneWatcher){count_eye, meter};
    bool counted = isomarch_scene_draw(meter->scene, frame, nullptr, error);
    meter->scene->watcher = (SceneWatcher){};
    return counted;
}

bool meter_draw(Meter *meter, IsomarchError *error) {
    if (!draw_watched(meter, &meter->profile->figures.frame, error)) return false;
    finish_stages(meter);
    lines_attribute(meter->profile, meter->scene, &meter->counting, meter->runs);
    return true;
}

bool meter_weigh(Meter *meter, const IsomarchFrame *frame, double *work, IsomarchError *error) {
    *work = 0;
    meter->weight = work;
    bool weighed = draw_watched(meter, frame, error);
    meter->weight = nullptr;
    return weighed;
}
