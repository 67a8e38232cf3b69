// The intermediate representation: scalar, immutable and structured. docs/ir.md is its reference.
//
// A function is a flat list of instructions, and a value is the index of the instruction that makes it.
// Regions are bracketed, and hand values out through the instructions that follow their end:
//
//     if %c                         loop
//         %a = ...                      %x = carry %initial      the first value, then what `next` gave
//     else                              %y = ...
//         %b = ...                      next %x, %y
//     end_if                        end_loop %again              goes round again while %again holds
//     %r = merge %c, %a, %b         %r = result %y               %y as the last round left it
//
// Leaves (constant, undefined, parameter, uniform) come first in a finished function, outside every region.

#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef enum IrType { IR_VOID, IR_FLOAT, IR_INT, IR_BOOL } IrType;

// A value at run time. A bool is 0 or 1.
typedef union IrWord {
    float f;
    int32_t i;
    uint32_t u;
} IrWord;

// X(NAME, text, signature, cost, commutes). A signature is the result's type, a colon, and the operands':
// f float, i int, b bool, t any one type, v none; * is any operands. Cost is in rough cycles a vector.
#define IR_OPS(X)                                                                                            \
    X(NONE, "none", "v:", 0, false)                                                                          \
    X(CONSTANT, "constant", "t:", 0, false)   /* immediate: its bits */                                      \
    X(UNDEFINED, "undefined", "t:", 0, false) /* any value will do */                                        \
    X(PARAMETER, "parameter", "t:", 0, false) /* immediate: its position */                                  \
    X(UNIFORM, "uniform", "t:", 0, false)     /* immediate: its slot */                                      \
    X(IF, "if", "v:b", 0, false)              /* immediate: its else */                                      \
    X(ELSE, "else", "v:", 0, false)           /* immediate: its end_if */                                    \
    X(END_IF, "end_if", "v:", 0, false)       /* immediate: its if */                                        \
    X(MERGE, "merge", "t:btt", 1, false)      /* immediate: its if */                                        \
    X(LOOP, "loop", "v:", 0, false)           /* immediate: its end_loop */                                  \
    X(CARRY, "carry", "t:t", 0, false)        /* immediate: its next */                                      \
    X(NEXT, "next", "v:tt", 0, false)                                                                        \
    X(END_LOOP, "end_loop", "v:b", 2, false) /* immediate: its loop */                                       \
    X(RESULT, "result", "t:t", 1, false)     /* immediate: its loop */                                       \
    X(CALL, "call", "v:*", 100, false)       /* immediate: the callee's index in the module */               \
    X(OUTPUT, "output", "t:v", 0, false)     /* immediate: which of the call's outputs */                    \
    X(BURN, "burn", "b:", 1, false)          /* immediate: fuel to spend; false once there is none */        \
    X(TABLE, "table", "t:i", 8, false)       /* immediate: the table; the index is clamped */                \
    X(LOAD, "load", "f:ii", 8, false)        /* immediate: ir_load_source; x and y are clamped */            \
    X(DDX, "ddx", "f:f", 2, false)           /* right less left, in the pixel's 2x2 quad */                  \
    X(DDY, "ddy", "f:f", 2, false)           /* odd row less even */                                         \
    X(LEADER, "leader", "i:i", 4, false)     /* its operand, in this lane or another that is running */      \
    X(SELECT, "select", "t:btt", 1, false)                                                                   \
    X(ADD, "add", "f:ff", 1, true)                                                                           \
    X(SUB, "sub", "f:ff", 1, false)                                                                          \
    X(MUL, "mul", "f:ff", 1, true)                                                                           \
    X(DIV, "div", "f:ff", 6, false)                                                                          \
    X(MIN, "min", "f:ff", 1, true)                                                                           \
    X(MAX, "max", "f:ff", 1, true)                                                                           \
    X(NEG, "neg", "f:f", 1, false)                                                                           \
    X(ABS, "abs", "f:f", 1, false)                                                                           \
    X(FLOOR, "floor", "f:f", 1, false)                                                                       \
    X(TRUNC, "trunc", "f:f", 1, false)                                                                       \
    X(ROUND, "round", "f:f", 1, false) /* halves go to the even neighbour */                                 \
    X(SQRT, "sqrt", "f:f", 9, false)                                                                         \
    X(SIN, "sin", "f:f", 14, false)                                                                          \
    X(COS, "cos", "f:f", 14, false)                                                                          \
    X(ASIN, "asin", "f:f", 24, false)                                                                        \
    X(ACOS, "acos", "f:f", 24, false)                                                                        \
    X(ATAN, "atan", "f:ff", 28, false) /* y, x */                                                            \
    X(EXP2, "exp2", "f:f", 14, false)                                                                        \
    X(LOG2, "log2", "f:f", 20, false)                                                                        \
    X(POW, "pow", "f:ff", 40, false)                                                                         \
    X(LESS, "less", "b:ff", 1, false)                                                                        \
    X(LESS_EQUAL, "less_equal", "b:ff", 1, false)                                                            \
    X(EQUAL, "equal", "b:ff", 1, true)                                                                       \
    X(IADD, "iadd", "i:ii", 1, true)                                                                         \
    X(ISUB, "isub", "i:ii", 1, false)                                                                        \
    X(IMUL, "imul", "i:ii", 1, true)                                                                         \
    X(IDIV, "idiv", "i:ii", 20, false)                                                                       \
    X(UDIV, "udiv", "i:ii", 20, false)                                                                       \
    X(IAND, "iand", "i:ii", 1, true)                                                                         \
    X(IOR, "ior", "i:ii", 1, true)                                                                           \
    X(IXOR, "ixor", "i:ii", 1, true)                                                                         \
    X(SHL, "shl", "i:ii", 1, false)                                                                          \
    X(ISHR, "ishr", "i:ii", 1, false)                                                                        \
    X(USHR, "ushr", "i:ii", 1, false)                                                                        \
    X(ILESS, "iless", "b:ii", 1, false)                                                                      \
    X(ULESS, "uless", "b:ii", 1, false)                                                                      \
    X(IEQUAL, "iequal", "b:ii", 1, true)                                                                     \
    X(AND, "and", "b:bb", 1, true)                                                                           \
    X(OR, "or", "b:bb", 1, true)                                                                             \
    X(NOT, "not", "b:b", 1, false)                                                                           \
    X(FLOAT_TO_INT, "float_to_int", "i:f", 4, false)                                                         \
    X(FLOAT_TO_UINT, "float_to_uint", "i:f", 4, false)                                                       \
    X(INT_TO_FLOAT, "int_to_float", "f:i", 1, false)                                                         \
    X(UINT_TO_FLOAT, "uint_to_float", "f:i", 1, false)                                                       \
    X(FLOAT_BITS, "float_bits", "i:f", 0, false)                                                             \
    X(BITS_FLOAT, "bits_float", "f:i", 0, false)

typedef enum IrOp {
#define IR_OP_NAME(name, ...) IR_##name,
    IR_OPS(IR_OP_NAME)
#undef IR_OP_NAME
        IR_OP_COUNT
} IrOp;

typedef struct IrOpInfo {
    const char *name, *signature;
    int cost;
    bool commutes;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];

static inline bool ir_is_leaf(IrOp op) { return op >= IR_CONSTANT && op <= IR_UNIFORM; }
// Arithmetic depends on its operands alone, and ir_compute defines it.
static inline bool ir_is_arithmetic(IrOp op) { return op >= IR_SELECT; }
// The type that a signature's letter names, or IR_VOID.
IrType ir_signature_type(char letter);
// Conversions from float saturate at the floats nearest to the integer's range that lie inside it.
#define IR_LOWEST_INT (-2147483648.0F)
#define IR_HIGHEST_INT 2147483520.0F
#define IR_HIGHEST_UINT 4294967040.0F
// The meaning of an arithmetic op, which every device is held to.
IrWord ir_compute(IrOp op, IrWord a, IrWord b, IrWord c);

// Instruction 0 of every function is `none`, so the value 0 means no value.
typedef uint32_t IrValue;
// An index into the module's sites; 0 is nowhere.
typedef uint32_t IrSiteId;

// A line of source, and the chain of calls that led there. In the renderer it has just the function.
typedef struct IrSite {
    const char *file, *function;
    int line;
    IrSiteId caller;
} IrSite;

typedef struct IrInstruction {
    IrOp op;
    IrType type;
    uint32_t immediate;
    IrSiteId site;
    uint32_t operand_count;
    const IrValue *operands;
} IrInstruction;

// A CPU fetches this many words of a table together, where a mask keeps them inside it: (x & mask) + offset.
enum { IR_TABLE_ROW = 4 };

typedef struct IrTable {
    const IrWord *words;
    uint32_t count;
} IrTable;

typedef struct IrModule IrModule;

// A pure function of its parameters, the uniforms and the images. A kernel is one that takes a pixel's
// x and y, as ints, and whose outputs are that pixel's channels.
typedef struct IrFunction {
    IrModule *module;
    const char *name;
    const IrInstruction *instructions;
    uint32_t count;
    const IrType *parameters;
    uint32_t parameter_count;
    const IrValue *outputs;
    uint32_t output_count;
    bool sparse;   // a hint on a finished kernel: few neighbouring pixels make each of its calls
    bool has_gaps; // another: a pixel whose first output is 0.0 is never used, and need not be stored
} IrFunction;

// What functions share. Start from ir_module_create.
struct IrModule {
    Arena *arena;
    ARRAY(const IrFunction *) callees;
    ARRAY(IrTable) tables;
    ARRAY(IrSite) sites;
};

enum {
    IR_MAX_IMAGES = 8,    // that one kernel reads
    IR_MAX_CHANNELS = 15, // in an image
    // What each call of a function may `burn`. The first burn that fails records its site as the run's
    // fault, and once there is a fault, calls start with no fuel.
    IR_FUEL = 1 << 20,
};

static inline uint32_t ir_load_source(uint32_t image, uint32_t channel) {
    return image * IR_MAX_CHANNELS + channel;
}

// An index out of range means the nearest element.
static inline uint32_t ir_clamp_index(int32_t index, uint32_t count) {
    return index < 0 ? 0 : (uint32_t)index < count ? (uint32_t)index : count - 1;
}

IrModule *ir_module_create(Arena *arena);
// Each returns the index by which instructions name the thing.
uint32_t ir_module_add_callee(IrModule *module, const IrFunction *function);
uint32_t ir_module_add_table(IrModule *module, const IrWord *words, uint32_t count);
IrSiteId ir_module_add_site(IrModule *module, IrSite site);

// The end_if of the branch that begins at `branch`.
static inline IrValue ir_branch_end(const IrFunction *function, IrValue branch) {
    return function->instructions[function->instructions[branch].immediate].immediate;
}
// The first instruction from `at` on that is not an `op`: it finds the end of a run of merges, carries or
// results.
static inline IrValue ir_skip(const IrFunction *function, IrValue at, IrOp op) {
    while (at < function->count && function->instructions[at].op == op) at++;
    return at;
}
// What a carry is in the next round.
static inline IrValue ir_next_value(const IrFunction *function, IrValue carry) {
    return function->instructions[function->instructions[carry].immediate].operands[1];
}

// Of the instructions from `begin` up to `end`, counting each loop's body once.
int ir_cost(const IrFunction *function, IrValue begin, IrValue end);
// Roughly the machine instructions that a function becomes. At the limit, LLVM takes about 2 GB to compile
// it.
size_t ir_size(const IrFunction *function);
enum { IR_MAX_SIZE = 500000 };
#define IR_SIZE_LIMIT "the limit is 500,000 operations in one function, where a sine counts as 14"
// How many operands and outputs name each value.
uint32_t *ir_count_uses(Arena *arena, const IrFunction *function);
bool ir_contains(const IrFunction *function, IrOp op);

// Returns null, or the first rule that the function breaks.
const char *ir_validate(Arena *arena, const IrFunction *function);
// Appends the function as text, and the tables that it reads; with `sites`, each line's file and line too.
void ir_print(Text *text, const IrFunction *function, bool sites);
