// Passes are wired by the ids of their outputs, since people rename them.

#include "io/shadertoy_file.h"

#include <jansson.h>
#include <string.h>

static const char *const TITLES[] = {"Buffer A", "Buffer B", "Buffer C", "Buffer D",
                                     "Cube A",   "Image",    "Common"};

static const struct {
    int number;       // in the API
    const char *text; // in an export
} OUTPUT_IDS[] = {{257, "4dXGR8"}, {258, "XsXGR8"}, {259, "4sXGR8"}, {260, "XdfGR8"}, {41, "4dX3Rr"}};

static const struct {
    const char *name;
    ShadertoyInputKind kind;
} INPUT_KINDS[] = {
    {"buffer", SHADERTOY_PASS},  {"keyboard", SHADERTOY_KEYBOARD}, {"texture", SHADERTOY_TEXTURE},
    {"cubemap", SHADERTOY_CUBE}, {"volume", SHADERTOY_VOLUME},     {"video", SHADERTOY_VIDEO},
    {"webcam", SHADERTOY_VIDEO}, {"music", SHADERTOY_SOUND},       {"musicstream", SHADERTOY_SOUND},
    {"mic", SHADERTOY_SOUND},
};

typedef struct Parser {
    Arena *arena;
    const char *path;
    ShadertoyFile *file;
    IsomarchError *error;
} Parser;

static const char *skip_mark(const char *text) { return strncmp(text, "\xEF\xBB\xBF", 3) ? text : text + 3; }

bool shadertoy_file_is_json(const char *text) {
    text = skip_mark(text);
    text += strspn(text, " \t\r\n");
    return *text == '{' || *text == '[';
}

// The string under either key, or "".
static const char *text_of(const json_t *object, const char *key, const char *other_key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : other_key ? text_of(object, other_key, nullptr) : "";
}

static bool is_true(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key)) || !strcmp(text_of(object, key, nullptr), "true");
}

// The pass that has the object's id for its output, or SHADERTOY_IMAGE.
static ShadertoyPassName pass_with_id(const json_t *object) {
    const json_t *id = json_object_get(object, "id");
    ShadertoyPassName pass = SHADERTOY_BUFFER_A;
    while (pass < SHADERTOY_IMAGE && json_integer_value(id) != OUTPUT_IDS[pass].number &&
           strcmp(text_of(object, "id", nullptr), OUTPUT_IDS[pass].text) != 0)
        pass++;
    return pass;
}

static bool read_input(const Parser *parser, const json_t *json, ShadertoyPass *pass) {
    const json_t *channel = json_object_get(json, "channel"), *sampler = json_object_get(json, "sampler");
    json_int_t number = json_integer_value(channel);
    if (!json_is_integer(channel) || number < 0 || number >= SHADERTOY_CHANNELS)
        return error_at(parser->error, pass->name, 0, "an input's \"channel\" must be from 0 to 3");
    const char *kind = text_of(json, "ctype", "type"), *path = text_of(json, "src", "filepath"),
               *filter = text_of(sampler, "filter", nullptr);
    ShadertoyInput *input = &pass->inputs[number];
    *input = (ShadertoyInput){.pass = pass_with_id(json),
                              .path = arena_string(parser->arena, path, strlen(path)),
                              .filter = !strcmp(filter, "mipmap")    ? SHADERTOY_MIPMAP
                                        : !strcmp(filter, "nearest") ? SHADERTOY_NEAREST
                                                                     : SHADERTOY_LINEAR,
                              .repeats = !strcmp(text_of(sampler, "wrap", nullptr), "repeat"),
                              .flipped = is_true(sampler, "vflip"),
                              .srgb = is_true(sampler, "srgb")};
    for (size_t i = 0; i < COUNT_OF(INPUT_KINDS); i++)
        if (!strcmp(kind, INPUT_KINDS[i].name)) input->kind = INPUT_KINDS[i].kind;
    if (input->kind == SHADERTOY_CUBE && input->pass == SHADERTOY_CUBE_A) input->kind = SHADERTOY_PASS;
    if (input->kind == SHADERTOY_PASS && input->pass == SHADERTOY_IMAGE)
        return error_at(parser->error, pass->name, 0, "the \"id\" of iChannel%d is not a buffer's",
                        (int)number);
    return input->kind ||
           error_at(parser->error, pass->name, 0, "iChannel%d has an unknown type", (int)number);
}

// SHADERTOY_PASS_COUNT if it is none of them.
static ShadertoyPassName identify(const Parser *parser, const json_t *json) {
    const char *type = text_of(json, "type", nullptr);
    if (!strcmp(type, "image")) return SHADERTOY_IMAGE;
    if (!strcmp(type, "common")) return SHADERTOY_COMMON;
    if (!strcmp(type, "cubemap")) return SHADERTOY_CUBE_A;
    if (strcmp(type, "buffer") != 0) return SHADERTOY_PASS_COUNT;
    ShadertoyPassName name = pass_with_id(json_array_get(json_object_get(json, "outputs"), 0));
    if (name < SHADERTOY_CUBE_A) return name;
    // Some old files list no output.
    for (name = SHADERTOY_BUFFER_A; name < SHADERTOY_CUBE_A; name++)
        if (!parser->file->passes[name].code) return name;
    return SHADERTOY_PASS_COUNT;
}

static bool read_pass(const Parser *parser, const json_t *json) {
    ShadertoyFile *file = parser->file;
    if (!strcmp(text_of(json, "type", nullptr), "sound")) return file->has_sound = true;
    ShadertoyPassName name = identify(parser, json);
    const char *code = json_string_value(json_object_get(json, "code"));
    if (name == SHADERTOY_PASS_COUNT || !code)
        return error_at(parser->error, parser->path, 0,
                        "each pass needs \"code\", and a \"type\" that Shadertoy has");
    ShadertoyPass *pass = &file->passes[name];
    if (pass->code) return true; // the site has saved some passes twice
    pass->name = arena_format(parser->arena, "%s (%s)", parser->path, TITLES[name]);
    pass->code = arena_string(parser->arena, code, strlen(code));
    if (name < SHADERTOY_CUBE_A) file->order[file->pass_count++] = name;
    const json_t *inputs = json_object_get(json, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (!read_input(parser, json_array_get(inputs, i), pass)) return false;
    return true;
}

static bool read_shader(const Parser *parser, const json_t *json) {
    ShadertoyFile *file = parser->file;
    file->shader_count = json_is_array(json) ? json_array_size(json) : 1;
    if (json_is_array(json)) json = json_array_get(json, 0);
    if (json_object_get(json, "Error"))
        return error_at(parser->error, parser->path, 0,
                        "it holds only an error from Shadertoy, and no shader");
    if (json_object_get(json, "Shader")) json = json_object_get(json, "Shader");
    const json_t *passes = json_object_get(json, "renderpass");
    for (size_t i = 0; i < json_array_size(passes); i++)
        if (!read_pass(parser, json_array_get(passes, i))) return false;
    if (!file->passes[SHADERTOY_IMAGE].code)
        return error_at(parser->error, parser->path, 0,
                        "not a Shadertoy shader: no \"renderpass\" has the type \"image\"");
    if (file->passes[SHADERTOY_CUBE_A].code) file->order[file->pass_count++] = SHADERTOY_CUBE_A;
    file->order[file->pass_count++] = SHADERTOY_IMAGE;
    return true;
}

bool shadertoy_file_parse(Arena *arena, const char *path, const char *text, ShadertoyFile *file,
                          IsomarchError *error) {
    *file = (ShadertoyFile){};
    json_error_t failure;
    json_t *json = json_loads(skip_mark(text), JSON_ALLOW_NUL, &failure);
    if (!json)
        return error_at(error, path, failure.line, "malformed JSON at column %d: %s", failure.column,
                        failure.text);
    bool ok = read_shader(&(Parser){arena, path, file, error}, json);
    json_decref(json);
    return ok;
}
