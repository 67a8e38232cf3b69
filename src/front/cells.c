// Variables during lowering. An index that is not constant becomes a table lookup if all that it chooses
// among is constant, and otherwise a tree of selects, which folds away if the loop around it is unrolled.

#include "front/lower.h"

#include <stdlib.h>

// Each number that a write may reach becomes a register, and allocating those takes time with their square.
enum { MOST_ADDRESSED = 2048 };

Cell cells_push(Lowering *lowering, IrValue value) {
    ARRAY_PUSH(lowering->arena, &lowering->cells, value);
    return (Cell)lowering->cells.count - 1;
}

Cell cells_declare(Lowering *lowering, SpirvId id, SpirvId type) {
    Cell first = (Cell)lowering->cells.count;
    uint32_t size = spirv_size(lowering->spirv, type);
    if (first + size >= SPIRV_MAX_SIZE)
        lower_fail(lowering, "the variables are too large: the limit is a million numbers in all");
    lowering->steps += size / 16;
    for (uint32_t i = 0; i < size; i++)
        cells_push(lowering,
                   ir_constant(lowering->builder, spirv_scalar_type(lowering->spirv, type, i), (IrWord){}));
    lowering->pointers[id] =
        (Pointer){.targets = arena_copy(lowering->arena, &first, sizeof first), .target_count = 1};
    return first;
}

void cells_write(Lowering *lowering, Cell cell, IrValue value) {
    if (cells_read(lowering, cell) == value) return;
    ARRAY_PUSH(lowering->arena, &lowering->journal, (CellWrite){cell, cells_read(lowering, cell)});
    lowering->cells.items[cell] = value;
}

Checkpoint cells_checkpoint(const Lowering *lowering) {
    return (Checkpoint){lowering->journal.count, lowering->cells.count};
}

static int compare_cells(const void *a, const void *b) {
    return (int)((const CellWrite *)a)->cell - (int)((const CellWrite *)b)->cell;
}

CellChanges cells_roll_back(Lowering *lowering, Checkpoint checkpoint) {
    const CellWrite *journal = lowering->journal.items;
    CellChanges changes = {};
    for (size_t i = checkpoint.journal_count; i < lowering->journal.count; i++) {
        Cell cell = journal[i].cell;
        if (cell >= checkpoint.cell_count || !cells_read(lowering, cell)) continue;
        ARRAY_PUSH(lowering->arena, &changes, (CellWrite){cell, cells_read(lowering, cell)});
        lowering->cells.items[cell] = 0; // marks it as listed, until it is restored below
    }
    while (lowering->journal.count > checkpoint.journal_count) {
        CellWrite write = journal[--lowering->journal.count];
        if (write.cell < checkpoint.cell_count) lowering->cells.items[write.cell] = write.value;
    }
    lowering->cells.count = checkpoint.cell_count;
    if (changes.count) qsort(changes.items, changes.count, sizeof *changes.items, compare_cells);
    return changes;
}

static IrValue clamp_index(IrBuilder *builder, IrValue index, uint32_t count) {
    IrValue zero = ir_int(builder, 0), last = ir_int(builder, (int32_t)count - 1);
    index = ir_select(builder, ir_binary(builder, IR_ILESS, index, zero), zero, index);
    return ir_select(builder, ir_binary(builder, IR_ILESS, last, index), last, index);
}

// Steps a pointer into `count` members from each target, `stride` apart from `offset` on.
static Pointer spread(Lowering *lowering, Pointer pointer, uint32_t offset, uint32_t count, uint32_t stride) {
    Cell *targets = ARENA_NEW(lowering->arena, Cell, (size_t)pointer.target_count * count);
    for (uint32_t i = 0; i < pointer.target_count * count; i++)
        targets[i] = pointer.targets[i / count] + offset + i % count * stride;
    return (Pointer){targets, pointer.target_count * count, pointer.selector};
}

void cells_access(Lowering *lowering, SpirvWords access_chain) {
    const Spirv *spirv = lowering->spirv;
    IrBuilder *builder = lowering->builder;
    Pointer pointer = lowering->pointers[access_chain[3]];
    SpirvId type = spirv_pointee(spirv, spirv->entries[access_chain[3]].type);
    for (uint32_t i = 4; i < spirv_length(access_chain); i++) {
        uint32_t count = spirv_member_count(spirv, type), offset = 0;
        if (!count) lower_fail(lowering, "an array with no fixed size is not supported");
        IrValue index = clamp_index(builder, *lower_value(lowering, access_chain[i]), count);
        IrWord word;
        bool constant = ir_is_constant(builder, index, &word);
        type = spirv_member(spirv, type, constant ? word.u : 0, &offset);
        pointer = spread(lowering, pointer, offset, constant ? 1 : count, spirv_size(spirv, type));
        if (constant) continue;
        IrValue outer = pointer.selector ? pointer.selector : ir_int(builder, 0);
        pointer.selector = ir_binary(
            builder, IR_IADD, ir_binary(builder, IR_IMUL, outer, ir_int(builder, (int32_t)count)), index);
    }
    lowering->pointers[access_chain[2]] = pointer;
}

static IrValue select_among(IrBuilder *builder, const IrValue *options, uint32_t begin, uint32_t end,
                            IrValue index) {
    if (end - begin == 1) return options[begin];
    uint32_t middle = (begin + end) / 2;
    IrValue low = select_among(builder, options, begin, middle, index),
            high = select_among(builder, options, middle, end, index);
    return ir_select(builder, ir_binary(builder, IR_ILESS, index, ir_int(builder, (int32_t)middle)), low,
                     high);
}

IrValue cells_pick(Lowering *lowering, const IrValue *options, uint32_t count, IrValue index) {
    enum { SMALLEST_TABLE = 5 };
    IrBuilder *builder = lowering->builder;
    IrWord *words = ARENA_NEW(lowering->arena, IrWord, count);
    bool constant = count >= SMALLEST_TABLE;
    for (uint32_t i = 0; i < count && constant; i++)
        constant = ir_is_constant(builder, options[i], &words[i]);
    lowering->steps += count / 16;
    if (!constant) return select_among(builder, options, 0, count, index);
    return ir_table(builder, ir_type(builder, *options), ir_module_add_table(builder->module, words, count),
                    index);
}

void cells_load(Lowering *lowering, SpirvId pointer, IrValue *values) {
    Pointer from = lowering->pointers[pointer];
    lowering->steps += (size_t)from.target_count * lower_size(lowering, pointer) / 4;
    IrValue *options = from.selector ? ARENA_NEW(lowering->arena, IrValue, from.target_count) : nullptr;
    for (uint32_t i = 0, size = lower_size(lowering, pointer); i < size; i++) {
        for (uint32_t j = 0; options && j < from.target_count; j++)
            options[j] = cells_read(lowering, from.targets[j] + i);
        values[i] = options ? cells_pick(lowering, options, from.target_count, from.selector)
                            : cells_read(lowering, *from.targets + i);
    }
}

void cells_store(Lowering *lowering, SpirvId pointer, const IrValue *values) {
    IrBuilder *builder = lowering->builder;
    Pointer to = lowering->pointers[pointer];
    if (to.selector && (size_t)to.target_count * lower_size(lowering, pointer) > MOST_ADDRESSED)
        lower_fail(lowering,
                   "this array is too large to set at a variable index: the limit is 2,048 numbers");
    lowering->steps += (size_t)to.target_count * lower_size(lowering, pointer) / 4;
    for (uint32_t j = 0; j < to.target_count; j++) {
        IrValue chosen =
            to.selector ? ir_binary(builder, IR_IEQUAL, to.selector, ir_int(builder, (int32_t)j)) : 0;
        for (uint32_t i = 0, size = lower_size(lowering, pointer); i < size; i++) {
            Cell cell = to.targets[j] + i;
            cells_write(lowering, cell,
                        chosen ? ir_select(builder, chosen, values[i], cells_read(lowering, cell))
                               : values[i]);
        }
    }
}
