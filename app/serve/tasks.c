// Compiles the editor's text.

#include "serve/tasks.h"

#include "isomarch/profile.h"
#include "live/exporting.h"
#include "live/support.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// A message may quote part of a character, or of a file that is not UTF-8.
static json_t *text_of(const char *message) {
    json_t *text = json_string(message);
    if (text) return text;
    char *ascii = allocated(strdup(message));
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > '~') *at = '?';
    text = json_string(ascii);
    free(ascii);
    return text;
}

static void add_file(void *reply, const char *path) {
    json_array_append_new(json_object_get(reply, "files"), text_of(path));
}

static void add_note(void *reply, const char *note) {
    json_array_append_new(json_object_get(reply, "notes"), text_of(note));
}

// ---- The view that the studio shows ----

static void take_point(const json_t *list, float point[3]) {
    for (size_t i = 0; i < 3 && i < json_array_size(list); i++)
        point[i] = (float)json_number_value(json_array_get(list, i));
}

static bool take_values(json_t *view, IsomarchScene *scene, IsomarchError *error) {
    const char *name;
    json_t *list;
    json_object_foreach(json_object_get(view, "values"), name, list) {
        double values[4] = {};
        size_t count = json_array_size(list) < 4 ? json_array_size(list) : 4;
        for (size_t i = 0; i < count; i++) values[i] = json_number_value(json_array_get(list, i));
        if (!isomarch_scene_set(scene, name, values, (int)count, error)) return false;
    }
    return true;
}

// ---- Results ----

static json_t *export_text(const IsomarchExport *request, IsomarchError *error) {
    char *text = isomarch_export_text(request, error);
    json_t *result = text ? json_string_nocheck(text) : nullptr;
    free(text);
    return result;
}

// The lines of the editor's own file. Shares hardly change with the size, so the frame is small.
static json_t *list_costs(IsomarchScene *scene, const IsomarchExport *request, IsomarchError *error) {
    IsomarchFrame frame = request->frame;
    frame.width = 256;
    frame.height = 144;
    frame.samples = 1;
    frame.pass = ISOMARCH_PASS_COLOR;
    IsomarchProfile *profile =
        isomarch_profile_create(scene, &frame, &(IsomarchProfileOptions){.counts_only = true}, error);
    if (!profile) return nullptr;
    json_t *costs = json_array();
    for (const IsomarchLineCost *cost = profile->lines; cost < profile->lines + profile->line_count; cost++)
        if (!strcmp(cost->file, request->scene.path))
            json_array_append_new(
                costs, json_pack("{si sf sf}", "line", cost->line, "total", cost->total, "self", cost->self));
    isomarch_profile_destroy(profile);
    return costs;
}

static json_t *find_result(TaskKind kind, LiveOptions *options, json_t *view, IsomarchScene *scene,
                           IsomarchError *error) {
    // The parameter that an option sets may have been edited away.
    options->hooks.set_parameters(options->hooks.user, scene, error);
    if (json_object_get(view, "time"))
        options->frame.time = (float)json_number_value(json_object_get(view, "time"));
    IsomarchExport request = {.format = kind == TASK_PAGE ? ISOMARCH_EXPORT_PAGE : ISOMARCH_EXPORT_PLAN,
                              .without_headset = json_is_false(json_object_get(view, "hasHeadset"))};
    if (!take_values(view, scene, error) || !exporting_prepare(options, scene, &request, error))
        return nullptr;
    take_point(json_object_get(view, "eye"), request.frame.camera.eye);
    take_point(json_object_get(view, "target"), request.frame.camera.target);
    return kind == TASK_PROFILE ? list_costs(scene, &request, error) : export_text(&request, error);
}

static json_t *compile(const Task *task, json_t *body, json_t *reply, IsomarchError *error) {
    LiveOptions options = task->options;
    options.scene.source = json_string_value(json_object_get(body, "source"));
    if (!options.scene.source) return report_error(error, "the request holds no source text"), nullptr;
    options.scene.on_file = add_file;
    options.scene.on_note = add_note;
    options.scene.user = reply;
    // The browser has the GPU, and a cache would fill with half-typed scenes.
    options.device.kind = ISOMARCH_DEVICE_CPU;
    options.device.no_cache = true;
    IsomarchDevice *device = isomarch_device_create(&options.device, error);
    IsomarchScene *scene = device ? isomarch_scene_create(device, &options.scene, error) : nullptr;
    json_t *result =
        scene ? find_result(task->kind, &options, json_object_get(body, "view"), scene, error) : nullptr;
    isomarch_scene_destroy(scene);
    isomarch_device_destroy(device);
    return result;
}

void task_run(const Task *task, FILE *output) {
    IsomarchError error;
    json_t *body = json_loadb(task->body, task->size, 0, nullptr),
           *reply = json_pack("{s[] s[]}", "files", "notes");
    json_t *result = compile(task, body, reply, &error);
    json_object_set_new(reply, result ? "result" : "error", result ? result : text_of(error.message));
    json_dumpf(reply, output, JSON_COMPACT);
    json_decref(reply);
    json_decref(body);
}
