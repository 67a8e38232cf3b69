// Everything that a page needs to know, as JSON. web/player/plan.js has the types.

#include "export/camera.h"
#include "export/encoding.h"
#include "export/steps.h"
#include "passes/passes.h"
#include "plan/inputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const TYPE_NAMES[] = {[ISOMARCH_PARAMETER_FLOAT] = "float",
                                         [ISOMARCH_PARAMETER_INT] = "int",
                                         [ISOMARCH_PARAMETER_BOOL] = "bool"};

// JSON has no NaN or infinity.
static json_t *number(double value) { return json_real(isfinite(value) ? value : 0); }

static json_t *numbers(const double *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) json_array_append_new(list, number(values[i]));
    return list;
}

// ---- What the viewer starts from ----

static json_t *describe_parameters(const ExportSubject *subject) {
    json_t *list = json_array();
    for (size_t i = 0; i < subject->parameter_count; i++) {
        const IsomarchParameter *parameter = &subject->parameters[i];
        json_t *range = parameter->has_range ? numbers((double[]){parameter->minimum, parameter->maximum}, 2)
                                             : json_null();
        json_array_append_new(list, json_pack("{ss ss so so sb}", "name", parameter->name, "type",
                                              TYPE_NAMES[parameter->type], "value",
                                              numbers(parameter->value, parameter->components), "range",
                                              range, "isColor", parameter->is_color));
    }
    return list;
}

static json_t *describe_camera(const IsomarchCamera *camera) {
    json_t *object = json_object();
    for (const CameraField *field = CAMERA_FIELDS; field < CAMERA_FIELDS + CAMERA_FIELD_COUNT; field++) {
        double values[3] = {};
        for (uint32_t i = 0; i < field->count; i++) values[i] = camera_number(camera, field->first + i);
        json_object_set_new(object, field->name, field->count > 1 ? numbers(values, 3) : number(*values));
    }
    return object;
}

static json_t *describe_camera_function(const ExportSubject *subject, Code *code) {
    const IrFunction *function = subject->planner->look.hooks[LOOK_CAMERA].linked;
    if (!function) return json_null();
    json_t *fields = json_object();
    for (const CameraField *field = CAMERA_FIELDS; field < CAMERA_FIELDS + CAMERA_FIELD_COUNT; field++)
        if (camera_follows_scene(subject, field))
            json_object_set_new(fields, field->name, json_integer(field->first));
    return json_pack("{sI sI so}", "function", code_add_function(code, function), "viewpoint",
                     code_add_blob(code, &subject->viewpoint, sizeof subject->viewpoint), "fields", fields);
}

static json_t *describe_frame(const ExportSubject *subject) {
    enum { RESTING_SAMPLES = 16 };
    static const char *const PROJECTIONS[] = {"", "perspective", "orthographic", "panorama"};
    const IsomarchFrame *frame = &subject->frame, *given = &subject->given;
    int samples = given->samples                     ? given->samples
                  : frame->samples > RESTING_SAMPLES ? frame->samples
                                                     : RESTING_SAMPLES;
    // A Fragmentarium file's tolerance is an angle, since its own picture has no fixed size either.
    double pixel = 2 * tan(frame->camera.fov * M_PI / 360) / frame->height;
    double tolerance = isomarch_frame_complete(given).tolerance;
    return json_pack("{sf ss ss si sf sf so}", "time", frame->time, "pass", STEPS_PASS_NAMES[frame->pass],
                     "projection", PROJECTIONS[frame->camera.projection], "samples",
                     subject->shader ? 1 : samples, "tolerance", tolerance, "hitAngle",
                     frame->tolerance > tolerance ? frame->tolerance * pixel : 0, "camera",
                     describe_camera(&subject->camera));
}

// ---- Uniforms ----

static json_t *describe_slots(const FrontProgram *program, uint32_t first_slot) {
    json_t *slots = json_object();
    const FrontUniforms *uniforms = front_uniforms(program);
    for (size_t i = 0; i < uniforms->list.count; i++) {
        const FrontUniform *uniform = &uniforms->list.items[i];
        json_object_set_new(slots, uniform->parameter.name,
                            json_pack("[iis]", (int)(first_slot + uniform->slot), (int)uniform->size,
                                      TYPE_NAMES[uniform->parameter.type]));
    }
    return slots;
}

static json_t *describe_programs(const ExportSubject *subject) {
    if (!subject->shader)
        return json_pack("[{so}]", "slots",
                         describe_slots(subject->planner->scene, subject->planner->scene_slot));
    json_t *list = json_array();
    for (size_t i = 0; i < subject->shader->programs.count; i++) {
        const ShadertoyProgram *pass = &subject->shader->programs.items[i];
        json_t *channels = json_array();
        for (int j = 0; j < SHADERTOY_CHANNELS; j++)
            json_array_append_new(channels, json_integer(pass->channels[j]));
        json_array_append_new(list, json_pack("{so so sb}", "slots",
                                              describe_slots(pass->program, pass->first_slot), "channels",
                                              channels, "isCube", pass->name == SHADERTOY_CUBE_A));
    }
    return list;
}

static json_t *describe_uniforms(const ExportSubject *subject, Code *code) {
    const Shadertoy *shader = subject->shader;
    const PlanLowering *lowering = shader ? &shader->lowering : &subject->planner->lowering;
    json_t *preludes = json_array();
    for (size_t i = 0; i < lowering->preludes.count; i++) {
        const PlanPrelude *prelude = &lowering->preludes.items[i];
        json_array_append_new(preludes, json_pack("[Ii]", code_add_function(code, prelude->function),
                                                  (int)prelude->first_slot));
    }
    const IrWord *words = shader ? shader->uniforms.items : subject->planner->uniforms.items;
    return json_pack("{sI so so so}", "words",
                     code_add_blob(code, words, lowering->slot_count * sizeof *words), "renderer",
                     describe_slots(shader ? shader->support : subject->planner->renderer, 0), "programs",
                     describe_programs(subject), "preludes", preludes);
}

// ---- The whole ----

static json_t *describe_shader(const ExportSubject *subject) {
    if (!subject->shader) return json_null();
    return json_pack("{sb sb si si si}", "hasMemory", subject->info.has_memory, "hasRays",
                     !strcmp(subject->info.entry, "mainVR"), "keyboard", (int)subject->shader->keyboard,
                     "cubeSide", SHADERTOY_CUBE_SIDE, "mostLevels", SHADERTOY_MOST_LEVELS);
}

static int append_json(const char *chars, size_t size, void *text) {
    text_append(text, chars, size);
    return 0;
}

const char *export_manifest(const ExportSubject *subject) {
    Code code = code_begin(subject->arena);
    json_t *manifest = json_pack(
        "{ss sb sb si so so so}", "name", encoding_file_name(subject->arena, subject->path), "isFlat",
        subject->info.is_flat, "usesTime", subject->info.uses_time || subject->info.moves_camera, "fuel",
        IR_FUEL, "frame", describe_frame(subject), "parameters", describe_parameters(subject), "shader",
        describe_shader(subject));
    steps_describe(subject, &code, manifest);
    if (!subject->shader) {
        // The page sets those that it knows, and the rest keep these values.
        PlanView view = plan_view_of_camera(&subject->frame);
        plan_set_frame(subject->planner, &subject->frame, &view);
    }
    json_object_set_new(manifest, "uniforms", describe_uniforms(subject, &code));
    json_object_set_new(manifest, "cameraFunction", describe_camera_function(subject, &code));
    json_object_set_new(manifest, "field",
                        subject->shader ? json_null()
                                        : json_integer(code_add_function(
                                              &code, pass_add_fuel(subject->planner->field.function))));
    json_object_set_new(manifest, "kernels", code.kernels);
    json_object_set_new(manifest, "texts", code.texts);
    json_object_set_new(manifest, "functions", code.functions);
    json_object_set_new(manifest, "blobs", code.blobs);
    Text text = {.arena = subject->arena};
    if (json_dump_callback(manifest, append_json, &text, JSON_COMPACT) != 0) abort(); // out of memory
    json_decref(manifest);
    return text.chars;
}
