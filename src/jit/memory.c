// Generated code's reads of uniforms, tables and images, and its writes of a kernel's output.

#include "jit/generator.h"

LLVMValueRef memory_address(const Generator *generator, LLVMValueRef base, size_t offset) {
    LLVMValueRef index = generator_int(generator, (int64_t)offset, false);
    return LLVMBuildGEP2(generator->builder, LLVMInt8TypeInContext(generator->context), base, &index, 1, "");
}

static LLVMValueRef word_address(const Generator *generator, LLVMValueRef base, LLVMValueRef index) {
    return LLVMBuildGEP2(generator->builder, generator->int_type, base, &index, 1, "");
}

LLVMValueRef memory_read(const Generator *generator, LLVMTypeRef type, LLVMValueRef base, size_t offset) {
    static const char invariant[] = "invariant.load";
    LLVMValueRef load = LLVMBuildLoad2(generator->builder, type, memory_address(generator, base, offset), "");
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(generator->context, invariant, sizeof invariant - 1),
                    LLVMMDNodeInContext(generator->context, nullptr, 0));
    return load;
}

// In memory a bool is an int.
static LLVMTypeRef stored_type(const Generator *generator, IrType type, bool varying) {
    return generator_type(generator, type == IR_BOOL ? IR_INT : type, varying);
}

static LLVMValueRef from_stored(const Generator *generator, IrType type, LLVMValueRef stored) {
    return type == IR_BOOL ? generator_bool(generator, LLVMBuildIsNotNull(generator->builder, stored, ""))
                           : stored;
}

LLVMValueRef memory_uniform(const Generator *generator, IrType type, uint32_t slot) {
    return from_stored(generator, type,
                       memory_read(generator, stored_type(generator, type, false), generator->uniforms,
                                   slot * sizeof(IrWord)));
}

static LLVMValueRef gather(const Generator *generator, IrType type, LLVMValueRef base, LLVMValueRef index,
                           bool varying) {
    static const char name[] = "llvm.masked.gather";
    LLVMTypeRef stored = stored_type(generator, type, varying);
    LLVMValueRef address = word_address(generator, base, index);
    if (!varying)
        return from_stored(generator, type, LLVMBuildLoad2(generator->builder, stored, address, ""));
    LLVMTypeRef overloads[] = {stored, LLVMTypeOf(address)};
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
        generator->module, LLVMLookupIntrinsicID(name, sizeof name - 1), overloads, 2);
    // Before LLVM 22 the alignment is an argument.
    unsigned count = LLVMCountParams(intrinsic);
    LLVMValueRef arguments[4] = {address, generator_int(generator, sizeof(IrWord), false)};
    arguments[count - 2] = LLVMConstAllOnes(generator_bits_type(generator));
    arguments[count - 1] = LLVMConstNull(stored);
    return from_stored(generator, type,
                       LLVMBuildCall2(generator->builder, LLVMGlobalGetValueType(intrinsic), intrinsic,
                                      arguments, count, ""));
}

static LLVMValueRef clamp_index(const Generator *generator, LLVMValueRef index, LLVMValueRef count,
                                bool varying) {
    LLVMValueRef last = LLVMBuildSub(generator->builder, count, generator_int(generator, 1, false), "");
    index = generator_intrinsic(generator, "llvm.smax",
                                (LLVMValueRef[]){index, generator_int(generator, 0, varying)}, 2);
    return generator_intrinsic(generator, "llvm.smin",
                               (LLVMValueRef[]){index, generator_splat(generator, last, varying)}, 2);
}

LLVMValueRef memory_constant(const Generator *generator, const char *name, const void *words, size_t size) {
    LLVMValueRef bytes = LLVMConstStringInContext(generator->context, words, (unsigned)size, true);
    LLVMValueRef global = LLVMAddGlobal(generator->module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, JIT_ALIGNMENT);
    return global;
}

static LLVMValueRef table_global(const Generator *generator, uint32_t index) {
    const char *name = arena_format(generator->arena, "table%u", index);
    const IrTable *table = &generator->function->module->tables.items[index];
    LLVMValueRef global = LLVMGetNamedGlobal(generator->module, name);
    return global ? global : memory_constant(generator, name, table->words, table->count * sizeof(IrWord));
}

static LLVMValueRef shuffle(const Generator *generator, LLVMValueRef a, LLVMValueRef b, const int *pattern) {
    int lanes = generator->target->vector_lanes;
    LLVMValueRef picks[JIT_MAX_LANES];
    for (int i = 0; i < lanes; i++) {
        int pick = pattern[i % IR_TABLE_ROW];
        picks[i] = generator_int(
            generator, pick / IR_TABLE_ROW * lanes + i - i % IR_TABLE_ROW + pick % IR_TABLE_ROW, false);
    }
    return LLVMBuildShuffleVector(generator->builder, a, b, LLVMConstVector(picks, (unsigned)lanes), "");
}

// The rows of `count` lanes, each IR_TABLE_ROW after the last, side by side.
static LLVMValueRef load_rows(const Generator *generator, LLVMValueRef words, LLVMValueRef places, int lane,
                              int count) {
    if (count > 1) {
        LLVMValueRef first = load_rows(generator, words, places, lane, count / 2),
                     second = load_rows(generator, words, places, lane + count / 2 * IR_TABLE_ROW, count / 2);
        return LLVMBuildShuffleVector(generator->builder, first, second,
                                      generator_count_from(generator, 0, count * IR_TABLE_ROW), "");
    }
    LLVMValueRef place =
        LLVMBuildExtractElement(generator->builder, places, generator_int(generator, lane, false), "");
    place = LLVMBuildZExt(generator->builder, place, LLVMInt64TypeInContext(generator->context), "");
    LLVMValueRef row =
        memory_read(generator, LLVMVectorType(generator_type(generator, IR_FLOAT, false), IR_TABLE_ROW),
                    word_address(generator, words, place), 0);
    LLVMSetAlignment(row, sizeof(IrWord));
    return row;
}

// Loads a row for each lane and transposes them. LLVM shares that among the reads of the row's other words.
static LLVMValueRef gather_from_rows(const Generator *generator, IrType type, LLVMValueRef words,
                                     LLVMValueRef places, int offset) {
    static const int SINGLES[2][IR_TABLE_ROW] = {{0, 4, 1, 5}, {2, 6, 3, 7}},
                     PAIRS[2][IR_TABLE_ROW] = {{0, 1, 4, 5}, {2, 3, 6, 7}};
    int column = offset % IR_TABLE_ROW;
    words = memory_address(generator, words, (size_t)(offset - column) * sizeof(IrWord));
    LLVMValueRef rows[IR_TABLE_ROW];
    for (int i = 0; i < IR_TABLE_ROW; i++)
        rows[i] = load_rows(generator, words, places, i, generator->target->vector_lanes / IR_TABLE_ROW);
    LLVMValueRef first = shuffle(generator, rows[0], rows[1], SINGLES[column / 2]),
                 second = shuffle(generator, rows[2], rows[3], SINGLES[column / 2]);
    return from_stored(generator, type,
                       LLVMBuildBitCast(generator->builder,
                                        shuffle(generator, first, second, PAIRS[column % 2]),
                                        stored_type(generator, type, true), ""));
}

// If the value is `op` of something and a constant up to `most`, steps down to that something. Else the
// constant is 0.
static int peel_constant(const IrFunction *function, IrValue *value, IrOp op, uint32_t most) {
    const IrInstruction *instruction = &function->instructions[*value];
    if (instruction->op != op) return 0;
    const IrInstruction *constant = &function->instructions[instruction->operands[1]];
    if (constant->op != IR_CONSTANT || constant->immediate > most) return 0;
    *value = instruction->operands[0];
    return (int)constant->immediate;
}

Packet memory_table(Generator *generator, IrValue value) {
    const IrInstruction *instruction = &generator->function->instructions[value];
    bool varying = generator->varying[value];
    uint32_t count = generator->function->module->tables.items[instruction->immediate].count;
    LLVMValueRef words = table_global(generator, instruction->immediate);
    IrValue place = instruction->operands[0];
    int offset = peel_constant(generator->function, &place, IR_IADD, count);
    int mask = peel_constant(generator->function, &(IrValue){place}, IR_IAND, count);
    bool by_rows = varying && mask && (uint32_t)(mask + (offset | (IR_TABLE_ROW - 1))) < count;
    Packet packet = {};
    for (int part = 0; part < generator_parts(generator, varying); part++) {
        LLVMValueRef index =
            generator_part(generator, by_rows ? place : instruction->operands[0], part, varying);
        packet.parts[part] =
            by_rows ? gather_from_rows(generator, instruction->type, words, index, offset)
                    : gather(generator, instruction->type, words,
                             clamp_index(generator, index, generator_int(generator, count, false), varying),
                             varying);
    }
    return packet;
}

// One channel of a JitImage.
typedef struct Plane {
    LLVMValueRef words, width, height, stride;
} Plane;

static Plane read_plane(const Generator *generator, size_t image_offset, uint32_t channel) {
    LLVMValueRef image = memory_address(generator, generator->run_context, image_offset);
    return (Plane){memory_read(generator, generator->pointer_type, image,
                               offsetof(JitImage, planes) + channel * sizeof(IrWord *)),
                   memory_read(generator, generator->int_type, image, offsetof(JitImage, width)),
                   memory_read(generator, generator->int_type, image, offsetof(JitImage, height)),
                   memory_read(generator, generator->int_type, image, offsetof(JitImage, stride))};
}

static LLVMValueRef pixel_index(const Generator *generator, const Plane *plane, LLVMValueRef x,
                                LLVMValueRef y, bool varying) {
    LLVMValueRef row =
        LLVMBuildMul(generator->builder, y, generator_splat(generator, plane->stride, varying), "");
    return LLVMBuildAdd(generator->builder, row, x, "");
}

static LLVMValueRef lane_address(const Generator *generator, const Plane *plane, int lane) {
    LLVMValueRef corner = word_address(generator, plane->words,
                                       pixel_index(generator, plane, generator->x, generator->y, false));
    LLVMValueRef x = generator_int(generator, lane % JIT_PACKET_WIDTH, false),
                 y = generator_int(generator, lane / JIT_PACKET_WIDTH, false);
    return word_address(generator, corner, pixel_index(generator, plane, x, y, false));
}

// A packet touches a little of many rows and planes: more streams than a processor will follow by itself.
static void prefetch_ahead(const Generator *generator, LLVMValueRef address, bool for_writing) {
    enum { BYTES_AHEAD = 128, KEEP_NEAREST = 3, DATA = 1 };
    LLVMValueRef arguments[] = {
        memory_address(generator, address, BYTES_AHEAD), generator_int(generator, for_writing ? 1 : 0, false),
        generator_int(generator, KEEP_NEAREST, false), generator_int(generator, DATA, false)};
    generator_intrinsic(generator, "llvm.prefetch", arguments, COUNT_OF(arguments));
}

// Whether in each row of the packet the indices count up by one.
static LLVMValueRef are_consecutive(const Generator *generator, const Packet *indices) {
    LLVMBuilderRef builder = generator->builder;
    int lanes = generator->target->vector_lanes, run = generator_run_length(generator);
    LLVMValueRef firsts[JIT_MAX_LANES], offsets[JIT_MAX_LANES];
    for (int lane = 0; lane < lanes; lane++) {
        firsts[lane] = generator_int(generator, lane - lane % run, false);
        offsets[lane] = generator_int(generator, lane % run, false);
    }
    LLVMValueRef holds = LLVMConstAllOnes(generator_bits_type(generator));
    for (int part = 0; part < generator->parts; part++) {
        LLVMValueRef index = indices->parts[part];
        LLVMValueRef first =
            LLVMBuildShuffleVector(builder, index, index, LLVMConstVector(firsts, (unsigned)lanes), "");
        LLVMValueRef expected = LLVMBuildAdd(builder, first, LLVMConstVector(offsets, (unsigned)lanes), "");
        holds = LLVMBuildAnd(builder, holds, LLVMBuildICmp(builder, LLVMIntEQ, index, expected, ""), "");
    }
    return generator_intrinsic(generator, "llvm.vector.reduce.and", &holds, 1);
}

static LLVMValueRef load_consecutive(const Generator *generator, LLVMValueRef words, LLVMValueRef index) {
    LLVMBuilderRef builder = generator->builder;
    int lanes = generator->target->vector_lanes, run = generator_run_length(generator);
    LLVMTypeRef type = LLVMVectorType(generator_type(generator, IR_FLOAT, false), (unsigned)run);
    LLVMValueRef runs[2] = {};
    for (int lane = 0; lane < lanes; lane += run) {
        LLVMValueRef first =
            LLVMBuildExtractElement(builder, index, generator_int(generator, lane, false), "");
        LLVMValueRef address = word_address(generator, words, first);
        runs[lane / run] = runs[1] = LLVMBuildLoad2(builder, type, address, "");
        LLVMSetAlignment(runs[1], sizeof(IrWord));
        prefetch_ahead(generator, address, false);
    }
    return LLVMBuildShuffleVector(builder, runs[0], runs[1], generator_count_from(generator, 0, lanes), "");
}

// A gather takes several cycles a lane, and an image that is read shifted to one side needs none.
static Packet load_maybe_shifted(const Generator *generator, LLVMValueRef words, const Packet *indices) {
    enum { SHIFTED, SCATTERED, WAY_COUNT };
    LLVMBuilderRef builder = generator->builder;
    LLVMBasicBlockRef ways[] = {generator_block(generator), generator_block(generator)},
                      after = generator_block(generator);
    LLVMValueRef values[MAX_PARTS][WAY_COUNT];
    LLVMBuildCondBr(builder, are_consecutive(generator, indices), ways[SHIFTED], ways[SCATTERED]);
    for (int way = 0; way < WAY_COUNT; way++) {
        LLVMPositionBuilderAtEnd(builder, ways[way]);
        for (int part = 0; part < generator->parts; part++)
            values[part][way] = way == SHIFTED
                                    ? load_consecutive(generator, words, indices->parts[part])
                                    : gather(generator, IR_FLOAT, words, indices->parts[part], true);
        LLVMBuildBr(builder, after);
    }
    LLVMPositionBuilderAtEnd(builder, after);
    Packet packet = {};
    for (int part = 0; part < generator->parts; part++) {
        packet.parts[part] = LLVMBuildPhi(builder, generator_type(generator, IR_FLOAT, true), "");
        LLVMAddIncoming(packet.parts[part], values[part], ways, WAY_COUNT);
    }
    return packet;
}

static Packet load_anywhere(Generator *generator, IrValue value, const Plane *plane) {
    const IrValue *operands = generator->function->instructions[value].operands;
    bool varying = generator->varying[value];
    Packet indices = {}, packet = {};
    for (int part = 0; part < generator_parts(generator, varying); part++) {
        LLVMValueRef x = clamp_index(generator, generator_part(generator, operands[0], part, varying),
                                     plane->width, varying);
        LLVMValueRef y = clamp_index(generator, generator_part(generator, operands[1], part, varying),
                                     plane->height, varying);
        indices.parts[part] = pixel_index(generator, plane, x, y, varying);
    }
    // Only the renderer's kernels are sparse. A shader's textures are seldom read pixel for pixel.
    if (varying && generator->function->sparse) return load_maybe_shifted(generator, plane->words, &indices);
    for (int part = 0; part < generator_parts(generator, varying); part++)
        packet.parts[part] = gather(generator, IR_FLOAT, plane->words, indices.parts[part], varying);
    return packet;
}

// A coordinate of the form (pixel + offset) >> shift, as a kernel reads its own image or a coarser one.
typedef struct Nearby {
    int offset, shift;
} Nearby;

static bool is_nearby(const Generator *generator, IrValue value, uint32_t axis, Nearby *nearby) {
    nearby->shift = peel_constant(generator->function, &value, IR_ISHR, 2);
    nearby->offset = peel_constant(generator->function, &value, IR_IADD, JIT_PACKET_WIDTH);
    const IrInstruction *instruction = &generator->function->instructions[value];
    return generator->form != JIT_FUNCTION && instruction->op == IR_PARAMETER &&
           instruction->immediate == axis;
}

// The coordinate for a lane that is `lane` from the packet's corner, which is even, within the image.
static LLVMValueRef nearby_index(const Generator *generator, Nearby nearby, LLVMValueRef corner, int lane,
                                 LLVMValueRef count) {
    LLVMValueRef index =
        LLVMBuildAdd(generator->builder, corner, generator_int(generator, lane + nearby.offset, false), "");
    index = LLVMBuildAShr(generator->builder, index, generator_int(generator, nearby.shift, false), "");
    LLVMValueRef last = LLVMBuildSub(generator->builder, count, generator_int(generator, 1, false), "");
    return generator_intrinsic(generator, "llvm.smin", (LLVMValueRef[]){index, last}, 2);
}

// One vector's lanes lie in at most two rows, so they are a shuffle of two short runs of the image.
static LLVMValueRef load_nearby(const Generator *generator, const Plane *plane, Nearby x, Nearby y,
                                int first_lane) {
    int lanes = generator->target->vector_lanes, run = generator_run_length(generator),
        column = first_lane % JIT_PACKET_WIDTH;
    LLVMValueRef left = nearby_index(generator, x, generator->x, column, plane->width), runs[2],
                 picks[JIT_MAX_LANES];
    LLVMTypeRef type = LLVMVectorType(generator_type(generator, IR_FLOAT, false), (unsigned)run);
    int rows[] = {first_lane / JIT_PACKET_WIDTH, (first_lane + lanes - 1) / JIT_PACKET_WIDTH};
    bool one_row = rows[0] == rows[1] || (y.shift && y.offset % 2 == 0);
    for (int i = 0; i < (one_row ? 1 : 2); i++) {
        LLVMValueRef row = nearby_index(generator, y, generator->y, rows[i], plane->height);
        LLVMValueRef address =
            word_address(generator, plane->words, pixel_index(generator, plane, left, row, false));
        runs[i] = runs[1] = LLVMBuildLoad2(generator->builder, type, address, "");
        LLVMSetAlignment(runs[i], sizeof(IrWord));
        if (!x.offset && !y.offset && !column) prefetch_ahead(generator, address, false);
    }
    for (int i = 0; i < lanes; i++) {
        int along = ((column + i % run + x.offset) >> x.shift) - ((column + x.offset) >> x.shift);
        picks[i] = generator_int(generator, along + (one_row ? 0 : i / run * run), false);
    }
    return LLVMBuildShuffleVector(generator->builder, runs[0], runs[1],
                                  LLVMConstVector(picks, (unsigned)lanes), "");
}

Packet memory_load(Generator *generator, IrValue value) {
    const IrInstruction *instruction = &generator->function->instructions[value];
    size_t image_offset =
        offsetof(JitContext, images) + instruction->immediate / IR_MAX_CHANNELS * sizeof(JitImage);
    Plane plane = read_plane(generator, image_offset, instruction->immediate % IR_MAX_CHANNELS);
    Nearby x, y;
    if (!is_nearby(generator, instruction->operands[0], 0, &x) ||
        !is_nearby(generator, instruction->operands[1], 1, &y))
        return load_anywhere(generator, value, &plane);
    Packet packet = {};
    for (int part = 0; part < generator->parts; part++)
        packet.parts[part] = load_nearby(generator, &plane, x, y, part * generator->target->vector_lanes);
    return packet;
}

static void store_outputs(Generator *generator) {
    const IrFunction *function = generator->function;
    int lanes = generator->target->vector_lanes, run = generator_run_length(generator);
    for (uint32_t channel = 0; channel < function->output_count; channel++) {
        Plane plane = read_plane(generator, offsetof(JitContext, output), channel);
        IrValue output = function->outputs[channel];
        for (int lane = 0; lane < generator->target->packet_lanes; lane += run) {
            LLVMValueRef vector = generator_part(generator, output, lane / lanes, true);
            if (function->instructions[output].type == IR_BOOL) vector = generator_test(generator, vector);
            vector =
                LLVMBuildZExtOrBitCast(generator->builder, vector,
                                       stored_type(generator, function->instructions[output].type, true), "");
            vector = LLVMBuildShuffleVector(generator->builder, vector, vector,
                                            generator_count_from(generator, lane % lanes, run), "");
            LLVMValueRef address = lane_address(generator, &plane, lane);
            LLVMBuildStore(generator->builder, vector, address);
            if (lane % JIT_PACKET_WIDTH == 0) prefetch_ahead(generator, address, true);
        }
    }
}

static LLVMValueRef is_all_gaps(Generator *generator) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef gaps = LLVMConstAllOnes(generator_bits_type(generator));
    for (int part = 0; part < generator->parts; part++) {
        LLVMValueRef first = generator_part(generator, generator->function->outputs[0], part, true);
        gaps = LLVMBuildAnd(builder, gaps,
                            LLVMBuildFCmp(builder, LLVMRealOEQ, first, LLVMConstNull(LLVMTypeOf(first)), ""),
                            "");
    }
    return generator_intrinsic(generator, "llvm.vector.reduce.and", &gaps, 1);
}

void memory_store_outputs(Generator *generator) {
    if (!generator->function->has_gaps) {
        store_outputs(generator);
        return;
    }
    LLVMBasicBlockRef wanted = generator_block(generator), after = generator_block(generator);
    LLVMBuildCondBr(generator->builder, is_all_gaps(generator), after, wanted);
    LLVMPositionBuilderAtEnd(generator->builder, wanted);
    store_outputs(generator);
    LLVMBuildBr(generator->builder, after);
    LLVMPositionBuilderAtEnd(generator->builder, after);
}
