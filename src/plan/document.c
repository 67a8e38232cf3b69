// Tells a scene from a Shadertoy shader and a Fragmentarium file by what is in it. A distance function's
// textures are compiled into it as tables, so that every use of a field works without images.

#include "plan/document.h"

#include "plan/media.h"
#include "plan/shaders.h"
#include "plan/shadertoy_source.h"
#include "plan/textures.h"

#include <string.h>

typedef struct Binding {
    const char *sampler;
    TextureLink *link; // Null for nothing
} Binding;

typedef struct Channels {
    PlanLowering *lowering;
    const FrontProgram *program;
    Media media;
    ShadertoyInput inputs[SHADERTOY_CHANNELS];
    ARRAY(Binding) bindings;
} Channels;

static bool bind(Channels *channels, const FrontTextureRead *read, IsomarchError *error) {
    Media *media = &channels->media;
    int channel = media_channel_of(read->sampler);
    const char *file = front_find_uniform(channels->program, read->sampler)->file;
    if (channel < 0 && !file) return false;
    ShadertoyInput input =
        channel >= 0
            ? channels->inputs[channel]
            : (ShadertoyInput){read->shape == FRONT_TEXTURE_CUBE ? SHADERTOY_CUBE : SHADERTOY_TEXTURE,
                               .path = file, .filter = SHADERTOY_LINEAR, .repeats = true};
    Binding binding = {.sampler = read->sampler};
    if (input.kind == SHADERTOY_PASS)
        note_at(media->options, media->options->path,
                "%s is a buffer, which a distance function reads as zero", read->sampler);
    if (input.kind >= SHADERTOY_TEXTURE) {
        const Texture *texture = media_load(media, &input, read->sampler, error);
        if (!texture) return false;
        binding.link = ARENA_NEW(media->arena, TextureLink, 1);
        *binding.link = (TextureLink){.lowering = channels->lowering,
                                      .support = shaders_load_shadertoy(media->arena),
                                      .shape = read->shape,
                                      .filter = input.filter ? SHADERTOY_LINEAR : SHADERTOY_NEAREST,
                                      .repeats = input.repeats,
                                      .srgb = input.srgb,
                                      .bytes = texture,
                                      .size = {texture->width, texture->height, texture->layers},
                                      .is_table = true};
    }
    ARRAY_PUSH(media->arena, &channels->bindings, binding);
    return true;
}

static bool read_texture(void *context, IrBuilder *builder, const FrontTextureRead *read, IrValue *result,
                         IsomarchError *error) {
    Channels *channels = context;
    size_t index = 0;
    while (index < channels->bindings.count &&
           strcmp(channels->bindings.items[index].sampler, read->sampler) != 0)
        index++;
    if (index == channels->bindings.count && !bind(channels, read, error)) return false;
    textures_read(channels->bindings.items[index].link, builder, read, result);
    return true;
}

// From the pass that has the likeliest distance function, or else from the Image pass.
static bool lift(Document *document, Channels *channels, IsomarchError *error) {
    const IsomarchSceneOptions *options = channels->media.options;
    ShadertoySource source;
    if (!shadertoy_source_parse(channels->media.arena, options, &source, error)) return false;
    source.is_lifted = true;
    if (options->stereo && !options->lift && !options->entry)
        note_at(options, options->path, "it has no mainVR, so stereo shows its distance function");
    int best = -1;
    for (int i = source.file.pass_count - 1; i >= 0; i--) {
        ShadertoyPassName name = source.file.order[i];
        const FrontProgram *program =
            name == SHADERTOY_CUBE_A ? nullptr
                                     : shadertoy_source_compile(channels->media.arena, &source, name, error);
        if (!program && name != SHADERTOY_CUBE_A) return false;
        int evidence = program ? front_rate_distance(program, options->entry) : 0;
        if (evidence <= best) continue;
        best = evidence;
        document->program = program;
        for (int channel = 0; channel < SHADERTOY_CHANNELS; channel++)
            channels->inputs[channel] = source.file.passes[name].inputs[channel];
    }
    if (!options->entry && best < FRONT_MARCHED_EVIDENCE)
        return error_at(
            error, options->path, 0,
            "no function of a vec3 in this shader is used as a distance function is; --entry names one");
    document->caller = front_find_function(document->program, SHADERTOY_PIXEL_ENTRY);
    return true;
}

bool document_load(Arena *arena, const IsomarchSceneOptions *options, IsomarchSceneOptions *loaded,
                   IsomarchError *error) {
    FrontPart file = front_read(arena, options, error);
    *loaded = *options;
    loaded->path = file.name;
    loaded->source = file.text;
    return file.name;
}

bool document_is_played(const IsomarchSceneOptions *loaded) {
    if (loaded->entry ? !shadertoy_source_is_main(loaded->entry) : loaded->lift) return false;
    if (!loaded->entry && loaded->stereo && !front_mentions(loaded->source, "mainVR")) return false;
    return !loaded->preset && shadertoy_source_recognises(loaded->source) &&
           !front_is_fragmentarium(loaded->source);
}

bool document_compile(Document *document, PlanLowering *lowering, const IsomarchSceneOptions *options,
                      IsomarchError *error) {
    Arena *arena = lowering->module->arena;
    IsomarchSceneOptions *loaded = ARENA_NEW(arena, IsomarchSceneOptions, 1);
    if (!document_load(arena, options, loaded, error)) return false;
    Channels *channels = ARENA_NEW(arena, Channels, 1);
    *channels = (Channels){.lowering = lowering, .media = {.arena = arena, .options = loaded}};
    for (int i = 0; i < SHADERTOY_CHANNELS; i++)
        channels->inputs[i] = shadertoy_source_default_input(options, i);
    *document = (Document){.entry = options->entry, .textures = {read_texture, channels}};
    document->is_fragmentarium = front_is_fragmentarium(loaded->source);
    if (document->is_fragmentarium) {
        if (!options->entry || !strcmp(options->entry, "DE")) document->entry = FRONT_FRAGMENTARIUM_ENTRY;
        document->program = front_compile_fragmentarium(arena, loaded, error);
    } else if (options->preset) {
        return error_at(error, loaded->path, 0, "only a Fragmentarium file has presets");
    } else if (!shadertoy_source_recognises(loaded->source)) {
        document->program = front_compile(arena, loaded, error);
    } else if (!lift(document, channels, error)) {
        return false;
    }
    return (channels->program = document->program);
}
