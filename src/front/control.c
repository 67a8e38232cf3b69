// Turns SPIR-V's blocks into nested regions. The IR has no jumps, so break, continue and return clear the
// `running` cell, and whatever follows them is wrapped in `if (running)`.
//
// A path that leaves a loop parks the loop's variables in exit cells and leaves the variables themselves
// undefined. A counter therefore never merges with its older self, and stays the same for every lane.

#include "front/lower.h"

#include <stdlib.h>

typedef struct Loop {
    SpirvId merge, continue_target;
    Cell continued;
    ARRAY(Cell) written;
    Cell first_exit; // one for each written cell
} Loop;

typedef struct Activation {
    Cell returned, first_result;
    uint32_t result_size;
} Activation;

// Where a walk is, and where jumps from there may go.
typedef struct Walk {
    Lowering *lowering;
    const Activation *activation;
    const Loop *loop;
    SpirvId switch_merge;
    Cell left_switch;
    SpirvId label, stop; // the walk runs from the one until it reaches the other
} Walk;

typedef void Action(Walk walk);

static void walk_blocks(Walk walk);
static void do_nothing(Walk) {}

static void set_flag(Lowering *lowering, Cell cell, bool value) {
    cells_write(lowering, cell, ir_bool(lowering->builder, value));
}
static Cell push_flag(Lowering *lowering) { return cells_push(lowering, ir_bool(lowering->builder, false)); }
static IrValue running(const Lowering *lowering) { return cells_read(lowering, lowering->running); }

// Paths that left by setting `flag` run again from here.
static void resume(Lowering *lowering, Cell flag) {
    cells_write(lowering, lowering->running,
                ir_binary(lowering->builder, IR_OR, running(lowering), cells_read(lowering, flag)));
}

static void descend(Lowering *lowering) {
    if (++lowering->depth > MAX_NESTING)
        lower_fail(lowering, "calls, branches and early exits are nested over 2,000 deep");
}

static void merge_changes(Lowering *lowering, IrValue branch, CellChanges then_side, CellChanges else_side) {
    for (size_t a = 0, b = 0; a < then_side.count || b < else_side.count;) {
        Cell then_cell = a < then_side.count ? then_side.items[a].cell : UINT32_MAX;
        Cell else_cell = b < else_side.count ? else_side.items[b].cell : UINT32_MAX;
        Cell cell = then_cell < else_cell ? then_cell : else_cell;
        IrValue then_value = cell == then_cell ? then_side.items[a++].value : cells_read(lowering, cell);
        IrValue else_value = cell == else_cell ? else_side.items[b++].value : cells_read(lowering, cell);
        cells_write(lowering, cell, ir_merge(lowering->builder, branch, then_value, else_value));
    }
}

static void branch(IrValue condition, Action *then_action, Walk then_walk, Action *else_action,
                   Walk else_walk) {
    Lowering *lowering = then_walk.lowering;
    IrBuilder *builder = lowering->builder;
    IrWord word;
    if (ir_is_constant(builder, condition, &word)) {
        (word.u ? then_action : else_action)(word.u ? then_walk : else_walk);
        return;
    }
    descend(lowering);
    Checkpoint checkpoint = cells_checkpoint(lowering);
    IrValue region = ir_if(builder, condition);
    then_action(then_walk);
    CellChanges then_side = cells_roll_back(lowering, checkpoint);
    ir_else(builder, region);
    else_action(else_walk);
    CellChanges else_side = cells_roll_back(lowering, checkpoint);
    ir_end_if(builder, region);
    merge_changes(lowering, region, then_side, else_side);
    lowering->depth--;
}

static void start_running(Walk walk) {
    set_flag(walk.lowering, walk.lowering->running, true);
    walk_blocks(walk);
}

static void stop_running(Walk walk) { set_flag(walk.lowering, walk.lowering->running, false); }
static void walk_if_running(Walk walk) {
    branch(running(walk.lowering), start_running, walk, stop_running, walk);
}

static Walk between(Walk walk, SpirvId label, SpirvId stop) {
    walk.label = label;
    walk.stop = stop;
    return walk;
}

// Leaves the innermost loop, or if there is none the function.
static void leave(Walk walk) {
    Lowering *lowering = walk.lowering;
    for (size_t i = 0; walk.loop && i < walk.loop->written.count; i++) {
        Cell cell = walk.loop->written.items[i];
        IrValue value = cells_read(lowering, cell);
        cells_write(lowering, walk.loop->first_exit + (Cell)i, value);
        cells_write(lowering, cell, ir_undefined(lowering->builder, ir_type(lowering->builder, value)));
    }
    stop_running(walk);
}

static void lower_return(Walk walk, const IrValue *result) {
    for (uint32_t i = 0; result && i < walk.activation->result_size; i++)
        cells_write(walk.lowering, walk.activation->first_result + i, result[i]);
    set_flag(walk.lowering, walk.activation->returned, true);
    leave(walk);
}

// Callers go on, with zero for a result, as the pixel's neighbours may need their derivatives.
static void lower_discard(Walk walk) {
    Lowering *lowering = walk.lowering;
    for (Cell cell = walk.activation->first_result, i = 0; i < walk.activation->result_size; i++, cell++)
        cells_write(lowering, cell,
                    ir_constant(lowering->builder, ir_type(lowering->builder, cells_read(lowering, cell)),
                                (IrWord){}));
    set_flag(lowering, lowering->discarded, true);
    lower_return(walk, nullptr);
}

// ---- Loops ----

static void note_written(Lowering *lowering, Loop *loop, SpirvId pointer, bool globals_only, bool *seen) {
    const Spirv *spirv = lowering->spirv;
    while (spirv_op(spirv_definition(spirv, pointer)) == SpvOpAccessChain)
        pointer = spirv_definition(spirv, pointer)[3];
    SpirvWords root = spirv_definition(spirv, pointer);
    SpirvWords type = spirv_definition(spirv, root[1]);
    bool is_variable = spirv_op(type) == SpvOpTypePointer && type[2] != SpvStorageClassUniformConstant;
    if (!is_variable || seen[pointer] || (globals_only && root > spirv->functions)) return;
    seen[pointer] = true;
    for (uint32_t i = 0; i < lower_size(lowering, pointer); i++)
        ARRAY_PUSH(lowering->arena, &loop->written, *lowering->pointers[pointer].targets + i);
}

// Lists the cells that the instructions from `at` may write, up to the label `stop` or the function's end.
// glslang lays the blocks of a loop out together, before its merge block.
static void find_written(Lowering *lowering, Loop *loop, SpirvWords at, SpirvId stop, bool *seen) {
    for (; spirv_op(at) != SpvOpFunctionEnd && (spirv_op(at) != SpvOpLabel || at[1] != stop);
         at = spirv_next(at)) {
        lowering->steps++;
        if (spirv_op(at) == SpvOpStore) note_written(lowering, loop, at[1], !stop, seen);
        if (spirv_op(at) == SpvOpExtInst) note_written(lowering, loop, at[spirv_length(at) - 1], !stop, seen);
        if (spirv_op(at) != SpvOpFunctionCall) continue;
        for (uint32_t i = 4; i < spirv_length(at); i++) note_written(lowering, loop, at[i], !stop, seen);
        if (seen[at[3]]) continue;
        seen[at[3]] = true;
        find_written(lowering, loop, spirv_definition(lowering->spirv, at[3]), 0, seen);
    }
}

static Loop describe_loop(Walk walk, SpirvWords loop_merge) {
    Lowering *lowering = walk.lowering;
    Loop loop = {.merge = loop_merge[1], .continue_target = loop_merge[2]};
    Arena arena = {};
    find_written(lowering, &loop, loop_merge, loop.merge, ARENA_NEW(&arena, bool, lowering->spirv->bound));
    arena_free(&arena);
    ARRAY_PUSH(lowering->arena, &loop.written, walk.activation->returned);
    ARRAY_PUSH(lowering->arena, &loop.written, lowering->discarded);
    for (uint32_t i = 0; i < walk.activation->result_size; i++)
        ARRAY_PUSH(lowering->arena, &loop.written, walk.activation->first_result + i);
    return loop;
}

// glslang's loop headers hold nothing but the OpLoopMerge and a branch into the loop.
static void lower_loop(Walk outer, SpirvId header, SpirvWords loop_merge) {
    Lowering *lowering = outer.lowering;
    IrBuilder *builder = lowering->builder;
    if (++lowering->loop_depth > MAX_LOOP_DEPTH)
        lower_fail(lowering, "loops are nested too deep: the limit is 100");
    Loop loop = describe_loop(outer, loop_merge);
    size_t count = loop.written.count;
    IrValue *carries = ARENA_NEW(lowering->arena, IrValue, count),
            *exits = ARENA_NEW(lowering->arena, IrValue, count);
    Checkpoint checkpoint = cells_checkpoint(lowering);
    IrValue region = ir_loop(builder);
    loop.continued = push_flag(lowering);
    loop.first_exit = (Cell)lowering->cells.count;
    for (size_t i = 0; i < count; i++) {
        carries[i] = ir_carry(builder, cells_read(lowering, loop.written.items[i]));
        cells_write(lowering, loop.written.items[i], carries[i]);
        cells_push(lowering, ir_undefined(builder, ir_type(builder, carries[i])));
    }
    set_flag(lowering, outer.activation->returned, false); // or this path would not be running

    Walk walk = {.lowering = lowering, .activation = outer.activation, .loop = &loop};
    walk_blocks(between(walk, spirv_next(loop_merge)[1], loop.continue_target));
    resume(lowering, loop.continued);
    loop.continue_target = 0;
    walk_if_running(between(walk, loop_merge[2], header));

    for (size_t i = 0; i < count; i++) {
        ir_next(builder, carries[i], cells_read(lowering, loop.written.items[i]));
        exits[i] = cells_read(lowering, loop.first_exit + (Cell)i);
    }
    ir_end_loop(builder, region, running(lowering));
    lowering->loop_depth--;
    cells_roll_back(lowering, checkpoint);
    for (size_t i = 0; i < count; i++)
        cells_write(lowering, loop.written.items[i], ir_result(builder, region, exits[i]));
    branch(cells_read(lowering, outer.activation->returned), leave, outer, do_nothing, outer);
}

// ---- Switches ----

static int compare_ids(const void *a, const void *b) {
    return (int)*(const SpirvId *)a - (int)*(const SpirvId *)b;
}

// Whether the selector sends control to `label`.
static IrValue selects_case(Lowering *lowering, SpirvWords instruction, SpirvId label) {
    IrBuilder *builder = lowering->builder;
    bool is_default = label == instruction[2];
    IrValue any = ir_bool(builder, false);
    for (uint32_t i = 3; i < spirv_length(instruction); i += 2) {
        if ((instruction[i + 1] == label) == is_default) continue;
        any = ir_binary(builder, IR_OR, any,
                        ir_binary(builder, IR_IEQUAL, *lower_value(lowering, instruction[1]),
                                  ir_int(builder, (int32_t)instruction[i])));
    }
    return is_default ? ir_unary(builder, IR_NOT, any) : any;
}

// Each case runs if the one before fell into it or the selector names it. glslang numbers them in source
// order.
static void lower_switch(Walk walk, SpirvWords instruction, SpirvId merge) {
    Lowering *lowering = walk.lowering;
    uint32_t count = (spirv_length(instruction) - 1) / 2;
    SpirvId *labels = ARENA_NEW(lowering->arena, SpirvId, count);
    for (uint32_t i = 0; i < count; i++) labels[i] = instruction[2 + 2 * i];
    qsort(labels, count, sizeof *labels, compare_ids);
    while (count && labels[count - 1] == merge) count--;
    walk.switch_merge = merge;
    walk.left_switch =
        cells_push(lowering, instruction[2] == merge ? selects_case(lowering, instruction, merge)
                                                     : ir_bool(lowering->builder, false));
    stop_running(walk);
    for (uint32_t i = 0; i < count; i++) {
        SpirvId next = i + 1 < count ? labels[i + 1] : 0;
        if (labels[i] == next) continue;
        resume(lowering, cells_push(lowering, selects_case(lowering, instruction, labels[i])));
        walk_if_running(between(walk, labels[i], next));
    }
    resume(lowering, walk.left_switch);
}

// ---- Blocks ----

// A phi is a variable that each block before it sets as it ends.
static void set_phis(Lowering *lowering, SpirvId from, SpirvId to) {
    SpirvWords at = spirv_next(spirv_definition(lowering->spirv, to));
    for (; spirv_op(at) == SpvOpPhi || spirv_op(at) == SpvOpLine; at = spirv_next(at))
        for (uint32_t i = 3; spirv_op(at) == SpvOpPhi && i < spirv_length(at); i += 2)
            if (at[i + 1] == from) cells_store(lowering, at[2], lower_value(lowering, at[i]));
}

// Whether the branch to walk.label ends the walk, as it does by reaching its stop or by jumping out.
static bool ends_walk(Walk walk) {
    if (walk.label == walk.stop) return true;
    bool continues = walk.loop && walk.label == walk.loop->continue_target;
    if (walk.loop && walk.label == walk.loop->merge) {
        leave(walk);
    } else if (continues || walk.label == walk.switch_merge) {
        set_flag(walk.lowering, continues ? walk.loop->continued : walk.left_switch, true);
        stop_running(walk);
    } else {
        return false;
    }
    return true;
}

static bool is_control(SpvOp op) { return op >= SpvOpLoopMerge && op <= SpvOpUnreachable; }

// Lowers the block at walk.label with any construct that it heads, and returns the label that follows, or 0.
static SpirvId lower_block(Walk walk) {
    Lowering *lowering = walk.lowering;
    SpirvWords at = spirv_next(spirv_definition(lowering->spirv, walk.label));
    for (; !is_control(spirv_op(at)); at = spirv_next(at)) lower_instruction(lowering, at);
    SpirvId merge = spirv_op(at) == SpvOpSelectionMerge || spirv_op(at) == SpvOpLoopMerge ? at[1] : 0;
    if (spirv_op(at) == SpvOpSelectionMerge) at = spirv_next(at);
    SpirvId stop = merge ? merge : walk.stop;
    switch (spirv_op(at)) {
    case SpvOpBranch: set_phis(lowering, walk.label, at[1]); return at[1];
    case SpvOpBranchConditional:
        if (merge) set_phis(lowering, walk.label, merge);
        branch(*lower_value(lowering, at[1]), walk_blocks, between(walk, at[2], stop), walk_blocks,
               between(walk, at[3], stop));
        break;
    case SpvOpLoopMerge: lower_loop(walk, walk.label, at); break;
    case SpvOpSwitch: lower_switch(walk, at, merge); break;
    case SpvOpReturnValue: lower_return(walk, lower_value(lowering, at[1])); break;
    case SpvOpKill: lower_discard(walk); break;
    default: lower_return(walk, nullptr); break;
    }
    return merge;
}

static void walk_blocks(Walk walk) {
    while (!ends_walk(walk) && (walk.label = lower_block(walk))) {
        IrWord word;
        if (ir_is_constant(walk.lowering->builder, running(walk.lowering), &word) && word.u) continue;
        walk_if_running(walk);
        return;
    }
}

void control_run_function(Lowering *lowering, SpirvId function, IrValue *result) {
    const Spirv *spirv = lowering->spirv;
    size_t cell_count = lowering->cells.count;
    Activation activation = {.returned = push_flag(lowering), .result_size = lower_size(lowering, function)};
    activation.first_result = (Cell)lowering->cells.count;
    for (uint32_t i = 0; i < activation.result_size; i++)
        cells_push(lowering, ir_undefined(lowering->builder,
                                          spirv_scalar_type(spirv, spirv->entries[function].type, i)));
    SpirvId first_block = 0;
    for (SpirvWords at = spirv_definition(spirv, function); spirv_op(at) != SpvOpFunctionEnd;
         at = spirv_next(at)) {
        if (spirv_op(at) == SpvOpLabel && !first_block) first_block = at[1];
        if (spirv_op(at) == SpvOpPhi) cells_declare(lowering, at[2], at[1]);
    }
    descend(lowering);
    walk_blocks((Walk){.lowering = lowering, .activation = &activation, .label = first_block});
    lowering->depth--;
    for (uint32_t i = 0; i < activation.result_size; i++)
        result[i] = cells_read(lowering, activation.first_result + i);
    set_flag(lowering, lowering->running, true);
    lowering->cells.count = cell_count;
}
