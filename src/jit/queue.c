// How a coroutine makes a call: it packs its active lanes on to the end of a queue, pauses, and spreads their
// results back. Both moves are a shuffle of a few lanes at a time, by indices from a table.

#include "jit/generator.h"

enum { MOST_RUN = JIT_PACKET_WIDTH, PACK = 0, SPREAD = 1 };

// For each way and mask, the lane that each lane takes its value from.
static LLVMValueRef shuffle_table(const Generator *generator) {
    LLVMValueRef table = LLVMGetNamedGlobal(generator->module, "shuffles");
    if (table) return table;
    uint8_t sources[2][1 << MOST_RUN][MOST_RUN] = {};
    for (int mask = 0; mask < 1 << MOST_RUN; mask++) {
        for (int lane = 0, place = 0; lane < MOST_RUN; lane++) {
            if (!(mask >> lane & 1)) continue;
            sources[PACK][mask][place] = (uint8_t)lane;
            sources[SPREAD][mask][lane] = (uint8_t)place++;
        }
    }
    return memory_constant(generator, "shuffles", sources, sizeof sources);
}

static LLVMValueRef shuffle_for(const Generator *generator, int way, LLVMValueRef mask) {
    LLVMBuilderRef builder = generator->builder;
    LLVMTypeRef byte = LLVMInt8TypeInContext(generator->context);
    unsigned run = (unsigned)generator_run_length(generator);
    LLVMValueRef rows =
        memory_address(generator, shuffle_table(generator), (size_t)way * MOST_RUN << MOST_RUN);
    LLVMValueRef row = LLVMBuildGEP2(builder, LLVMArrayType(byte, MOST_RUN), rows, &mask, 1, "");
    LLVMValueRef sources = memory_read(generator, LLVMVectorType(byte, run), row, 0);
    LLVMSetAlignment(sources, 1);
    return LLVMBuildZExt(builder, sources, LLVMVectorType(generator->int_type, run), "");
}

// LLVM has no shuffle by a variable, but makes one instruction of this where the processor has it.
static LLVMValueRef shuffle(const Generator *generator, LLVMValueRef vector, LLVMValueRef sources) {
    LLVMBuilderRef builder = generator->builder;
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(vector));
    for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(vector)); lane++) {
        LLVMValueRef index = generator_int(generator, lane, false);
        LLVMValueRef value = LLVMBuildExtractElement(
            builder, vector, LLVMBuildExtractElement(builder, sources, index, ""), "");
        result = LLVMBuildInsertElement(builder, result, value, index, "");
    }
    return result;
}

// A run of lanes: which are active, and where in a row of the queue they go.
typedef struct Run {
    LLVMValueRef mask, place;
} Run;

// Fills in each run of the packet, and returns the place after the last.
static LLVMValueRef find_runs(const Generator *generator, LLVMValueRef lanes, LLVMValueRef place, Run *runs) {
    LLVMBuilderRef builder = generator->builder;
    LLVMTypeRef bits = LLVMTypeOf(lanes);
    int length = generator_run_length(generator);
    for (int first = 0; first < generator->target->packet_lanes; first += length) {
        LLVMValueRef mask = LLVMBuildLShr(builder, lanes, LLVMConstInt(bits, (uint64_t)first, false), "");
        mask = LLVMBuildAnd(builder, mask, LLVMConstInt(bits, (1U << length) - 1, false), "");
        *runs++ = (Run){mask, place};
        place = LLVMBuildAdd(builder, place, generator_intrinsic(generator, "llvm.ctpop", &mask, 1), "");
    }
    return place;
}

static LLVMValueRef address_of(const Generator *generator, size_t rows, uint32_t row, Run run) {
    LLVMValueRef words =
        memory_address(generator, generator->queue, rows + (size_t)row * JIT_QUEUE_LENGTH * sizeof(IrWord));
    return LLVMBuildGEP2(generator->builder, generator->int_type, words, &run.place, 1, "");
}

static void pack(Generator *generator, const IrInstruction *call, const Run *runs) {
    int lanes = generator->target->vector_lanes, length = generator_run_length(generator);
    for (int first = 0; first < generator->target->packet_lanes; first += length, runs++) {
        LLVMValueRef sources = shuffle_for(generator, PACK, runs->mask);
        for (uint32_t i = 0; i < call->operand_count; i++) {
            LLVMValueRef values = generator_part(generator, call->operands[i], first / lanes, true);
            values = LLVMBuildShuffleVector(generator->builder, values, values,
                                            generator_count_from(generator, first % lanes, length), "");
            LLVMValueRef address = address_of(generator, offsetof(JitQueue, arguments), i, *runs);
            LLVMSetAlignment(LLVMBuildStore(generator->builder, shuffle(generator, values, sources), address),
                             sizeof(IrWord));
        }
    }
}

// A vector is one run or two, and its results are side by side in the queue.
static LLVMValueRef spread(const Generator *generator, const IrInstruction *output, const Run *runs) {
    LLVMBuilderRef builder = generator->builder;
    int lanes = generator->target->vector_lanes;
    LLVMValueRef sources = shuffle_for(generator, SPREAD, runs[0].mask);
    if (lanes > generator_run_length(generator)) {
        LLVMValueRef more = shuffle_for(generator, SPREAD, runs[1].mask),
                     all = generator_count_from(generator, 0, lanes);
        LLVMValueRef ahead = LLVMBuildTrunc(builder, LLVMBuildSub(builder, runs[1].place, runs[0].place, ""),
                                            generator->int_type, "");
        LLVMValueRef in_second =
            LLVMBuildICmp(builder, LLVMIntSGE, all, generator_int(generator, lanes / 2, true), "");
        sources = LLVMBuildShuffleVector(builder, sources, more, all, "");
        sources = LLVMBuildSelect(builder, in_second,
                                  LLVMBuildAdd(builder, sources, generator_splat(generator, ahead, true), ""),
                                  sources, "");
    }
    LLVMValueRef values =
        LLVMBuildLoad2(builder, generator_type(generator, output->type, true),
                       address_of(generator, offsetof(JitQueue, results), output->immediate, runs[0]), "");
    LLVMSetAlignment(values, sizeof(IrWord));
    // The fence stops LLVM merging the shuffle's lanes into their users, which would lose the pattern.
    values = shuffle(generator, values, sources);
    return generator_intrinsic(generator, "llvm.arithmetic.fence", &values, 1);
}

void queue_call(Generator *generator, IrValue call, LLVMValueRef lanes) {
    LLVMValueRef count = memory_address(generator, generator->queue, offsetof(JitQueue, count));
    LLVMValueRef place = LLVMBuildLoad2(generator->builder, LLVMTypeOf(lanes), count, "");
    Run runs[JIT_MAX_LANES];
    LLVMBuildStore(generator->builder, find_runs(generator, lanes, place, runs), count);
    pack(generator, &generator->function->instructions[call], runs);
    coroutine_pause(generator);
    for (IrValue output = call + 1; output < ir_skip(generator->function, call + 1, IR_OUTPUT); output++)
        for (int part = 0; part < generator->parts; part++)
            generator->values[output].parts[part] =
                spread(generator, &generator->function->instructions[output],
                       &runs[part * generator->target->vector_lanes / generator_run_length(generator)]);
}
