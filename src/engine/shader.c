// The public API for a Shadertoy shader that is drawn as it is.

#include "engine/engine.h"
#include "plan/stereo.h"

#include <string.h>

// The planner gets an empty field, so that questions about the look and the camera have their default
// answers.
bool shader_create(IsomarchScene *scene, const IsomarchSceneOptions *loaded, IsomarchError *error) {
    static const IsomarchSceneOptions EMPTY = {.source = "float sdf(vec3 p) { return 1e30; }"};
    Shadertoy *shader = ARENA_NEW(&scene->arena, Shadertoy, 1);
    if (!shadertoy_plan(shader, &scene->arena, loaded, scene->device->kind, error) ||
        !plan_link(&scene->planner, &scene->arena, &EMPTY, scene->device->kind, error))
        return false;
    scene->player = player_create(scene->device, shader);
    for (size_t i = 0; i < shader->programs.count; i++)
        scene_add_parameters(scene, shader->programs.items[i].program);
    return true;
}

bool shader_refuse(const IsomarchScene *scene, const char *wanted, IsomarchError *error) {
    return error_at(error, scene->player->shader->info.file, 0,
                    "a Shadertoy shader has no %s: lift its distance function out, with --lift or --entry",
                    wanted);
}

bool shader_accepts(const IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error) {
    if (frame->pass != ISOMARCH_PASS_COLOR) return shader_refuse(scene, "pass but its colour", error);
    if (frame->transparent || frame->shading > ISOMARCH_SHADING_DIRECT)
        return shader_refuse(scene, "transparency or shading but its own", error);
    const IsomarchSceneInfo *info = &scene->player->shader->info;
    if (frame->stereo.layout && strcmp(info->entry, "mainVR") != 0)
        return shader_refuse(scene, "stereo without mainVR", error);
    if (frame->stereo.layout && frame->camera.projection != ISOMARCH_PROJECTION_PERSPECTIVE)
        return shader_refuse(scene, "projection but perspective", error);
    return true;
}

bool shader_prepare(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error) {
    return shader_accepts(scene, frame, error) && player_compile(scene->player, error);
}

static IsomarchFrame frame_of_eye(const IsomarchFrame *frame, int eye) {
    IsomarchFrame own = isomarch_frame_of_eye(frame);
    own.region = scene_eye_region(frame, eye);
    return own;
}

// A shader does its own anti-aliasing, so a picture has just the one sample, and refining it changes nothing.
bool shader_draw(IsomarchScene *scene, const IsomarchFrame *frame, double *milliseconds,
                 IsomarchError *error) {
    double spent = 0;
    bool is_drawn = frame->first_sample && scene->player->has_picture &&
                    !memcmp(&frame->region, &scene->drawn_frame.region, sizeof frame->region);
    if (!shader_prepare(scene, frame, error)) return false;
    for (int eye = 0; !is_drawn && eye < (frame->stereo.layout ? STEREO_EYE_COUNT : 1); eye++) {
        IsomarchFrame own = frame_of_eye(frame, eye);
        PlanView view = stereo_view(frame, eye);
        player_choose_eye(scene->player, eye);
        if (!own.region.width || !own.region.height) continue;
        if (!player_draw(scene->player, &own, &view, &spent, error) ||
            !watcher_tell(scene->watcher, nullptr, eye, 0, error))
            return false;
    }
    if (milliseconds) *milliseconds = spent;
    scene->drawn_frame = *frame;
    return true;
}

const DeviceImage *shader_show(IsomarchScene *scene, int eye, bool bytes, IsomarchError *error) {
    IsomarchFrame own = frame_of_eye(&scene->drawn_frame, eye);
    player_choose_eye(scene->player, eye);
    return player_show(scene->player, &own, bytes ? SHADERTOY_SHOW_BYTES : SHADERTOY_SHOW_FLOATS, error);
}

void shader_print(const IsomarchScene *scene, Text *text) {
    const Shadertoy *shader = scene->player->shader;
    for (size_t i = 0; i < shader->programs.count; i++) ir_print(text, shader->kernels.items[i], true);
}
