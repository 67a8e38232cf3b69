// An index of a SPIR-V module as glslang writes it.

#pragma once

#include "ir/ir.h"

#include <spirv/unified1/spirv.h>

typedef uint32_t SpirvId;
// A pointer to an instruction's first word.
typedef const uint32_t *SpirvWords;

static inline SpvOp spirv_op(SpirvWords instruction) { return (SpvOp)(*instruction & SpvOpCodeMask); }
static inline uint32_t spirv_length(SpirvWords instruction) { return *instruction >> SpvWordCountShift; }
static inline SpirvWords spirv_next(SpirvWords instruction) {
    return instruction + spirv_length(instruction);
}

typedef struct SpirvEntry {
    SpirvWords definition;
    SpirvId type;
    const char *name; // as the author wrote it; for a string, its text
    uint32_t size;    // of a type, in scalars, saturating at SPIRV_MAX_SIZE
    SpirvWords line;  // the OpLine of a function's heading, or null
} SpirvEntry;

enum { SPIRV_MAX_SIZE = 1 << 20 };

typedef struct Spirv {
    SpirvWords begin, functions, end; // `functions` is the first OpFunction
    SpirvEntry *entries;
    SpirvId bound, main, fragment_coordinate;
    const char *const *files; // what the strings of OpLine number
    size_t file_count;
} Spirv;

Spirv spirv_index(Arena *arena, const uint32_t *words, size_t count);

static inline SpirvWords spirv_definition(const Spirv *spirv, SpirvId id) {
    return spirv->entries[id].definition;
}
static inline uint32_t spirv_size(const Spirv *spirv, SpirvId type) { return spirv->entries[type].size; }
// What a pointer type points to; any other type is itself.
SpirvId spirv_pointee(const Spirv *spirv, SpirvId type);
// How many members, elements, columns or components a type has; 0 for a scalar.
uint32_t spirv_member_count(const Spirv *spirv, SpirvId type);
// The type of one of them. Its place in the flattened whole is added to `offset`.
SpirvId spirv_member(const Spirv *spirv, SpirvId type, uint32_t index, uint32_t *offset);
// The type of the scalar at `offset` in a flattened value.
IrType spirv_scalar_type(const Spirv *spirv, SpirvId type, uint32_t offset);
// How GLSL names that scalar, after the value's own name: "", ".y", ".gap".
const char *spirv_scalar_name(Arena *arena, const Spirv *spirv, SpirvId type, uint32_t offset);
// Flattens a constant into `words`.
void spirv_constant(const Spirv *spirv, SpirvId constant, IrWord *words);
// The file that an OpLine names, or null.
const char *spirv_file(const Spirv *spirv, SpirvWords line);
// The function after `function`, or the first if that is 0; 0 after the last.
SpirvId spirv_next_function(const Spirv *spirv, SpirvId function);
