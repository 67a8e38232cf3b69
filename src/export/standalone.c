// One shader has one pass, so this is the plain plan. Uniform slots become a global array, and what the host
// would work out for each frame is worked out in the shader: shaders/export/standalone.glsl has that part.

#include "emit/expressions.h"
#include "emit/glsl.h"
#include "export/assets.h"
#include "export/camera.h"
#include "export/encoding.h"
#include "plan/inputs.h"

#include <string.h>

enum { MOST_TABLE_WORDS = 4096 }; // drivers take minutes over a larger constant array

static const char *literal(Arena *arena, IrType type, IrWord word) {
    const char *text = emit_literal(arena, type, word);
    return text ? text : emit_from_bits(arena, type, arena_format(arena, "0x%08xu", word.u));
}

static IrType type_of(const IsomarchParameter *parameter) {
    return parameter->type == ISOMARCH_PARAMETER_FLOAT ? IR_FLOAT
           : parameter->type == ISOMARCH_PARAMETER_INT ? IR_INT
                                                       : IR_BOOL;
}

static void declare_constant(Text *text, IrType type, const char *name, const IrWord *words, uint32_t count) {
    const char *prefix = type == IR_FLOAT ? "" : type == IR_INT ? "i" : "b";
    const char *type_name = count > 1 ? arena_format(text->arena, "%svec%u", prefix, count) : emit_type(type);
    text_format(text, "const %s %s = ", type_name, name);
    if (count > 1) text_format(text, "%s(", type_name);
    for (uint32_t i = 0; i < count; i++)
        text_format(text, "%s%s", i ? ", " : "", literal(text->arena, type, words[i]));
    text_format(text, count > 1 ? ");\n" : ";\n");
}

static const char *component(Arena *arena, const char *name, uint32_t index, uint32_t count) {
    return count > 1 ? arena_format(arena, "%s[%u]", name, index) : name;
}

// With a prefix that keeps it from our names, and without two underscores together, which WebGL refuses.
static const char *constant_name(Arena *arena, const char *parameter) {
    char *name = arena_format(arena, "parameter_%s", parameter);
    for (char *at = name; (at = strstr(at, "__"));) at[1] = '0';
    return name;
}

// ---- The settings, which a reader may edit ----

static const char *print_settings(const ExportSubject *subject) {
    enum { PATH_SAMPLES = 8 };
    Arena *arena = subject->arena;
    Text text = {.arena = arena};
    int samples = subject->given.samples        ? subject->frame.samples
                  : subject->frame.samples > 16 ? PATH_SAMPLES
                                                : 1;
    text_format(&text, "const int SAMPLES = %d;\n", samples);
    declare_constant(&text, IR_FLOAT, "TOLERANCE", &(IrWord){.f = subject->frame.tolerance}, 1);
    declare_constant(&text, IR_FLOAT, "START_TIME", &(IrWord){.f = subject->frame.time}, 1);
    for (size_t i = 0; i < subject->parameter_count; i++) {
        const IsomarchParameter *parameter = &subject->parameters[i];
        uint32_t slot =
            subject->planner->scene_slot + front_find_uniform(subject->planner->scene, parameter->name)->slot;
        declare_constant(&text, type_of(parameter), constant_name(arena, parameter->name),
                         &subject->planner->uniforms.items[slot], (uint32_t)parameter->components);
    }
    for (const CameraField *field = CAMERA_FIELDS; field < CAMERA_FIELDS + CAMERA_FIELD_COUNT; field++) {
        if (camera_follows_scene(subject, field) && strcmp(field->name, "shutter") != 0) continue;
        IrWord words[3];
        for (uint32_t i = 0; i < field->count; i++)
            words[i].f = camera_number(&subject->camera, field->first + i);
        declare_constant(&text, IR_FLOAT, arena_format(arena, "camera_%s", field->name), words, field->count);
    }
    return text.chars;
}

// ---- What the template calls ----

static const char *print_declarations(const ExportSubject *subject, IrTable tables) {
    Text text = {.arena = subject->arena};
    const FrontUniforms *uniforms = front_uniforms(subject->planner->renderer);
    text_format(&text, "const int PROJECTION = %d, FULL_FUEL = %d;\n", (int)subject->camera.projection,
                IR_FUEL);
    for (size_t i = 0; i < uniforms->list.count; i++)
        text_format(&text, "const int SLOT_%s = %u;\n", uniforms->list.items[i].parameter.name,
                    uniforms->list.items[i].slot);
    text_format(&text, "uint slots[%u];\n", subject->planner->lowering.slot_count);
    if (!tables.count) return text.chars;
    text_format(&text, "const uint TABLES[] = uint[](");
    for (uint32_t i = 0; i < tables.count; i++)
        text_format(&text, "%s0x%xu", !i ? "" : i % 8 ? ", " : ",\n    ", tables.words[i].u);
    text_format(&text, ");\n");
    return text.chars;
}

// Sets as many components of one of the scene's uniforms as both it and the value have.
static void print_assignment(Text *text, const Planner *planner, const char *name, const char *value,
                             uint32_t count) {
    const FrontUniform *uniform = front_find_uniform(planner->scene, name);
    for (uint32_t i = 0; uniform && i < uniform->size && i < count; i++) {
        IrType type = type_of(&uniform->parameter);
        const char *converted =
            arena_format(text->arena, "%s(%s)", emit_type(type), component(text->arena, value, i, count));
        text_format(text, "    slots[%u] = %s;\n", planner->scene_slot + uniform->slot + i,
                    emit_to_bits(text->arena, type, converted));
    }
}

static void print_set_scene(Text *text, const ExportSubject *subject) {
    const Planner *planner = subject->planner;
    text_format(text, "void set_scene(vec3 resolution, float time) {\n");
    uint32_t count = planner->scene_slot + (uint32_t)front_uniforms(planner->scene)->initial.count;
    for (uint32_t slot = 0; slot < count; slot++)
        text_format(text, "    slots[%u] = 0x%xu;\n", slot, planner->uniforms.items[slot].u);
    for (const IsomarchParameter *parameter = subject->parameters;
         parameter < subject->parameters + subject->parameter_count; parameter++)
        print_assignment(text, planner, parameter->name, constant_name(text->arena, parameter->name),
                         (uint32_t)parameter->components);
    print_assignment(text, planner, "iResolution", "resolution", 3);
    print_assignment(text, planner, "iTime", "time", 1);
    print_assignment(text, planner, "iGlobalTime", "time", 1);
    print_assignment(text, planner, "iFrame", "round(60.0 * time)", 1);
    text_format(text, "}\n\n");
}

static IrType output_type(const IrFunction *function, uint32_t index) {
    return function->instructions[function->outputs[index]].type;
}

// Leaves the outputs in out_0 and so on.
static void print_invocation(Text *text, const EmitEntry *entry, const char *arguments) {
    for (uint32_t i = 0; i < entry->function->output_count; i++)
        text_format(text, "    %s out_%u;\n", emit_type(output_type(entry->function, i)), i);
    text_format(text, "    %s(%s", entry->name, arguments);
    for (uint32_t i = 0; i < entry->function->output_count; i++)
        text_format(text, "%sout_%u", i || *arguments ? ", " : "", i);
    text_format(text, ");\n");
}

static void print_hoist(Text *text, const PlanLowering *lowering, const EmitEntry *preludes) {
    text_format(text, "void hoist() {\n");
    for (size_t i = 0; i < lowering->preludes.count; i++) {
        text_format(text, "  {\n");
        print_invocation(text, &preludes[i], "");
        for (uint32_t j = 0; j < preludes[i].function->output_count; j++)
            text_format(text, "    slots[%u] = %s;\n", lowering->preludes.items[i].first_slot + j,
                        emit_to_bits(text->arena, output_type(preludes[i].function, j),
                                     arena_format(text->arena, "out_%u", j)));
        text_format(text, "  }\n");
    }
    text_format(text, "}\n\n");
}

static void print_find_camera(Text *text, const ExportSubject *subject, const EmitEntry *entry) {
    Text arguments = {.arena = text->arena};
    text_format(text, "Camera find_camera() {\n");
    for (uint32_t i = 0; entry->function && i < CAMERA_WORDS; i++)
        text_format(&arguments, "%s%s", i ? ", " : "",
                    literal(text->arena, entry->function->parameters[i],
                            (IrWord){.f = camera_number(&subject->viewpoint, i)}));
    if (entry->function) print_invocation(text, entry, arguments.chars);
    text_format(text, "    Camera camera;\n");
    for (const CameraField *field = CAMERA_FIELDS; field < CAMERA_FIELDS + CAMERA_FIELD_COUNT; field++) {
        const char *name = arena_format(text->arena, "camera.%s", field->name);
        if (!camera_follows_scene(subject, field))
            text_format(text, "    %s = camera_%s;\n", name, field->name);
        for (uint32_t i = 0; camera_follows_scene(subject, field) && i < field->count; i++)
            text_format(text, "    %s = out_%u;\n", component(text->arena, name, i, field->count),
                        field->first + i);
    }
    text_format(text, "    return camera;\n}\n\n");
}

static void print_add_sample(Text *text, const EmitEntry *kernel) {
    text_format(text, "void add_sample(ivec2 pixel) {\n");
    print_invocation(text, kernel, "pixel.x, pixel.y");
    for (uint32_t i = 0; i < kernel->function->output_count; i++)
        text_format(text, "    result[%u] = out_%u;\n", i, i);
    text_format(text, "}\n");
}

const char *export_standalone(const ExportSubject *subject, IsomarchError *error) {
    enum { SAMPLE, SHOW, PRELUDES };
    Arena *arena = subject->arena;
    Planner *planner = subject->planner;
    if (subject->shader)
        return error_at(error, subject->path, 0,
                        "this is a Shadertoy shader already: export it as a page, or its distance function "
                        "with --lift"),
               nullptr;
    planner->look.style.plain = true;
    Plan plan = plan_create(planner, (PlanProduct)subject->frame.pass);
    PlanView view = plan_view_of_camera(&subject->frame);
    plan_set_frame(planner, &subject->frame, &view);
    plan_set_time(planner, &subject->frame);

    size_t prelude_count = planner->lowering.preludes.count;
    EmitEntry *entries = ARENA_NEW(arena, EmitEntry, PRELUDES + prelude_count + 1),
              *camera = &entries[PRELUDES + prelude_count];
    entries[SAMPLE] = (EmitEntry){plan.steps[SAMPLE].kernel, "kernel_sample"};
    entries[SHOW] = (EmitEntry){plan.steps[SHOW].kernel, "kernel_show"};
    for (size_t i = 0; i < prelude_count; i++)
        entries[PRELUDES + i] =
            (EmitEntry){planner->lowering.preludes.items[i].function, arena_format(arena, "prelude_%zu", i)};
    *camera = (EmitEntry){planner->look.hooks[LOOK_CAMERA].linked, "scene_camera"};
    EmittedKernel emitted =
        emit_functions(arena, entries, PRELUDES + prelude_count + !!camera->function, EMIT_LOADS);
    if (emitted.tables.count > MOST_TABLE_WORDS)
        return error_at(
                   error, subject->path, 0,
                   "its textures or arrays hold over %d values, too many for one shader: export it as a page",
                   MOST_TABLE_WORDS),
               nullptr;

    Text functions = {.arena = arena};
    text_format(&functions, "%s", emitted.text);
    print_set_scene(&functions, subject);
    print_hoist(&functions, &planner->lowering, &entries[PRELUDES]);
    print_find_camera(&functions, subject, camera);
    print_add_sample(&functions, &entries[SAMPLE]);
    const AssetBlank blanks[] = {{"{{name}}", encoding_file_name(arena, subject->path)},
                                 {"// {{settings}}\n", print_settings(subject)},
                                 {"// {{declarations}}\n", print_declarations(subject, emitted.tables)},
                                 {"// {{functions}}\n", functions.chars}};
    return assets_fill(arena, "standalone.glsl", blanks, COUNT_OF(blanks));
}
