// Writes an IR function as LLVM IR that computes a whole packet. generator.c handles control flow and calls,
// arithmetic.c the ops, and memory.c the uniforms, tables and images.
//
// A value that differs between lanes is several vectors, each one register wide. One that cannot is a scalar.
// Idle lanes compute too, which is safe because no op can trap; the mask only decides what can be skipped,
// and when a loop is over.

#pragma once

#include "jit/jit.h"

#include <llvm-c/Core.h>

#define GENERATOR_ENTRY "isomarch_entry"

enum { MAX_PARTS = 8 };

typedef struct Packet {
    LLVMValueRef parts[MAX_PARTS]; // a scalar is parts[0] alone
} Packet;

typedef struct Generator {
    const JitTarget *target;
    const IrFunction *function;
    JitForm form;
    int parts;
    Arena *arena;

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef entry;
    LLVMTypeRef pointer_type, int_type;
    LLVMValueRef run_context, uniforms, fuel; // a JitContext, its uniforms, and a stack slot
    LLVMValueRef x, y;                        // of a kernel's packet
    LLVMValueRef queue;                       // this and the next are a coroutine's
    LLVMBasicBlockRef exit;

    const bool *varying; // for each value
    const bool *fused;   // for each value: a product that its one user, a sum, computes
    Packet *values;
    LLVMBasicBlockRef block; // that the last operation went into
    int block_length;
} Generator;

void generator_write_function(LLVMModuleRef module, const JitTarget *target, const IrFunction *function,
                              JitForm form);

// generator.c
LLVMTypeRef generator_type(const Generator *generator, IrType type, bool varying);
// LLVM compares into, and selects by, a vector of bits, which need not be the type of a varying bool.
static inline LLVMTypeRef generator_bits_type(const Generator *generator) {
    return LLVMVectorType(LLVMInt1TypeInContext(generator->context),
                          (unsigned)generator->target->vector_lanes);
}
LLVMValueRef generator_bool(const Generator *generator, LLVMValueRef bits);
LLVMValueRef generator_test(const Generator *generator, LLVMValueRef value);
static inline int generator_parts(const Generator *generator, bool varying) {
    return varying ? generator->parts : 1;
}
// How many neighbouring lanes of a vector are also neighbours in an image.
static inline int generator_run_length(const Generator *generator) {
    return generator->target->vector_lanes < JIT_PACKET_WIDTH ? generator->target->vector_lanes
                                                              : JIT_PACKET_WIDTH;
}
// One part of a value, as a vector if `varying`, even if the value is a scalar.
LLVMValueRef generator_part(Generator *generator, IrValue value, int part, bool varying);
LLVMValueRef generator_splat(const Generator *generator, LLVMValueRef scalar, bool varying);
LLVMValueRef generator_int(const Generator *generator, int64_t value, bool varying);
// The vector first, first + 1, and so on.
LLVMValueRef generator_count_from(const Generator *generator, int first, int count);
LLVMBasicBlockRef generator_block(const Generator *generator);
// Calls an LLVM intrinsic that is overloaded on the type of its first argument.
LLVMValueRef generator_intrinsic(const Generator *generator, const char *name, LLVMValueRef *arguments,
                                 unsigned count);

void generator_add_attribute(const Generator *generator, const char *name);

// blocks.c: may start a new block.
void blocks_make_room(Generator *generator, int operations);

// coroutine.c
void coroutine_begin(Generator *generator);
void coroutine_pause(const Generator *generator);
void coroutine_end(const Generator *generator);

// queue.c
void queue_call(Generator *generator, IrValue call, LLVMValueRef lanes);

// uniformity.c: for each value, whether it can differ between the active lanes of a packet.
bool *uniformity_find_varying(Arena *arena, const IrFunction *function, bool is_kernel);
// Whether the value is a pixel's x or y, shifted so far right that a whole packet shares it.
bool uniformity_is_block_index(const IrFunction *kernel, IrValue value);

// arithmetic.c
bool *arithmetic_find_fused(Arena *arena, const IrFunction *function, const bool *varying);
LLVMValueRef arithmetic_generate(Generator *generator, IrValue value, int part);

// memory.c
LLVMValueRef memory_address(const Generator *generator, LLVMValueRef base, size_t offset);
// Reads something that does not change while the code runs.
LLVMValueRef memory_read(const Generator *generator, LLVMTypeRef type, LLVMValueRef base, size_t offset);
// Adds words to the code.
LLVMValueRef memory_constant(const Generator *generator, const char *name, const void *words, size_t size);
LLVMValueRef memory_uniform(const Generator *generator, IrType type, uint32_t slot);
Packet memory_table(Generator *generator, IrValue value);
Packet memory_load(Generator *generator, IrValue value);
void memory_store_outputs(Generator *generator);
