// Small reads are inlined, so that channels nobody uses are never loaded. The rest share one callee a
// sampler.

#include "plan/textures.h"

#include "ir/copy.h"
#include "plan/shaders.h"

#include <string.h>

typedef enum TextureFunction { FINEST, BETWEEN_LEVELS, LEVEL, FETCH, SIZE } TextureFunction;
static const char *const NAMES[] = {"texture_finest", "texture_between_levels", "texture_level",
                                    "texture_fetch", "texture_size"};

static void load_channels(IrBuilder *builder, uint32_t image, const IrValue *pixel, IrValue *results) {
    for (uint32_t i = 0; i < 4; i++)
        results[i] = ir_load(builder, ir_load_source(image, i), pixel[0], pixel[1]);
}

static void load_texel(const TextureLink *link, IrBuilder *builder, const IrValue *pixel, IrValue *results) {
    load_channels(builder, link->image, pixel, results);
    if (!link->is_table) return;
    const Texture *bytes = link->bytes;
    uint32_t table = ir_module_add_table(builder->module, (const IrWord *)bytes->texels,
                                         (uint32_t)(bytes->width * bytes->height * bytes->layers));
    IrValue row = ir_binary(builder, IR_IMUL, pixel[1], ir_int(builder, bytes->width));
    *results = ir_unary(builder, IR_BITS_FLOAT,
                        ir_table(builder, IR_INT, table, ir_binary(builder, IR_IADD, row, pixel[0])));
}

static void give_size(const TextureLink *link, IrBuilder *builder, IrValue *results) {
    uint32_t frame_size = front_find_uniform(link->support, "frame_size")->slot;
    for (uint32_t i = 0; i < 3; i++)
        results[i] = i < 2 && !link->size[0] ? ir_uniform(builder, IR_INT, frame_size + i)
                                             : ir_int(builder, link->size[i]);
}

static bool link_call(void *context, IrBuilder *builder, const char *name, const IrValue *arguments,
                      IrValue *results) {
    const TextureLink *link = context;
    if (!strcmp(name, "this_sampler")) {
        const IrValue sampler[] = {ir_int(builder, (int32_t)link->shape),
                                   ir_int(builder, (int32_t)link->filter), ir_bool(builder, link->repeats),
                                   ir_bool(builder, link->srgb), ir_bool(builder, link->bytes)};
        memcpy(results, sampler, sizeof sampler);
    } else if (!strcmp(name, "this_size")) {
        give_size(link, builder, results);
    } else if (!strcmp(name, "load_texel")) {
        load_texel(link, builder, arguments, results);
    } else if (!strcmp(name, "load_first") || !strcmp(name, "load_second")) {
        load_channels(builder, !strcmp(name, "load_second"), arguments, results);
    } else {
        return false;
    }
    return true;
}

const IrFunction *textures_lower_function(TextureLink *link, const char *name) {
    return plan_simplify(
        shaders_lower(link->support, name,
                      &(FrontLinks){.module = link->lowering->module, .hook = link_call, .context = link}));
}

static const IrFunction *function_of(TextureLink *link, TextureFunction which) {
    if (!link->functions[which]) link->functions[which] = textures_lower_function(link, NAMES[which]);
    return link->functions[which];
}

static IrValue choose_level(TextureLink *link, IrBuilder *builder, const FrontTextureRead *read) {
    if (link->filter != SHADERTOY_MIPMAP) return ir_float(builder, 0);
    if (!read->has_gradients) return read->level;
    IrValue arguments[9], level;
    for (int i = 0; i < 3; i++) {
        arguments[i] = read->point[i];
        arguments[3 + i] = read->along_x[i];
        arguments[6 + i] = read->along_y[i];
    }
    ir_inline(builder, function_of(link, LEVEL), arguments, &level);
    return ir_binary(builder, IR_ADD, level, read->level);
}

static void sample(TextureLink *link, IrBuilder *builder, const IrValue *arguments, IrValue *result) {
    IrWord level;
    bool is_finest = ir_is_constant(builder, arguments[6], &level) && level.f <= 0;
    if (is_finest && (link->is_table || link->shape == FRONT_TEXTURE_FLAT)) {
        ir_inline(builder, function_of(link, FINEST), arguments, result);
        return;
    }
    if (!link->callee)
        link->callee =
            1 + ir_module_add_callee(builder->module,
                                     plan_lower_kernel(link->lowering, function_of(link, BETWEEN_LEVELS)));
    ir_call(builder, link->callee - 1, arguments, result);
}

void textures_read(TextureLink *link, IrBuilder *builder, const FrontTextureRead *read, IrValue *result) {
    IrValue arguments[] = {read->point[0],  read->point[1],  read->point[2], read->offset[0],
                           read->offset[1], read->offset[2], read->level};
    if (!link || link->shape != read->shape) {
        for (int i = 0; i < 4; i++)
            result[i] =
                read->access == FRONT_TEXTURE_SIZE ? ir_int(builder, 1) : ir_float(builder, i == 3 ? 1 : 0);
    } else if (read->access == FRONT_TEXTURE_SAMPLE) {
        arguments[6] = choose_level(link, builder, read);
        sample(link, builder, arguments, result);
    } else if (read->access == FRONT_TEXTURE_FETCH) {
        ir_inline(builder, function_of(link, FETCH), arguments, result);
    } else {
        ir_inline(builder, function_of(link, SIZE), &read->level, result);
    }
}
