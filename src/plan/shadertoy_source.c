// Puts around each pass what the site does: a few definitions, Common, and a call of its main function.

#include "plan/shadertoy_source.h"

#include <string.h>

static const char OPENING[] = "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n"
                              "void st_assert(bool holds) {}\nvoid st_assert(bool holds, int color) {}\n";

// The names are ones that no macro of the author's will have taken.
#define CALL(entry, parameters, point, function, arguments)                                                  \
    "vec4 " entry "(" parameters ") { vec4 isomarch_color = vec4(0);"                                        \
    "vec2 isomarch_point = vec2(" point ");" function "(isomarch_color, isomarch_point" arguments ");"       \
    "return isomarch_color; }\n"
#define CALL_WITH_RAY(function)                                                                              \
    CALL(SHADERTOY_RAY_ENTRY, "vec3 isomarch_origin, vec3 isomarch_direction", "gl_FragCoord", function,     \
         ", isomarch_origin, isomarch_direction")

bool shadertoy_source_recognises(const char *text) {
    return shadertoy_file_is_json(text) || front_mentions(text, "mainImage");
}

bool shadertoy_source_wants_vr(const IsomarchSceneOptions *options) {
    return options->entry ? !strcmp(options->entry, "mainVR") : options->stereo;
}

bool shadertoy_source_is_main(const char *entry) {
    return !strcmp(entry, "mainImage") || !strcmp(entry, "mainVR");
}

// The site's settings for a new texture. With no file it is noise, whose layout shaders expect unflipped.
ShadertoyInput shadertoy_source_default_input(const IsomarchSceneOptions *options, int channel) {
    return (ShadertoyInput){.kind = SHADERTOY_TEXTURE,
                            .path = "",
                            .filter = SHADERTOY_MIPMAP,
                            .repeats = true,
                            .flipped = options->channels[channel]};
}

bool shadertoy_source_parse(Arena *arena, const IsomarchSceneOptions *options, ShadertoySource *source,
                            IsomarchError *error) {
    *source = (ShadertoySource){.options = options, .is_pasted = !shadertoy_file_is_json(options->source)};
    ShadertoyFile *file = &source->file;
    if (source->is_pasted) {
        file->passes[SHADERTOY_IMAGE] = (ShadertoyPass){.name = options->path, .code = options->source};
        file->order[file->pass_count++] = SHADERTOY_IMAGE;
    } else if (!shadertoy_file_parse(arena, options->path, options->source, file, error)) {
        return false;
    }
    if (file->shader_count > 1)
        note_at(options, options->path, "it holds %zu shaders, and this is the first", file->shader_count);
    for (int pass = 0; pass < SHADERTOY_PASS_COUNT; pass++)
        for (int channel = 0; channel < SHADERTOY_CHANNELS; channel++) {
            ShadertoyInput *input = &file->passes[pass].inputs[channel];
            if (input->kind || !(source->is_pasted || options->channels[channel])) continue;
            *input = shadertoy_source_default_input(options, channel);
        }
    return true;
}

FrontTextureShape shadertoy_source_shape(const ShadertoyInput *input) {
    if (input->kind == SHADERTOY_VOLUME) return FRONT_TEXTURE_VOLUME;
    bool is_cube =
        input->kind == SHADERTOY_CUBE || (input->kind == SHADERTOY_PASS && input->pass == SHADERTOY_CUBE_A);
    return is_cube ? FRONT_TEXTURE_CUBE : FRONT_TEXTURE_FLAT;
}

static FrontProgram *compile(Arena *arena, const ShadertoySource *source, ShadertoyPassName name,
                             bool calls_first, IsomarchError *error) {
    const ShadertoyPass *pass = &source->file.passes[name], *common = &source->file.passes[SHADERTOY_COMMON];
    const char *closing = CALL(SHADERTOY_PIXEL_ENTRY, "", "gl_FragCoord", "mainImage", "");
    if (source->is_lifted) closing = CALL(SHADERTOY_PIXEL_ENTRY, "", "iResolution / 2.0", "mainImage", "");
    if (name == SHADERTOY_CUBE_A) closing = CALL_WITH_RAY("mainCubemap");
    if (name == SHADERTOY_IMAGE && !source->is_lifted && shadertoy_source_wants_vr(source->options))
        closing = CALL_WITH_RAY("mainVR");
    const char *opening =
        calls_first
            ? arena_format(arena, "%svoid mainImage(out vec4 color, vec2 point);\n%s", OPENING, closing)
            : OPENING;
    FrontPart parts[] = {{nullptr, opening},
                         {common->name, common->code ? common->code : ""},
                         {pass->name, pass->code},
                         {nullptr, calls_first ? "" : closing}};
    FrontInput input = {
        .options = source->options, .parts = parts, .part_count = COUNT_OF(parts), .is_webgl = true};
    for (int i = 0; i < SHADERTOY_CHANNELS; i++) input.channels[i] = shadertoy_source_shape(&pass->inputs[i]);
    return front_compile_input(arena, &input, error);
}

// Tries the channels that the code mentions as cubes, a set at a time, and then as volumes.
static FrontProgram *guess_shapes(Arena *arena, ShadertoySource *source) {
    ShadertoyPass *pass = &source->file.passes[SHADERTOY_IMAGE], original = *pass;
    unsigned mentioned = 0;
    for (int i = 0; i < SHADERTOY_CHANNELS; i++)
        mentioned |= (unsigned)front_mentions(pass->code, arena_format(arena, "iChannel%d", i)) << i;
    for (ShadertoyInputKind kind = SHADERTOY_CUBE; kind <= SHADERTOY_VOLUME; kind++)
        for (unsigned set = 1; set <= mentioned; set++) {
            if (set & ~mentioned) continue;
            *pass = original;
            for (int i = 0; i < SHADERTOY_CHANNELS; i++)
                if (set >> i & 1)
                    pass->inputs[i] = (ShadertoyInput){
                        .kind = kind, .path = "", .filter = SHADERTOY_MIPMAP, .repeats = true};
            FrontProgram *program = compile(arena, source, SHADERTOY_IMAGE, false, &(IsomarchError){});
            if (program) return program;
        }
    return nullptr;
}

FrontProgram *shadertoy_source_compile(Arena *arena, ShadertoySource *source, ShadertoyPassName name,
                                       IsomarchError *error) {
    FrontProgram *program = compile(arena, source, name, false, error);
    // Some shaders make mainImage a macro that expands to a call's body, and others one that only suits a
    // definition.
    if (!program && strstr(error->message, "syntax error"))
        program = compile(arena, source, name, true, &(IsomarchError){});
    return !program && source->is_pasted && strstr(error->message, "no matching overloaded function")
               ? guess_shapes(arena, source)
               : program;
}
