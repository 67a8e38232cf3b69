// Finds each id's definition and name, and lays types out as flat runs of scalars.

#define SPV_ENABLE_UTILITY_CODE
#include "front/spirv.h"

#include "front/dialect.h"

#include <stdlib.h>
#include <string.h>

// The header defines this inline, and leaves it to one file to hold the external definition.
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType); // NOLINT

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

SpirvId spirv_pointee(const Spirv *spirv, SpirvId type) {
    SpirvWords definition = spirv_definition(spirv, type);
    return spirv_op(definition) == SpvOpTypePointer ? definition[3] : type;
}

uint32_t spirv_member_count(const Spirv *spirv, SpirvId type) {
    SpirvWords definition = spirv_definition(spirv, type);
    switch (spirv_op(definition)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return definition[3];
    case SpvOpTypeArray: return spirv_definition(spirv, definition[3])[3];
    case SpvOpTypeStruct: return spirv_length(definition) - 2;
    default: return 0;
    }
}

SpirvId spirv_member(const Spirv *spirv, SpirvId type, uint32_t index, uint32_t *offset) {
    SpirvWords definition = spirv_definition(spirv, type);
    if (spirv_op(definition) != SpvOpTypeStruct) {
        *offset += index * spirv_size(spirv, definition[2]);
        return definition[2];
    }
    for (uint32_t i = 0; i < index; i++) *offset += spirv_size(spirv, definition[2 + i]);
    return definition[2 + index];
}

// Steps from a type into the member that holds `offset`, and returns that member's index.
static uint32_t descend(const Spirv *spirv, SpirvId *type, uint32_t *offset) {
    SpirvWords definition = spirv_definition(spirv, *type);
    uint32_t index = 0;
    if (spirv_op(definition) == SpvOpTypeStruct) {
        for (; *offset >= spirv_size(spirv, definition[2 + index]); index++)
            *offset -= spirv_size(spirv, definition[2 + index]);
        *type = definition[2 + index];
        return index;
    }
    *type = definition[2];
    index = *offset / spirv_size(spirv, *type);
    *offset %= spirv_size(spirv, *type);
    return index;
}

IrType spirv_scalar_type(const Spirv *spirv, SpirvId type, uint32_t offset) {
    while (spirv_member_count(spirv, type)) descend(spirv, &type, &offset);
    SpvOp op = spirv_op(spirv_definition(spirv, type));
    return op == SpvOpTypeFloat ? IR_FLOAT : op == SpvOpTypeBool ? IR_BOOL : IR_INT;
}

static const char *member_name(const Spirv *spirv, SpirvId type, uint32_t index) {
    for (SpirvWords at = spirv->begin; at < spirv->functions; at = spirv_next(at))
        if (spirv_op(at) == SpvOpMemberName && at[1] == type && at[2] == index) return (const char *)&at[3];
    return "";
}

const char *spirv_scalar_name(Arena *arena, const Spirv *spirv, SpirvId type, uint32_t offset) {
    const char *name = "";
    while (spirv_member_count(spirv, type)) {
        SpirvId whole = type;
        SpvOp op = spirv_op(spirv_definition(spirv, whole));
        uint32_t index = descend(spirv, &type, &offset);
        if (op == SpvOpTypeVector)
            name = arena_format(arena, "%s.%c", name, "xyzw"[index]);
        else if (op == SpvOpTypeStruct)
            name = arena_format(arena, "%s.%s", name,
                                dialect_restore_names(arena, member_name(spirv, whole, index)));
        else
            name = arena_format(arena, "%s[%u]", name, index);
    }
    return name;
}

void spirv_constant(const Spirv *spirv, SpirvId constant, IrWord *words) {
    SpirvWords definition = spirv_definition(spirv, constant);
    SpvOp op = spirv_op(definition);
    if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite) {
        for (uint32_t i = 3; i < spirv_length(definition); i++) {
            spirv_constant(spirv, definition[i], words);
            words += spirv_size(spirv, spirv->entries[definition[i]].type);
        }
    } else if (op != SpvOpConstant && op != SpvOpSpecConstant) {
        bool truth = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
        for (uint32_t i = 0; i < spirv_size(spirv, definition[1]); i++) words[i].u = truth;
    } else if (spirv_length(definition) == 5) {
        double wide; // a double is computed as a float
        memcpy(&wide, &definition[3], sizeof wide);
        words->f = (float)wide;
    } else {
        words->u = definition[3];
    }
}

const char *spirv_file(const Spirv *spirv, SpirvWords line) {
    const char *number = line ? spirv->entries[line[1]].name : "";
    size_t index = strtoul(number, nullptr, 10);
    return *number && index < spirv->file_count ? spirv->files[index] : nullptr;
}

SpirvId spirv_next_function(const Spirv *spirv, SpirvId function) {
    SpirvWords at = function ? spirv_next(spirv_definition(spirv, function)) : spirv->functions;
    while (at < spirv->end && spirv_op(at) != SpvOpFunction) at = spirv_next(at);
    return at < spirv->end ? at[2] : 0;
}

static uint32_t size_of(const Spirv *spirv, SpirvId type) {
    SpirvWords definition = spirv_definition(spirv, type);
    SpvOp op = spirv_op(definition);
    uint64_t size = op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat ||
                    op == SpvOpTypeImage || op == SpvOpTypeSampledImage;
    uint32_t count = spirv_member_count(spirv, type);
    if (op == SpvOpTypeStruct)
        for (uint32_t i = 0; i < count; i++) size += spirv_size(spirv, definition[2 + i]);
    else if (count)
        size = (uint64_t)count * spirv_size(spirv, definition[2]);
    return size < SPIRV_MAX_SIZE ? (uint32_t)size : SPIRV_MAX_SIZE;
}

// glslang adds the parameter types to a function's name: "sdf(vf3;".
static const char *plain_name(Arena *arena, const char *name) {
    return dialect_restore_names(arena, arena_string(arena, name, strcspn(name, "(")));
}

Spirv spirv_index(Arena *arena, const uint32_t *words, size_t count) {
    Spirv spirv = {.begin = words + HEADER_WORDS, .end = words + count, .bound = words[BOUND_WORD]};
    spirv.entries = ARENA_NEW(arena, SpirvEntry, spirv.bound);
    SpirvWords line = nullptr;
    for (SpirvWords at = spirv.begin; at < spirv.end; at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        bool has_result, has_type;
        SpvHasResultAndType(op, &has_result, &has_type);
        if (op == SpvOpLine) line = at;
        if (op == SpvOpDecorate && at[2] == SpvDecorationBuiltIn && at[3] == SpvBuiltInFragCoord)
            spirv.fragment_coordinate = at[1];
        if (op == SpvOpEntryPoint) spirv.main = at[2];
        if (op == SpvOpName || op == SpvOpString)
            spirv.entries[at[1]].name = plain_name(arena, (const char *)&at[2]);
        if (op == SpvOpFunction && !spirv.functions) spirv.functions = at;
        if (!has_result) continue;
        SpirvEntry *entry = &spirv.entries[at[has_type ? 2 : 1]];
        entry->definition = at;
        entry->type = has_type ? at[1] : 0;
        entry->size = has_type ? 0 : size_of(&spirv, at[1]);
        entry->line = line;
    }
    return spirv;
}
