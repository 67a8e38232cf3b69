// Plans the passes, with the textures that they really read and the mipmaps that those need.

#include "plan/shadertoy.h"

#include "ir/copy.h"
#include "plan/media.h"
#include "plan/shaders.h"
#include "plan/shadertoy_source.h"
#include "plan/textures.h"

#include <string.h>

enum { OWN_OUTPUT = SHADERTOY_CHANNELS }; // the image that a discarded pixel keeps its value from
enum { HALVE, JOIN };

// Which images hold a texture: level 0, and the strip of all its levels if some sampler wants them.
typedef struct Holder {
    ShadertoyImageId finest, strip;
} Holder;

typedef struct MediaHolder {
    const Texture *texture;
    Holder holder;
} MediaHolder;

typedef struct Planning {
    Shadertoy *shader;
    Arena *arena;
    ShadertoySource source;
    Media media;
    Holder outputs[SHADERTOY_IMAGE];
    MediaHolder textures[SHADERTOY_PASS_COUNT * SHADERTOY_CHANNELS];
    ShadertoyStep steps[SHADERTOY_PASS_COUNT];
    bool has_run[SHADERTOY_PASS_COUNT]; // earlier in the frame than the pass being planned
    uint32_t mipmap_kernels[2][2];      // plus one; by their job, and whether they work on bytes
    IsomarchError *error;
    bool failed;

    // Of the pass being planned.
    ShadertoyPassName name;
    ShadertoyProgram program;
    TextureLink links[SHADERTOY_CHANNELS];
} Planning;

static ShadertoyImageId add_image(Planning *planning, ShadertoyImage image) {
    ARRAY_PUSH(planning->arena, &planning->shader->images, image);
    return (ShadertoyImageId)planning->shader->images.count - 1;
}

static ShadertoyImage image_of(const Planning *planning, ShadertoyImageId id) {
    return planning->shader->images.items[id];
}

static uint32_t add_kernel(Planning *planning, const IrFunction *kernel) {
    ARRAY_PUSH(planning->arena, &planning->shader->kernels, kernel);
    return (uint32_t)planning->shader->kernels.count - 1;
}

static void add_step(Planning *planning, ShadertoyStep step) {
    ARRAY_PUSH(planning->arena, &planning->shader->steps, step);
}

static const IrFunction *support_function(Planning *planning, const char *name, const Texture *bytes) {
    TextureLink link = {.lowering = &planning->shader->lowering,
                        .support = planning->shader->support,
                        .filter = SHADERTOY_LINEAR,
                        .bytes = bytes};
    return textures_lower_function(&link, name);
}

static uint32_t add_support_kernel(Planning *planning, const char *name, const Texture *bytes) {
    return add_kernel(
        planning, plan_lower_kernel(&planning->shader->lowering, support_function(planning, name, bytes)));
}

// ---- Mipmaps ----

static uint32_t mipmap_kernel(Planning *planning, int job, const Texture *bytes) {
    static const char *const NAMES[2][2] = {{"kernel_halve", "kernel_halve_bytes"},
                                            {"kernel_join", "kernel_join_bytes"}};
    uint32_t *kernel = &planning->mipmap_kernels[job][bytes != nullptr];
    if (!*kernel) *kernel = 1 + add_support_kernel(planning, NAMES[job][bytes != nullptr], bytes);
    return *kernel - 1;
}

static ShadertoyImageId add_level(Planning *planning, ShadertoyImageId finest, int level, bool is_strip) {
    ShadertoyImage image = image_of(planning, finest);
    image.level = level;
    image.is_strip = is_strip;
    image.bytes = nullptr;
    return add_image(planning, image);
}

static void add_mipmap_steps(Planning *planning, ShadertoyStage stage, Holder holder) {
    if (!holder.strip) return;
    const Texture *bytes = image_of(planning, holder.finest).bytes;
    ShadertoyImageId levels[SHADERTOY_MOST_LEVELS] = {holder.finest};
    for (int i = 1; i < SHADERTOY_MOST_LEVELS; i++) {
        levels[i] = add_level(planning, holder.finest, i, false);
        add_step(planning, (ShadertoyStep){stage, mipmap_kernel(planning, HALVE, bytes), levels[i],
                                           .sources = {levels[i - 1]}});
    }
    ShadertoyImageId rest = levels[SHADERTOY_MOST_LEVELS - 1];
    for (int i = SHADERTOY_MOST_LEVELS - 2; i >= 0; i--) {
        ShadertoyImageId strip = i ? add_level(planning, holder.finest, i, true) : holder.strip;
        add_step(planning, (ShadertoyStep){stage, mipmap_kernel(planning, JOIN, bytes), strip,
                                           .sources = {levels[i], rest}});
        rest = strip;
    }
}

// ---- Channels ----

static Holder *output_holder(Planning *planning, ShadertoyPassName name) {
    static const ShadertoyImage BUFFER = {SHADERTOY_FRAME, {0, 0, 1}, .channels = 4},
                                CUBE = {SHADERTOY_FIXED,
                                        {SHADERTOY_CUBE_SIDE, SHADERTOY_CUBE_SIDE, 6},
                                        .channels = 4};
    Holder *holder = &planning->outputs[name];
    if (!holder->finest) holder->finest = add_image(planning, name == SHADERTOY_CUBE_A ? CUBE : BUFFER);
    return holder;
}

static Holder *texture_holder(Planning *planning, const Texture *texture) {
    MediaHolder *entry = planning->textures;
    while (entry->texture && entry->texture != texture) entry++;
    if (!entry->texture) {
        ShadertoyImage image = {SHADERTOY_FIXED,
                                {texture->width, texture->height, texture->layers},
                                .channels = 1,
                                .bytes = texture};
        *entry = (MediaHolder){texture, {.finest = add_image(planning, image)}};
    }
    return &entry->holder;
}

static Holder *holder_of(Planning *planning, const ShadertoyInput *input, int channel) {
    static const uint32_t NO_KEYS[SHADERTOY_KEYS * 3];
    static const Texture KEYBOARD = {SHADERTOY_KEYS, 3, 1, (uint32_t *)NO_KEYS};
    if (input->kind == SHADERTOY_PASS) {
        planning->shader->info.has_memory |=
            planning->source.file.passes[input->pass].code && !planning->has_run[input->pass];
        return output_holder(planning, input->pass);
    }
    const Texture *texture =
        input->kind == SHADERTOY_KEYBOARD
            ? &KEYBOARD
            : media_load(&planning->media, input, arena_format(planning->arena, "iChannel%d", channel),
                         planning->error);
    planning->failed |= !texture;
    Holder *holder = texture ? texture_holder(planning, texture) : nullptr;
    if (texture == &KEYBOARD) planning->shader->keyboard = holder->finest;
    return holder;
}

// Null if the channel is bound to nothing. Only a channel that is read is loaded.
static TextureLink *bind_channel(Planning *planning, int channel) {
    TextureLink *link = &planning->links[channel];
    const ShadertoyInput *input = &planning->source.file.passes[planning->name].inputs[channel];
    if (link->lowering) return link;
    Holder *holder = input->kind && !planning->failed ? holder_of(planning, input, channel) : nullptr;
    if (!holder) return nullptr;
    ShadertoyImage image = image_of(planning, holder->finest);
    bool is_plain = input->kind == SHADERTOY_VOLUME || input->kind == SHADERTOY_KEYBOARD;
    *link = (TextureLink){.lowering = &planning->shader->lowering,
                          .support = planning->shader->support,
                          .shape = shadertoy_source_shape(input),
                          .filter = is_plain && input->filter ? SHADERTOY_LINEAR : input->filter,
                          .repeats = input->repeats,
                          .srgb = input->srgb && image.bytes,
                          .bytes = image.bytes,
                          .size = {image.size[0], image.size[1], image.size[2]},
                          .image = (uint32_t)channel};
    bool mipmapped = link->filter == SHADERTOY_MIPMAP;
    if (mipmapped && !holder->strip) holder->strip = add_level(planning, holder->finest, 0, true);
    planning->program.channels[channel] = holder->finest;
    planning->steps[planning->name].sources[channel] = mipmapped ? holder->strip : holder->finest;
    return link;
}

static bool read_texture(void *context, IrBuilder *builder, const FrontTextureRead *read, IrValue *result,
                         IsomarchError *) { // which is the planning's
    Planning *planning = context;
    int channel = media_channel_of(read->sampler);
    if (channel < 0) channel = 0; // as in OpenGL, where a sampler that is never set reads unit 0
    textures_read(bind_channel(planning, channel), builder, read, result);
    return !planning->failed;
}

// ---- Passes ----

// From a pixel to the shader's arguments, and from its colour to the pixel's channels.
static const IrFunction *make_kernel(Planning *planning, const IrFunction *shade) {
    enum { COORDINATE = 2, RAY = 6, DISCARDED = 4 };
    bool is_image = planning->name == SHADERTOY_IMAGE;
    const char *place = is_image ? "image" : planning->name == SHADERTOY_CUBE_A ? "cube" : "buffer";
    IrBuilder builder = ir_begin(shade->module);
    IrValue pixel[2], arguments[COORDINATE + RAY], color[DISCARDED + 1];
    for (int i = 0; i < 2; i++) pixel[i] = ir_parameter(&builder, IR_INT);
    ir_inline(&builder,
              support_function(planning, arena_format(planning->arena, "%s_coordinate", place), nullptr),
              pixel, arguments);
    if (shade->parameter_count > COORDINATE)
        ir_inline(&builder,
                  support_function(planning, arena_format(planning->arena, "%s_ray", place), nullptr), pixel,
                  &arguments[COORDINATE]);
    ir_inline(&builder, shade, arguments, color);
    for (uint32_t i = 0; i < 4; i++) {
        IrValue kept = is_image ? ir_float(&builder, 0)
                                : ir_load(&builder, ir_load_source(OWN_OUTPUT, i), pixel[0], pixel[1]);
        color[i] = ir_select(&builder, color[DISCARDED], kept, color[i]);
    }
    return plan_simplify(ir_finish(&builder, place, color, is_image ? 3 : 4));
}

static void add_uniforms(Planning *planning, const FrontProgram *program) {
    Shadertoy *shader = planning->shader;
    const FrontUniforms *own = front_uniforms(program);
    uint32_t first = shader->lowering.slot_count;
    shader->lowering.slot_count += (uint32_t)own->initial.count;
    ARRAY_RESERVE(planning->arena, &shader->uniforms, shader->lowering.slot_count);
    for (size_t i = 0; i < own->initial.count; i++) shader->uniforms.items[first + i] = own->initial.items[i];
}

static int count_operations(const IrFunction *function) {
    int count = 0;
    for (IrValue at = 1; at < function->count; at++) count += ir_is_arithmetic(function->instructions[at].op);
    return count;
}

static uint32_t add_callee(void *context, const IrFunction *function) {
    Shadertoy *shader = ((Planning *)context)->shader;
    function = plan_simplify(function);
    shader->info.operations += count_operations(function);
    return ir_module_add_callee(function->module, plan_lower(&shader->lowering, function));
}

static void describe_pass(Planning *planning, const IrFunction *kernel) {
    static const char *const CLOCKS[] = {"iTime", "iGlobalTime", "iFrame",
                                         "iDate", "iTimeDelta",  "iChannelTime"};
    IsomarchSceneInfo *info = &planning->shader->info;
    const FrontProgram *program = planning->program.program;
    for (size_t i = 0; i < COUNT_OF(CLOCKS); i++)
        info->uses_time |= front_find_uniform(program, CLOCKS[i]) != nullptr;
    info->operations += count_operations(kernel);
    if (planning->name != SHADERTOY_IMAGE) return;
    info->entry = shadertoy_source_wants_vr(planning->source.options) ? "mainVR" : "mainImage";
    info->has_vr = front_find_function(program, "mainVR");
    info->file = arena_format(planning->arena, "%s", planning->source.file.passes[SHADERTOY_IMAGE].name);
    FrontFunction entry = front_find_function(program, info->entry); // which may be a macro
    info->line = entry ? front_describe(program, entry).line : 1;
}

static bool plan_pass(Planning *planning, ShadertoyPassName name) {
    Shadertoy *shader = planning->shader;
    const FrontProgram *program =
        shadertoy_source_compile(planning->arena, &planning->source, name, planning->error);
    if (!program) return false;
    planning->name = name;
    planning->program =
        (ShadertoyProgram){.program = program, .name = name, .first_slot = shader->lowering.slot_count};
    memset(planning->links, 0, sizeof planning->links);
    add_uniforms(planning, program);
    FrontFunction entry = front_find_function(program, SHADERTOY_PIXEL_ENTRY);
    FrontLinks links = {.module = shader->lowering.module,
                        .first_slot = planning->program.first_slot,
                        .textures = {read_texture, planning},
                        .is_fragment = true,
                        .context = planning,
                        .add_callee = shader->lowering.target == ISOMARCH_DEVICE_CPU
                                          ? add_callee
                                          : nullptr}; // a GPU's driver inlines all
    const IrFunction *shade = front_lower(
        program, entry ? entry : front_find_function(program, SHADERTOY_RAY_ENTRY), &links, planning->error);
    for (int i = 0; shade && !planning->source.is_pasted &&
                    front_find_uniform(program, "iChannelResolution") && i < SHADERTOY_CHANNELS;
         i++)
        bind_channel(planning, i);
    if (!shade || planning->failed) return false;
    const IrFunction *kernel = make_kernel(planning, shade);
    describe_pass(planning, kernel);
    planning->steps[name].kernel = planning->program.kernel =
        add_kernel(planning, plan_lower(&shader->lowering, kernel));
    ARRAY_PUSH(planning->arena, &shader->programs, planning->program);
    return planning->has_run[name] = true;
}

// A buffer is drawn into a second image, since it may be reading the first.
static void add_buffer_steps(Planning *planning, ShadertoyPassName name) {
    Holder holder = planning->outputs[name];
    if (!holder.finest) return; // nothing reads it
    ShadertoyStep step = planning->steps[name];
    step.stage = SHADERTOY_ADVANCE;
    step.output = step.sources[OWN_OUTPUT] = add_level(planning, holder.finest, 0, false);
    step.trades_with = holder.finest;
    add_step(planning, step);
    add_mipmap_steps(planning, SHADERTOY_ADVANCE, holder);
}

static void add_steps(Planning *planning) {
    const ShadertoyFile *file = &planning->source.file;
    for (const MediaHolder *entry = planning->textures; entry->texture; entry++)
        add_mipmap_steps(planning, SHADERTOY_SET_UP, entry->holder);
    for (int i = 0; i < file->pass_count - 1; i++) add_buffer_steps(planning, file->order[i]);
    ShadertoyStep draw = planning->steps[SHADERTOY_IMAGE];
    draw.stage = SHADERTOY_DRAW;
    draw.output = add_image(planning, (ShadertoyImage){SHADERTOY_QUADS, {0, 0, 1}, .channels = 3});
    add_step(planning, draw);
    for (ShadertoyStage stage = SHADERTOY_SHOW_BYTES; stage <= SHADERTOY_SHOW_FLOATS; stage++) {
        bool bytes = stage == SHADERTOY_SHOW_BYTES;
        ShadertoyImageId shown =
            add_image(planning, (ShadertoyImage){SHADERTOY_REGION, {0, 0, 1}, .channels = bytes ? 1 : 3});
        uint32_t kernel =
            add_support_kernel(planning, bytes ? "kernel_show_bytes" : "kernel_show_floats", nullptr);
        add_step(planning, (ShadertoyStep){stage, kernel, shown, .sources = {draw.output}});
    }
}

const ShadertoyProgram *shadertoy_program_of(const Shadertoy *shader, const ShadertoyStep *step) {
    for (size_t i = 0; i < shader->programs.count; i++)
        if (shader->programs.items[i].kernel == step->kernel) return &shader->programs.items[i];
    return nullptr;
}

bool shadertoy_plan(Shadertoy *shader, Arena *arena, const IsomarchSceneOptions *options,
                    IsomarchDeviceKind target, IsomarchError *error) {
    *shader = (Shadertoy){.lowering = {.module = ir_module_create(arena), .target = target},
                          .support = shaders_load_shadertoy(arena),
                          .info.is_shader = true};
    Planning planning = {
        .shader = shader, .arena = arena, .media = {.arena = arena, .options = options}, .error = error};
    if (!shadertoy_source_parse(arena, options, &planning.source, error)) return false;
    const ShadertoyFile *file = &planning.source.file;
    if (file->has_sound) note_at(options, options->path, "its Sound pass is not supported, and is left out");
    add_image(&planning, (ShadertoyImage){});
    add_uniforms(&planning, shader->support);
    for (int i = 0; i < file->pass_count; i++)
        if (!plan_pass(&planning, file->order[i])) return false;
    add_steps(&planning);
    shader->info.uses_keyboard = shader->keyboard;
    shader->info.uses_time |= shader->info.has_memory;
    ARRAY_RESERVE(arena, &shader->uniforms, shader->lowering.slot_count);
    shader->uniforms.count = shader->lowering.slot_count;
    return true;
}
