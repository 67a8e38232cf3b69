// Outside a live session, buffers that feed back are stepped 60 times a second from time 0, so a picture
// depends on its time alone: not on the frame rate of a video, nor on which frames were drawn before it.

#include "device/player.h"

#include "device/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_RATE = 60, MOST_FRAMES = 3600 * FRAME_RATE };

Player *player_create(Device *device, Shadertoy *shader) {
    Arena *arena = shader->lowering.module->arena;
    Player *player = ARENA_NEW(arena, Player, 1);
    *player = (Player){device,
                       shader,
                       ARENA_NEW(arena, DeviceKernel *, shader->kernels.count),
                       ARENA_NEW(arena, PlayerImage, shader->images.count),
                       ARENA_NEW(arena, PlayerImage, shader->images.count),
                       .is_set_up = false};
    return player;
}

static void release(Player *player, ShadertoyImageId id) {
    if (player->images[id].image)
        player->device->backend->destroy_image(player->device, player->images[id].image);
    player->images[id] = (PlayerImage){};
}

void player_choose_eye(Player *player, int eye) {
    for (ShadertoyImageId id = 0; eye != player->eye && id < player->shader->images.count; id++) {
        if (player->shader->images.items[id].extent < SHADERTOY_QUADS) continue;
        PlayerImage other = player->other_eye[id];
        player->other_eye[id] = player->images[id];
        player->images[id] = other;
    }
    player->eye = eye;
}

void player_destroy(Player *player) {
    if (!player) return;
    for (int eye = 0; eye < 2; eye++) {
        player_choose_eye(player, eye);
        for (ShadertoyImageId id = 0; id < player->shader->images.count; id++) release(player, id);
    }
    for (size_t i = 0; i < player->shader->kernels.count; i++)
        if (player->kernels[i]) player->device->backend->destroy_kernel(player->device, player->kernels[i]);
}

// ---- Steps ----

// Compiles the kernels of the stages from `first` to `last` together, so that the device may use every core.
static bool compile_stages(Player *player, ShadertoyStage first, ShadertoyStage last, IsomarchError *error) {
    enum { MOST_KERNELS = SHADERTOY_PASS_COUNT + 6 };
    const Shadertoy *shader = player->shader;
    const IrFunction *functions[MOST_KERNELS];
    DeviceKernel *kernels[MOST_KERNELS];
    uint32_t indices[MOST_KERNELS], count = 0, listed = 0;
    for (const ShadertoyStep *step = shader->steps.items; step < shader->steps.items + shader->steps.count;
         step++) {
        if (step->stage < first || step->stage > last || player->kernels[step->kernel] ||
            listed >> step->kernel & 1)
            continue;
        listed |= 1U << step->kernel;
        functions[count] = shader->kernels.items[step->kernel];
        indices[count++] = step->kernel;
    }
    if (!device_create_kernels(player->device, functions, count, kernels, error)) return false;
    for (uint32_t i = 0; i < count; i++) player->kernels[indices[i]] = kernels[i];
    return true;
}

bool player_compile(Player *player, IsomarchError *error) {
    return compile_stages(player, SHADERTOY_SET_UP, SHADERTOY_DRAW, error);
}

static bool fill(Player *player, const ShadertoyImage *plan, const PlayerImage *held, IsomarchError *error) {
    Device *device = player->device;
    if (plan->bytes) return device->backend->write_image(device, held->image, plan->bytes->texels, error);
    if (plan->level || plan->channels != 4) return true; // it is drawn before it is read
    void *zeros = calloc((size_t)held->size.width * (size_t)held->size.height, 4 * sizeof(IrWord));
    bool written = zeros ? device->backend->write_image(device, held->image, zeros, error)
                         : error_set(error, "out of memory");
    free(zeros);
    return written;
}

// Made on first use, and again when its size changes.
static DeviceImage *image_for(Player *player, ShadertoyImageId id, IsomarchError *error) {
    const ShadertoyImage *plan = &player->shader->images.items[id];
    PlayerImage *held = &player->images[id];
    ShadertoySize size = shadertoy_image_size(plan, &player->frame);
    if (held->image && held->size.width == size.width && held->size.height == size.height) return held->image;
    release(player, id);
    *held = (PlayerImage){
        player->device->backend->create_image(player->device, size.width, size.height, plan->channels, error),
        size};
    if (held->image && !fill(player, plan, held, error)) release(player, id);
    return held->image;
}

static bool run_step(Player *player, const ShadertoyStep *step, double *milliseconds, IsomarchError *error) {
    Shadertoy *shader = player->shader;
    DeviceDispatch dispatch = {.kernel = player->kernels[step->kernel],
                               .output = image_for(player, step->output, error)};
    if (!dispatch.output) return false;
    for (size_t i = 0; i < COUNT_OF(step->sources); i++)
        if (step->sources[i] && !(dispatch.images[i] = image_for(player, step->sources[i], error)))
            return false;
    shadertoy_set_step(shader, &player->frame, step);
    DeviceRun run = {.dispatches = &dispatch,
                     .dispatch_count = 1,
                     .uniforms = shader->uniforms.items,
                     .uniform_count = shader->uniforms.count};
    if (!job_dispatch(player->device, &run, shader->lowering.module, milliseconds, error)) return false;
    if (!step->trades_with) return true;
    PlayerImage drawn = player->images[step->output];
    player->images[step->output] = player->images[step->trades_with];
    player->images[step->trades_with] = drawn;
    return true;
}

static bool run_stage(Player *player, ShadertoyStage stage, double *milliseconds, IsomarchError *error) {
    const Shadertoy *shader = player->shader;
    for (size_t i = 0; i < shader->steps.count; i++)
        if (shader->steps.items[i].stage == stage &&
            !run_step(player, &shader->steps.items[i], milliseconds, error))
            return false;
    return true;
}

// ---- Time ----

static void clear_buffers(Player *player) {
    for (ShadertoyImageId id = 0; id < player->shader->images.count; id++)
        if (player->shader->images.items[id].channels == 4) release(player, id);
    player->has_moment = false;
}

// Outside a live session, buffers are run again as if it had always had this value.
void player_set_parameter(Player *player, const IsomarchParameter *parameter) {
    shadertoy_set_parameter(player->shader, parameter);
    player->has_moment &= player->frame.input.is_live && player->shader->info.has_memory;
}

static bool send_keyboard(Player *player, IsomarchError *error) {
    if (!player->shader->keyboard) return true;
    uint32_t texels[3 * SHADERTOY_KEYS];
    shadertoy_paint_keyboard(&player->moment, texels);
    DeviceImage *image = image_for(player, player->shader->keyboard, error);
    return image && player->device->backend->write_image(player->device, image, texels, error);
}

static bool run_frame(Player *player, int index, float time, double *milliseconds, IsomarchError *error) {
    const IsomarchInput *input = &player->frame.input;
    bool is_timed = input->is_live && player->has_moment && time > player->moment.time;
    player->moment = (ShadertoyMoment){index, time, is_timed ? time - player->moment.time : 1.0F / FRAME_RATE,
                                       *input, player->has_moment ? player->moment.input : *input};
    shadertoy_set_frame(player->shader, &player->frame, &(PlanView){}, &player->moment);
    return player->has_moment =
               send_keyboard(player, error) && run_stage(player, SHADERTOY_ADVANCE, milliseconds, error);
}

static bool catch_up(Player *player, int target, const IsomarchProgress *progress, double *milliseconds,
                     IsomarchError *error) {
    if (target > MOST_FRAMES)
        return error_set(error,
                         "a shader whose buffers feed back is run from time 0, so the limit is an hour");
    if (!player->has_moment || player->moment.index > target) clear_buffers(player);
    for (int index = player->has_moment ? player->moment.index + 1 : 0; index <= target; index++) {
        if (!run_frame(player, index, (float)index / FRAME_RATE, milliseconds, error)) return false;
        if (progress && progress->report && !progress->report(progress->user, index / (target + 1.0)))
            return error_set(error, "cancelled");
    }
    return true;
}

bool player_advance(Player *player, const IsomarchFrame *frame, const IsomarchProgress *progress,
                    double *milliseconds, IsomarchError *error) {
    const IsomarchFrame *last = &player->frame;
    bool is_live = frame->input.is_live, has_memory = player->shader->info.has_memory;
    if (frame->width != last->width || frame->height != last->height || is_live != last->input.is_live)
        player->has_moment = false;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and bits are what matter
    bool has_same_input = !memcmp(&frame->input, &last->input, sizeof frame->input);
    bool is_same = player->has_moment && frame->time == last->time && has_same_input;
    player->has_picture &= is_same && !memcmp(&frame->region, &last->region, sizeof frame->region);
    player->frame = *frame;
    if (!player_compile(player, error)) return false;
    if (!player->is_set_up && !(player->is_set_up = run_stage(player, SHADERTOY_SET_UP, milliseconds, error)))
        return false;
    if (is_same) return true;
    int index = (int)fmin(fmax(round((double)frame->time * FRAME_RATE), 0), INT32_MAX);
    if (!has_memory) return run_frame(player, index, frame->time, milliseconds, error);
    if (!is_live) return catch_up(player, index, progress, milliseconds, error);
    if (!player->has_moment || frame->time < player->moment.time) clear_buffers(player);
    return run_frame(player, player->has_moment ? player->moment.index + 1 : 0, frame->time, milliseconds,
                     error);
}

// ---- The picture ----

bool player_draw(Player *player, const IsomarchFrame *frame, const PlanView *view, double *milliseconds,
                 IsomarchError *error) {
    if (!player_advance(player, frame, nullptr, milliseconds, error)) return false;
    shadertoy_set_frame(player->shader, frame, view, &player->moment);
    return player->has_picture = run_stage(player, SHADERTOY_DRAW, milliseconds, error);
}

const DeviceImage *player_show(Player *player, const IsomarchFrame *frame, ShadertoyStage stage,
                               IsomarchError *error) {
    player->frame = *frame;
    shadertoy_set_frame(player->shader, frame, &(PlanView){}, &player->moment);
    const ShadertoyStep *step = player->shader->steps.items;
    while (step->stage != stage) step++;
    bool shown = compile_stages(player, stage, stage, error) && run_step(player, step, &(double){}, error);
    return shown ? player->images[step->output].image : nullptr;
}
