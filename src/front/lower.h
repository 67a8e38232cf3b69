// SPIR-V becomes IR by symbolic execution: variables are cells that hold IR values, so calls are inlined and
// pointers vanish as the walk goes. cells.c keeps the variables, control.c walks the blocks, operations.c and
// builtins.c do the arithmetic, and lower.c ties them together.

#pragma once

#include "front/program.h"

#include <setjmp.h>

// The first counts dead code too.
enum { MAX_INSTRUCTIONS = 4 * IR_MAX_SIZE, MAX_NESTING = 2000, MAX_LOOP_DEPTH = 100 };

typedef uint32_t Cell;
typedef struct OutlinedFunction OutlinedFunction;

// Where a pointer may lead. With a run-time index it has several targets, and `selector` picks one.
typedef struct Pointer {
    const Cell *targets;
    uint32_t target_count;
    IrValue selector;
} Pointer;

typedef struct CellWrite {
    Cell cell;
    IrValue value;
} CellWrite;

// What links->caller leaves for the function that it calls.
typedef struct CallContext {
    SpirvId awaited;                    // the function, while its caller runs
    const IrValue *globals, *arguments; // Null before the call
} CallContext;

typedef struct Lowering {
    const FrontProgram *program;
    const Spirv *spirv;
    const FrontLinks *links;
    IrBuilder *builder;
    Arena *arena;

    IrValue **values;         // for each id, its scalars
    Pointer *pointers;        // for each id of a pointer or a phi
    ARRAY(IrValue) cells;     // a stack: globals, then the locals of each call in progress
    ARRAY(CellWrite) journal; // what each write replaced, so that a branch can be undone
    Cell running;             // false on paths that have left by break, continue or return

    Cell discarded;
    Cell global_count;
    CallContext context;
    OutlinedFunction *outlined;     // for each id of a function; null if all are inlined
    Arena *outline_arena;           // which outlasts every callee's
    IrValue fragment_coordinate[4]; // zeros outside a fragment shader

    IrSite site;
    size_t steps;
    int depth, loop_depth;
    IsomarchError *error;
    jmp_buf failure;
} Lowering;

// lower.c
[[noreturn]] void lower_fail(Lowering *lowering, const char *message);
const IrValue *lower_value(Lowering *lowering, SpirvId id);
// Copies a value's scalars, and returns their end.
IrValue *lower_copy(Lowering *lowering, IrValue *to, SpirvId id);
uint32_t lower_size(const Lowering *lowering, SpirvId id);
// Room for the scalars of an instruction's result.
IrValue *lower_define(Lowering *lowering, SpirvWords instruction);
// Any instruction but those of control flow.
void lower_instruction(Lowering *lowering, SpirvWords instruction);

bool lower_is_pointer(const Lowering *lowering, SpirvId id);
// The scalars of a call's arguments, with pointers read.
const IrValue *lower_arguments(Lowering *lowering, SpirvWords call);
void lower_bind_parameters(Lowering *lowering, SpirvId function, const IrValue *scalars);
void lower_run_function(Lowering *lowering, SpirvId function, IrValue *result);
void lower_read_parameters(Lowering *lowering, SpirvId function, IrValue *scalars);

// outline.c
void outline_choose(Lowering *lowering, SpirvId root);
// False if the call is to be inlined.
bool outline_call(Lowering *lowering, SpirvWords instruction, IrValue *result);

// cells.c
Cell cells_push(Lowering *lowering, IrValue value);
// Gives `id` cells for a value of `type`, all zero, and returns the first.
Cell cells_declare(Lowering *lowering, SpirvId id, SpirvId type);
static inline IrValue cells_read(const Lowering *lowering, Cell cell) { return lowering->cells.items[cell]; }
void cells_write(Lowering *lowering, Cell cell, IrValue value);
void cells_access(Lowering *lowering, SpirvWords access_chain);
void cells_load(Lowering *lowering, SpirvId pointer, IrValue *values);
void cells_store(Lowering *lowering, SpirvId pointer, const IrValue *values);
// options[index], with the index clamped.
IrValue cells_pick(Lowering *lowering, const IrValue *options, uint32_t count, IrValue index);

typedef struct Checkpoint {
    size_t journal_count, cell_count;
} Checkpoint;
// In order of cell.
typedef ARRAY(CellWrite) CellChanges;

Checkpoint cells_checkpoint(const Lowering *lowering);
// Undoes all since the checkpoint, and returns what the cells that it knew had become.
CellChanges cells_roll_back(Lowering *lowering, Checkpoint checkpoint);

// control.c: runs a function whose parameters are bound.
void control_run_function(Lowering *lowering, SpirvId function, IrValue *result);

// operations.c: false if the instruction is not one that it knows.
bool operations_lower(Lowering *lowering, SpirvWords instruction);
IrValue operations_dot(IrBuilder *builder, const IrValue *a, const IrValue *b, uint32_t count);

// context.c
void context_capture(Lowering *lowering, const IrValue *arguments);
// Outside every region: sets the globals, and changes the arguments, to what was captured.
void context_restore(Lowering *lowering, IrValue *arguments, uint32_t argument_count);

// packing.c: each returns false or 0 for a function or an op that is not its own.
bool packing_lower(IrBuilder *builder, uint32_t function, const IrValue *argument, IrValue *result);
IrValue packing_find_bit(IrBuilder *builder, uint32_t function, IrValue a);
IrValue packing_move_bits(IrBuilder *builder, SpvOp op, const IrValue operands[4]);

// textures.c: false if the instruction is not one that it knows.
bool textures_lower(Lowering *lowering, SpirvWords instruction);

// builtins.c: the GLSL.std.450 set.
void builtins_lower(Lowering *lowering, SpirvWords instruction);
