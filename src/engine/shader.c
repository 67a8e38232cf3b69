// The public API for a Shadertoy shader that is drawn as it is.

#include "engine/engine.h"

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

bool shader_prepare(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error) {
    if (frame->pass != ISOMARCH_PASS_COLOR) return shader_refuse(scene, "pass but its colour", error);
    if (frame->transparent || frame->shading)
        return shader_refuse(scene, "transparency or shading but its own", error);
    return player_compile(scene->player, error);
}

// A shader does its own anti-aliasing, so a picture has just the one sample, and refining it changes nothing.
bool shader_draw(IsomarchScene *scene, const IsomarchFrame *frame, double *milliseconds,
                 IsomarchError *error) {
    PlanView view = plan_view_of_camera(frame);
    double spent = 0;
    bool is_drawn = frame->first_sample && scene->player->has_picture &&
                    !memcmp(&frame->region, &scene->player->frame.region, sizeof frame->region);
    bool drawn = is_drawn || (shader_prepare(scene, frame, error) &&
                              player_draw(scene->player, frame, &view, &spent, error));
    if (milliseconds) *milliseconds = spent;
    return drawn;
}

void shader_print(const IsomarchScene *scene, Text *text) {
    const Shadertoy *shader = scene->player->shader;
    for (size_t i = 0; i < shader->programs.count; i++) ir_print(text, shader->kernels.items[i], true);
}
