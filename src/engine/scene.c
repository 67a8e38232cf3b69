// A scene's life, what can be asked of it, and its parameters.

#include "engine/engine.h"
#include "plan/document.h"
#include "plan/inputs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void scene_add_parameters(IsomarchScene *scene, const FrontProgram *program) {
    const FrontUniforms *uniforms = front_uniforms(program);
    size_t earlier = scene->parameters.count;
    for (size_t i = 0; i < uniforms->list.count; i++) {
        const FrontUniform *uniform = &uniforms->list.items[i];
        bool wanted = uniform->parameter.components && !uniform->standard;
        for (size_t j = 0; wanted && j < earlier; j++)
            wanted = strcmp(scene->parameters.items[j].name, uniform->parameter.name) != 0;
        if (wanted) ARRAY_PUSH(&scene->arena, &scene->parameters, uniform->parameter);
    }
}

static bool compile(IsomarchScene *scene, const IsomarchSceneOptions *options, IsomarchError *error) {
    IsomarchSceneOptions loaded;
    if (!document_load(&scene->arena, options, &loaded, error)) return false;
    if (document_is_played(&loaded)) return shader_create(scene, &loaded, error);
    if (!plan_link(&scene->planner, &scene->arena, &loaded, scene->device->kind, error)) return false;
    scene_add_parameters(scene, scene->planner.scene);
    return true;
}

IsomarchScene *isomarch_scene_create(IsomarchDevice *device, const IsomarchSceneOptions *options,
                                     IsomarchError *error) {
    IsomarchScene *scene = calloc(1, sizeof *scene);
    if (!scene) abort();
    scene->device = device->device;
    scene->threads = device->threads;
    IsomarchSceneOptions own = *options;
    own.no_cache |= device->no_cache;
    if (compile(scene, &own, error)) return scene;
    isomarch_scene_destroy(scene);
    return nullptr;
}

void isomarch_scene_destroy(IsomarchScene *scene) {
    if (!scene) return;
    for (int i = 0; i < PLAN_PRODUCT_COUNT; i++) job_destroy(&scene->jobs[i]);
    job_destroy(&scene->second_eye);
    player_destroy(scene->player);
    arena_free(&scene->arena);
    free(scene);
}

Job *scene_job(IsomarchScene *scene, PlanProduct product) {
    Job *job = &scene->jobs[product];
    if (!job->device)
        *job = (Job){.device = scene->device,
                     .planner = &scene->planner,
                     .plan = plan_create(&scene->planner, product)};
    return job;
}

void scene_forget_pictures(IsomarchScene *scene) {
    for (int i = 0; i < PLAN_DISTANCES; i++) {
        job_destroy(&scene->jobs[i]);
        scene->jobs[i] = (Job){};
    }
    job_destroy(&scene->second_eye);
    scene->drawn = nullptr;
}

IsomarchSceneInfo isomarch_scene_info(const IsomarchScene *scene) {
    if (scene->player) return scene->player->shader->info;
    const Field *field = &scene->planner.field;
    IsomarchSceneInfo info = {field->site.function,
                              field->site.file,
                              field->site.line,
                              .is_flat = field->is_flat,
                              .uses_time = plan_uses_time(&scene->planner),
                              .has_camera = scene->planner.look.hooks[LOOK_CAMERA].whole != nullptr,
                              .moves_camera = plan_camera_uses_time(&scene->planner)};
    for (IrValue at = 1; at < field->function->count; at++)
        info.operations += ir_is_arithmetic(field->function->instructions[at].op);
    return info;
}

const char *isomarch_scene_ir(IsomarchScene *scene) {
    Text text = {.arena = &scene->arena};
    if (scene->player)
        shader_print(scene, &text);
    else
        ir_print(&text, scene->planner.field.function, true);
    return text.chars;
}

const IsomarchParameter *isomarch_scene_parameters(const IsomarchScene *scene, size_t *count) {
    *count = scene->parameters.count;
    return scene->parameters.items;
}

static bool refuse_name(const IsomarchScene *scene, const char *name, IsomarchError *error) {
    Arena arena = {};
    Text names = {.arena = &arena};
    for (size_t i = 0; i < scene->parameters.count; i++)
        text_format(&names, "%s%s", i ? ", " : "it has ", scene->parameters.items[i].name);
    error_set(error, "the scene has no parameter '%s': %s", name,
              names.chars ? names.chars : "it declares no uniforms");
    arena_free(&arena);
    return false;
}

// Null if the parameter can hold the value, or else what it takes.
static const char *misfit(const IsomarchParameter *parameter, double value) {
    if (parameter->type == ISOMARCH_PARAMETER_BOOL)
        return value == 0 || value == 1 ? nullptr : "true or false";
    if (parameter->type == ISOMARCH_PARAMETER_FLOAT)
        return fabs(value) <= FLT_MAX ? nullptr : "a finite number";
    return value == floor(value) && value >= INT32_MIN && value <= UINT32_MAX ? nullptr
                                                                              : "a whole number of 32 bits";
}

bool isomarch_scene_set(IsomarchScene *scene, const char *name, const double *values, int count,
                        IsomarchError *error) {
    size_t index = 0;
    while (index < scene->parameters.count && strcmp(scene->parameters.items[index].name, name) != 0) index++;
    if (index == scene->parameters.count) return refuse_name(scene, name, error);
    IsomarchParameter *parameter = &scene->parameters.items[index];
    if (count != 1 && count != parameter->components)
        return error_set(error, "'%s' takes %d value%s, not %d", name, parameter->components,
                         parameter->components == 1 ? "" : "s", count);
    for (int i = 0; i < count; i++)
        if (misfit(parameter, values[i]))
            return error_set(error, "'%s' takes %s, not %g", name, misfit(parameter, values[i]), values[i]);
    for (int i = 0; i < parameter->components; i++) parameter->value[i] = values[i % count];
    if (scene->player)
        player_set_parameter(scene->player, parameter);
    else
        plan_set_parameter(&scene->planner, parameter);
    return true;
}
