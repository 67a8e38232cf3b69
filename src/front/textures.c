// What only a fragment shader has: derivatives between neighbouring pixels, and reads of textures. A
// sampler's value is the constant slot of its uniform, and each read becomes a request to the caller.

#include "front/lower.h"

#include <string.h>

// A function of a point in space has no neighbours, so there a derivative is 0.
static IrValue derivative(Lowering *lowering, IrOp op, IrValue value) {
    return lowering->links->is_fragment ? ir_derivative(lowering->builder, op, value)
                                        : ir_float(lowering->builder, 0);
}

static void lower_derivative(Lowering *lowering, SpirvWords instruction) {
    enum { ALONG_X, ALONG_Y, WIDTH, FORMS }; // which repeat, as the fine and the coarse ones
    IrBuilder *builder = lowering->builder;
    uint32_t form = (spirv_op(instruction) - SpvOpDPdx) % FORMS;
    const IrValue *values = lower_value(lowering, instruction[3]);
    IrValue *result = lower_define(lowering, instruction);
    for (uint32_t i = 0; i < lower_size(lowering, instruction[2]); i++) {
        IrValue x = derivative(lowering, IR_DDX, values[i]), y = derivative(lowering, IR_DDY, values[i]);
        IrValue width =
            ir_binary(builder, IR_ADD, ir_unary(builder, IR_ABS, x), ir_unary(builder, IR_ABS, y));
        result[i] = form == ALONG_X ? x : form == ALONG_Y ? y : width;
    }
}

static FrontTextureRead start_read(Lowering *lowering, SpirvId sampler, FrontTextureAccess access) {
    const Spirv *spirv = lowering->spirv;
    SpirvWords type = spirv_definition(spirv, spirv->entries[sampler].type);
    if (spirv_op(type) == SpvOpTypeSampledImage) type = spirv_definition(spirv, type[2]);
    bool is_plain = spirv_scalar_type(spirv, type[2], 0) == IR_FLOAT && !type[4] && !type[5] && !type[6];
    if (!is_plain || type[3] < SpvDim2D || type[3] > SpvDimCube)
        lower_fail(lowering, "the samplers that are supported are sampler2D, sampler3D and samplerCube");
    IrBuilder *builder = lowering->builder;
    IrValue zero = ir_float(builder, 0), nought = ir_int(builder, 0);
    IrValue origin = access == FRONT_TEXTURE_SAMPLE ? zero : nought;
    FrontTextureRead read = {.access = access,
                             .shape = (FrontTextureShape)(type[3] - SpvDim2D),
                             .point = {origin, origin, origin},
                             .offset = {nought, nought, nought},
                             .along_x = {zero, zero, zero},
                             .along_y = {zero, zero, zero},
                             .level = origin};
    IrWord slot;
    bool is_known = ir_is_constant(builder, *lower_value(lowering, sampler), &slot);
    const FrontUniforms *uniforms = &lowering->program->uniforms;
    for (size_t i = 0; is_known && i < uniforms->list.count; i++)
        if (uniforms->list.items[i].slot == slot.u) read.sampler = uniforms->list.items[i].parameter.name;
    if (!read.sampler) lower_fail(lowering, "a sampler must be a uniform, or a parameter that is given one");
    return read;
}

// The optional operands follow a mask, in the order of its bits.
static void read_options(Lowering *lowering, SpirvWords instruction, FrontTextureRead *read) {
    uint32_t mask = spirv_length(instruction) > 5 ? instruction[5] : 0;
    SpirvWords next = &instruction[6];
    if (mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask))
        lower_copy(lowering, &read->level, *next++);
    if (mask & SpvImageOperandsGradMask) {
        lower_copy(lowering, read->along_x, *next++);
        lower_copy(lowering, read->along_y, *next++);
        read->has_gradients = true;
    }
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
        lower_copy(lowering, read->offset, *next);
}

static FrontTextureRead describe_sample(Lowering *lowering, SpirvWords instruction) {
    SpvOp op = spirv_op(instruction);
    FrontTextureRead read = start_read(lowering, instruction[3],
                                       op == SpvOpImageFetch ? FRONT_TEXTURE_FETCH : FRONT_TEXTURE_SAMPLE);
    bool is_projective = op == SpvOpImageSampleProjImplicitLod || op == SpvOpImageSampleProjExplicitLod;
    read.has_gradients = lowering->links->is_fragment &&
                         (op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleProjImplicitLod);
    const IrValue *point = lower_value(lowering, instruction[4]);
    for (uint32_t i = 0, count = read.shape == FRONT_TEXTURE_FLAT ? 2 : 3; i < count; i++) {
        read.point[i] =
            is_projective ? ir_binary(lowering->builder, IR_DIV, point[i], point[count]) : point[i];
        if (!read.has_gradients) continue;
        read.along_x[i] = derivative(lowering, IR_DDX, read.point[i]);
        read.along_y[i] = derivative(lowering, IR_DDY, read.point[i]);
    }
    read_options(lowering, instruction, &read);
    return read;
}

static void request(Lowering *lowering, SpirvWords instruction, const FrontTextureRead *read) {
    const FrontTextures *textures = &lowering->links->textures;
    IrValue result[4];
    lowering->error->message[0] = '\0';
    bool known =
        textures->read && textures->read(textures->context, lowering->builder, read, result, lowering->error);
    if (!known && lowering->error->message[0]) longjmp(lowering->failure, 1);
    if (!known)
        lower_fail(lowering, arena_format(lowering->arena,
                                          "'%s' has no picture: those that do are iChannel0 to iChannel3",
                                          read->sampler));
    memcpy(lower_define(lowering, instruction), result,
           lower_size(lowering, instruction[2]) * sizeof *result);
}

bool textures_lower(Lowering *lowering, SpirvWords instruction) {
    SpvOp op = spirv_op(instruction);
    FrontTextureRead read;
    switch (op) {
    case SpvOpImage: lower_copy(lowering, lower_define(lowering, instruction), instruction[3]); return true;
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageFetch: read = describe_sample(lowering, instruction); break;
    case SpvOpImageQuerySizeLod:
        read = start_read(lowering, instruction[3], FRONT_TEXTURE_SIZE);
        lower_copy(lowering, &read.level, instruction[4]);
        break;
    default:
        if (op < SpvOpDPdx || op > SpvOpFwidthCoarse) return false;
        lower_derivative(lowering, instruction);
        return true;
    }
    request(lowering, instruction, &read);
    return true;
}
