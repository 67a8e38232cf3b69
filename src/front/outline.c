// Keeps a large function that is called from many places as a callee, since compile time grows faster than
// code does. Its inputs are its arguments and the globals that it mentions, and its outputs its result and
// those inputs that it changes. There is one version for each set of inputs that are constant.

#include "front/lower.h"

#include <string.h>

// In rough scalar operations: below the first a call costs too much, and below the second it saves too
// little.
enum { SMALLEST_CALLEE = 100, SMALLEST_SAVING = 1500, HUGE_SIZE = 1 << 30 };

typedef struct Version {
    const struct Version *next;
    const IrInstruction *inputs; // each a leaf that is compiled in, or `none` for a parameter
    const bool *changes;         // for each input
    uint32_t callee;
} Version;

struct OutlinedFunction {
    uint64_t size, copies; // with its calls inlined; in the whole shader
    bool is_kept;
    ARRAY(Cell) globals; // once it has a version
    const Version *versions;
};

typedef ARRAY(SpirvId) Order;

// ---- Choosing ----

static uint64_t capped(uint64_t value) { return value < HUGE_SIZE ? value : HUGE_SIZE; }

// Also lists the functions, each after those that it calls.
static uint64_t measure(Lowering *lowering, SpirvId function, Order *order, int depth) {
    OutlinedFunction *entry = &lowering->outlined[function];
    if (entry->size || depth > MAX_NESTING) return entry->size;
    uint64_t size = 1;
    for (SpirvWords at = spirv_definition(lowering->spirv, function); spirv_op(at) != SpvOpFunctionEnd;
         at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        if (op == SpvOpFunctionCall) size += measure(lowering, at[3], order, depth + 1);
        if (op >= SpvOpConvertFToU && op <= SpvOpBitCount) size += lower_size(lowering, at[3]);
        if (op == SpvOpExtInst) size += (uint64_t)4 * lower_size(lowering, at[5]);
        if (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageFetch) size += SMALLEST_CALLEE;
    }
    ARRAY_PUSH(lowering->arena, order, function);
    return entry->size = capped(size);
}

void outline_choose(Lowering *lowering, SpirvId root) {
    lowering->outlined = ARENA_NEW(lowering->arena, OutlinedFunction, lowering->spirv->bound);
    lowering->outline_arena = lowering->arena;
    Order order = {};
    // Past this, the work of running it would be absurd too, and inlining refuses it.
    if (measure(lowering, root, &order, 0) > 16U * MAX_INSTRUCTIONS) return;
    lowering->outlined[root].copies = 1;
    while (order.count) {
        SpirvId function = order.items[--order.count];
        OutlinedFunction *entry = &lowering->outlined[function];
        entry->is_kept = entry->size >= SMALLEST_CALLEE && entry->copies > 1 &&
                         (entry->copies - 1) * entry->size >= SMALLEST_SAVING;
        for (SpirvWords at = spirv_definition(lowering->spirv, function); spirv_op(at) != SpvOpFunctionEnd;
             at = spirv_next(at))
            if (spirv_op(at) == SpvOpFunctionCall)
                lowering->outlined[at[3]].copies =
                    capped(lowering->outlined[at[3]].copies + (entry->is_kept ? 1 : entry->copies));
    }
}

// A literal may be taken for an id, which only adds an input that goes unused.
static void find_globals(Lowering *lowering, OutlinedFunction *entry, SpirvId function, bool *seen) {
    const Spirv *spirv = lowering->spirv;
    for (SpirvWords at = spirv_definition(spirv, function); spirv_op(at) != SpvOpFunctionEnd;
         at = spirv_next(at))
        for (uint32_t i = 1; spirv_op(at) != SpvOpLine && i < spirv_length(at); i++) {
            SpirvWords named =
                at[i] < spirv->bound && !seen[at[i]] ? spirv_definition(spirv, at[i]) : nullptr;
            bool is_global = named && spirv_op(named) == SpvOpVariable && named < spirv->functions;
            bool is_callee = named && spirv_op(at) == SpvOpFunctionCall && i == 3;
            if (is_global || is_callee) seen[at[i]] = true;
            if (is_callee) find_globals(lowering, entry, at[i], seen);
            for (uint32_t k = 0; is_global && k < lower_size(lowering, at[i]); k++)
                ARRAY_PUSH(lowering->outline_arena, &entry->globals, *lowering->pointers[at[i]].targets + k);
        }
}

// ---- Making a version ----

typedef struct Call {
    SpirvId function;
    OutlinedFunction *entry;
    uint32_t argument_count, count; // of inputs: the arguments, and then the globals
    IrValue *values;
    IrInstruction *inputs; // as in a Version
} Call;

// Float arguments stay parameters, or a noise function would get a version for each frequency.
static Call describe_call(Lowering *lowering, SpirvWords instruction) {
    Call call = {.function = instruction[3], .entry = &lowering->outlined[instruction[3]]};
    if (!call.entry->globals.count) {
        ARRAY_PUSH(lowering->outline_arena, &call.entry->globals, lowering->discarded);
        find_globals(lowering, call.entry, call.function,
                     ARENA_NEW(lowering->arena, bool, lowering->spirv->bound));
    }
    for (uint32_t i = 4; i < spirv_length(instruction); i++)
        call.argument_count += lower_size(lowering, instruction[i]);
    call.count = call.argument_count + (uint32_t)call.entry->globals.count;
    call.values = ARENA_NEW(lowering->arena, IrValue, call.count);
    call.inputs = ARENA_NEW(lowering->outline_arena, IrInstruction, call.count);
    lowering->steps += call.count;
    const IrValue *arguments = lower_arguments(lowering, instruction);
    for (uint32_t i = 0; i < call.count; i++) {
        bool is_argument = i < call.argument_count;
        call.values[i] = is_argument
                             ? arguments[i]
                             : cells_read(lowering, call.entry->globals.items[i - call.argument_count]);
        const IrInstruction *value = ir_at(lowering->builder, call.values[i]);
        bool is_fixed = (value->op == IR_CONSTANT || value->op == IR_UNIFORM) &&
                        !(is_argument && value->type == IR_FLOAT);
        call.inputs[i] = (IrInstruction){.op = is_fixed ? value->op : IR_NONE,
                                         .type = value->type,
                                         .immediate = is_fixed ? value->immediate : 0};
    }
    return call;
}

static IrValue make_input(IrBuilder *builder, const IrInstruction *input) {
    if (input->op == IR_CONSTANT) return ir_constant(builder, input->type, (IrWord){.u = input->immediate});
    return input->op == IR_UNIFORM ? ir_uniform(builder, input->type, input->immediate)
                                   : ir_parameter(builder, input->type);
}

static const IrFunction *lower_body(Lowering *inner, const Call *call, bool *changes) {
    const Cell *globals = call->entry->globals.items;
    uint32_t size = lower_size(inner, call->function), arguments = call->argument_count;
    IrValue *before = ARENA_NEW(inner->arena, IrValue, call->count),
            *outputs = ARENA_NEW(inner->arena, IrValue, size + call->count), *after = outputs + size;
    for (uint32_t i = 0; i < call->count; i++) before[i] = make_input(inner->builder, &call->inputs[i]);
    while (inner->cells.count < inner->global_count)
        cells_push(inner, ir_bool(inner->builder, true)); // as `running` is
    for (uint32_t i = arguments; i < call->count; i++) inner->cells.items[globals[i - arguments]] = before[i];
    lower_bind_parameters(inner, call->function, before);
    lower_run_function(inner, call->function, outputs);
    lower_read_parameters(inner, call->function, after);
    for (uint32_t i = 0; i < call->count; i++) {
        IrValue value = i < arguments ? after[i] : cells_read(inner, globals[i - arguments]);
        if ((changes[i] = value != before[i])) outputs[size++] = value;
    }
    return ir_finish(inner->builder, inner->spirv->entries[call->function].name, outputs, size);
}

static const IrFunction *try_body(Lowering *inner, const Call *call, bool *changes) {
    if (!setjmp(inner->failure)) return lower_body(inner, call, changes);
    ir_abandon(inner->builder);
    return nullptr;
}

static const Version *add_version(Lowering *outer, const Call *call) {
    const FrontLinks *links = outer->links;
    IrBuilder builder = ir_begin(links->module);
    Lowering inner = *outer;
    inner.builder = &builder;
    inner.arena = &builder.scratch;
    inner.values = ARENA_NEW(inner.arena, IrValue *, outer->spirv->bound);
    inner.pointers = arena_copy(inner.arena, outer->pointers, outer->spirv->bound * sizeof *outer->pointers);
    memset(&inner.cells, 0, sizeof inner.cells);
    memset(&inner.journal, 0, sizeof inner.journal);
    builder.site = outer->builder->site;
    bool *changes = ARENA_NEW(outer->outline_arena, bool, call->count);
    const IrFunction *function = try_body(&inner, call, changes);
    if (!function) longjmp(outer->failure, 1);
    outer->steps = inner.steps + outer->spirv->bound / 4;
    Version version = {call->entry->versions, call->inputs, changes,
                       links->add_callee(links->context, function)};
    return call->entry->versions = arena_copy(outer->outline_arena, &version, sizeof version);
}

// ---- Calling ----

static bool suits(const Version *version, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++)
        if (version->inputs[i].op != call->inputs[i].op ||
            version->inputs[i].immediate != call->inputs[i].immediate)
            return false;
    return true;
}

static void write_back(Lowering *lowering, SpirvWords instruction, const Call *call) {
    const IrValue *values = call->values;
    for (uint32_t i = 4; i < spirv_length(instruction); values += lower_size(lowering, instruction[i++]))
        if (lower_is_pointer(lowering, instruction[i])) cells_store(lowering, instruction[i], values);
    for (size_t i = 0; i < call->entry->globals.count; i++)
        cells_write(lowering, call->entry->globals.items[i], values[i]);
}

bool outline_call(Lowering *lowering, SpirvWords instruction, IrValue *result) {
    enum { MOST_PARAMETERS = 100 };
    if (!lowering->outlined || !lowering->outlined[instruction[3]].is_kept) return false;
    Call call = describe_call(lowering, instruction);
    IrValue *arguments = ARENA_NEW(lowering->arena, IrValue, call.count);
    uint32_t count = 0, size = lower_size(lowering, call.function);
    for (uint32_t i = 0; i < call.count; i++)
        if (call.inputs[i].op == IR_NONE) arguments[count++] = call.values[i];
    if (count > MOST_PARAMETERS) return false;
    const Version *version = call.entry->versions;
    while (version && !suits(version, &call)) version = version->next;
    if (!version) version = add_version(lowering, &call);
    IrValue *outputs = ARENA_NEW(lowering->arena, IrValue, size + call.count);
    ir_call(lowering->builder, version->callee, arguments, outputs);
    memcpy(result, outputs, size * sizeof *result);
    for (uint32_t i = 0; i < call.count; i++)
        if (version->changes[i]) call.values[i] = outputs[size++];
    write_back(lowering, instruction, &call);
    return true;
}
