// Tells a scene from a Shadertoy shader and a Fragmentarium file by what is in it. A distance function's
// textures are compiled into it as tables, so that every use of a field works without images.

#include "plan/document.h"

#include "plan/media.h"
#include "plan/shaders.h"
#include "plan/shadertoy_source.h"
#include "plan/textures.h"

typedef struct Channels {
    PlanLowering *lowering;
    Media media;
    ShadertoyInput inputs[SHADERTOY_CHANNELS];
    TextureLink links[SHADERTOY_CHANNELS];
    bool is_bound[SHADERTOY_CHANNELS];
} Channels;

static void bind(Channels *channels, int channel, const Texture *texture) {
    const ShadertoyInput *input = &channels->inputs[channel];
    channels->links[channel] = (TextureLink){.lowering = channels->lowering,
                                             .support = shaders_load_shadertoy(channels->media.arena),
                                             .shape = shadertoy_source_shape(input),
                                             .filter = input->filter ? SHADERTOY_LINEAR : SHADERTOY_NEAREST,
                                             .repeats = input->repeats,
                                             .srgb = input->srgb,
                                             .bytes = texture,
                                             .size = {texture->width, texture->height, texture->layers},
                                             .is_table = true};
}

static bool read_texture(void *context, IrBuilder *builder, const FrontTextureRead *read, IrValue *result,
                         IsomarchError *error) {
    Channels *channels = context;
    int channel = textures_channel_of(read);
    if (channel < 0) return false;
    const ShadertoyInput *input = &channels->inputs[channel];
    if (!channels->is_bound[channel] && input->kind == SHADERTOY_PASS)
        note_at(channels->media.options, channels->media.options->path,
                "iChannel%d is a buffer, which a distance function reads as zero", channel);
    if (!channels->is_bound[channel] && input->kind >= SHADERTOY_TEXTURE) {
        const Texture *texture = media_load(&channels->media, input, channel, error);
        if (!texture) return false;
        bind(channels, channel, texture);
    }
    channels->is_bound[channel] = true;
    textures_read(channels->links[channel].bytes ? &channels->links[channel] : NULL, builder, read, result);
    return true;
}

// From the pass that has the likeliest distance function, or else from the Image pass.
static bool lift(Document *document, Channels *channels, IsomarchError *error) {
    const IsomarchSceneOptions *options = channels->media.options;
    ShadertoySource source;
    if (!shadertoy_source_parse(channels->media.arena, options, &source, error)) return false;
    source.is_lifted = true;
    for (int i = source.file.pass_count - 1, best = -1; i >= 0; i--) {
        ShadertoyPassName name = source.file.order[i];
        const FrontProgram *program =
            name == SHADERTOY_CUBE_A ? NULL
                                     : shadertoy_source_compile(channels->media.arena, &source, name, error);
        if (!program && name != SHADERTOY_CUBE_A) return false;
        int evidence = program ? front_rate_distance(program, options->entry) : 0;
        if (evidence <= best) continue;
        best = evidence;
        document->program = program;
        for (int channel = 0; channel < SHADERTOY_CHANNELS; channel++)
            channels->inputs[channel] = source.file.passes[name].inputs[channel];
    }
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
    return shadertoy_source_recognises(loaded->source);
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
    if (shadertoy_source_recognises(loaded->source)) return lift(document, channels, error);
    return (document->program = front_compile(arena, loaded, error));
}
