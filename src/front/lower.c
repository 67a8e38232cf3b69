// Lowers one function: its globals, parameters, calls and source lines.

#include "front/lower.h"

#include "front/dialect.h"

#include <string.h>

enum { MAX_STEPS = 16 << 20 };

static const char TOO_LARGE[] = "the function is too large once its calls are inlined: " IR_SIZE_LIMIT;

[[noreturn]] void lower_fail(Lowering *lowering, const char *message) {
    error_at(lowering->error, lowering->site.file, lowering->site.line, "%s", message);
    longjmp(lowering->failure, 1);
}

uint32_t lower_size(const Lowering *lowering, SpirvId id) {
    const Spirv *spirv = lowering->spirv;
    return spirv_size(spirv, spirv_pointee(spirv, spirv->entries[id].type));
}

IrValue *lower_define(Lowering *lowering, SpirvWords instruction) {
    SpirvId id = instruction[2];
    uint32_t size = lower_size(lowering, id);
    lowering->steps += size / 16;
    // GLSL has no recursion, so an id's earlier scalars are no longer needed when it is defined again.
    if (!lowering->values[id]) lowering->values[id] = ARENA_NEW(lowering->arena, IrValue, size);
    return lowering->values[id];
}

const IrValue *lower_value(Lowering *lowering, SpirvId id) {
    if (lowering->values[id]) return lowering->values[id];
    SpirvWords constant = spirv_definition(lowering->spirv, id);
    if (spirv_op(constant) == SpvOpSpecConstantOp)
        lower_fail(lowering, "specialization constants are not supported");
    uint32_t size = lower_size(lowering, id);
    IrWord *words = ARENA_NEW(lowering->arena, IrWord, size);
    spirv_constant(lowering->spirv, id, words);
    IrValue *values = lower_define(lowering, constant);
    for (uint32_t i = 0; i < size; i++)
        values[i] =
            ir_constant(lowering->builder, spirv_scalar_type(lowering->spirv, constant[1], i), words[i]);
    return values;
}

IrValue *lower_copy(Lowering *lowering, IrValue *to, SpirvId id) {
    return mempcpy(to, lower_value(lowering, id), lower_size(lowering, id) * sizeof *to);
}

bool lower_is_pointer(const Lowering *lowering, SpirvId id) {
    const Spirv *spirv = lowering->spirv;
    return spirv_pointee(spirv, spirv->entries[id].type) != spirv->entries[id].type;
}

static void move_to_line(Lowering *lowering, SpirvWords line) {
    const char *file = spirv_file(lowering->spirv, line);
    if (!file || (file == lowering->site.file && (int)line[2] == lowering->site.line)) return;
    lowering->site.file = file;
    lowering->site.line = (int)line[2];
    lowering->builder->site = ir_module_add_site(lowering->links->module, lowering->site);
}

void lower_run_function(Lowering *lowering, SpirvId function, IrValue *result) {
    IrSite caller = lowering->site;
    IrSiteId caller_id = lowering->builder->site;
    lowering->site = (IrSite){.function = lowering->spirv->entries[function].name, .caller = caller_id};
    if (lowering->links->names_functions)
        lowering->builder->site = ir_module_add_site(lowering->links->module, lowering->site);
    move_to_line(lowering, lowering->spirv->entries[function].line);
    control_run_function(lowering, function, result);
    lowering->site = caller;
    lowering->builder->site = caller_id;
}

const IrValue *lower_arguments(Lowering *lowering, SpirvWords call) {
    ARRAY(IrValue) arguments = {};
    for (uint32_t i = 4; i < spirv_length(call); i++) {
        uint32_t size = lower_size(lowering, call[i]);
        IrValue *scalars =
            ARRAY_RESERVE(lowering->arena, &arguments, arguments.count + size) + arguments.count;
        if (lower_is_pointer(lowering, call[i]))
            cells_load(lowering, call[i], scalars);
        else
            lower_copy(lowering, scalars, call[i]);
        arguments.count += size;
    }
    return arguments.items;
}

static bool call_hook(Lowering *lowering, SpirvWords call, IrValue *result) {
    const FrontLinks *links = lowering->links;
    return links->hook &&
           links->hook(links->context, lowering->builder, lowering->spirv->entries[call[3]].name,
                       lower_arguments(lowering, call), result);
}

// Once a caller has reached the function that is awaited, nothing else that it does matters.
static bool skip_call(Lowering *lowering, SpirvWords call, IrValue *result) {
    if (call[3] == lowering->context.awaited) context_capture(lowering, lower_arguments(lowering, call));
    if (!lowering->context.awaited || !lowering->context.globals) return false;
    for (uint32_t i = 0; i < lower_size(lowering, call[2]); i++)
        result[i] =
            ir_constant(lowering->builder, spirv_scalar_type(lowering->spirv, call[1], i), (IrWord){});
    return true;
}

// The parameter after `at`, which is an OpFunction or another parameter; null after the last.
static SpirvWords next_parameter(SpirvWords at) {
    at = spirv_next(at);
    return spirv_op(at) == SpvOpFunctionParameter ? at : nullptr;
}

static void lower_call(Lowering *lowering, SpirvWords call) {
    IrValue *result = lower_define(lowering, call);
    if (call_hook(lowering, call, result) || skip_call(lowering, call, result) ||
        outline_call(lowering, call, result))
        return;
    SpirvWords argument = &call[4];
    for (SpirvWords at = spirv_definition(lowering->spirv, call[3]); (at = next_parameter(at)); argument++) {
        if (lower_is_pointer(lowering, at[2]))
            lowering->pointers[at[2]] = lowering->pointers[*argument];
        else
            lower_copy(lowering, lower_define(lowering, at), *argument);
    }
    lower_run_function(lowering, call[3], result);
}

static void declare_variable(Lowering *lowering, SpirvWords variable) {
    SpirvId type = spirv_pointee(lowering->spirv, variable[1]);
    const char *name = lowering->spirv->entries[variable[2]].name;
    if (name && !strcmp(name, DIALECT_NO_BODY))
        lower_fail(lowering, arena_format(lowering->arena, "'%s' is called, but has no definition",
                                          lowering->site.function));
    Cell first = cells_declare(lowering, variable[2], type);
    if (variable[2] == lowering->spirv->fragment_coordinate && *lowering->fragment_coordinate)
        cells_store(lowering, variable[2], lowering->fragment_coordinate);
    if (variable[3] != SpvStorageClassUniformConstant) {
        if (spirv_length(variable) > 4)
            cells_store(lowering, variable[2], lower_value(lowering, variable[4]));
        return;
    }
    uint32_t slot = lowering->program->slots[variable[2]];
    if (spirv_op(spirv_definition(lowering->spirv, type)) == SpvOpTypeSampledImage) {
        cells_write(lowering, first, ir_int(lowering->builder, (int32_t)slot));
        return;
    }
    slot += lowering->links->first_slot;
    for (uint32_t i = 0; i < spirv_size(lowering->spirv, type); i++)
        cells_write(lowering, first + i,
                    ir_uniform(lowering->builder, spirv_scalar_type(lowering->spirv, type, i), slot + i));
}

void lower_instruction(Lowering *lowering, SpirvWords instruction) {
    if (++lowering->steps > MAX_STEPS || lowering->builder->instructions.count > MAX_INSTRUCTIONS)
        lower_fail(lowering, TOO_LARGE);
    switch (spirv_op(instruction)) {
    case SpvOpNoLine: break;
    case SpvOpLine: move_to_line(lowering, instruction); break;
    case SpvOpVariable: declare_variable(lowering, instruction); break;
    case SpvOpAccessChain: cells_access(lowering, instruction); break;
    case SpvOpLoad: cells_load(lowering, instruction[3], lower_define(lowering, instruction)); break;
    case SpvOpStore: cells_store(lowering, instruction[1], lower_value(lowering, instruction[2])); break;
    case SpvOpPhi: cells_load(lowering, instruction[2], lower_define(lowering, instruction)); break;
    case SpvOpUndef: lower_value(lowering, instruction[2]); break;
    case SpvOpFunctionCall: lower_call(lowering, instruction); break;
    case SpvOpExtInst: builtins_lower(lowering, instruction); break;
    default:
        if (operations_lower(lowering, instruction) || textures_lower(lowering, instruction)) break;
        lower_fail(lowering,
                   arena_format(lowering->arena, "this operation is not supported (SPIR-V opcode %d)",
                                spirv_op(instruction)));
    }
}

static IrValue *make_parameters(Lowering *lowering, SpirvId function, uint32_t *count) {
    const Spirv *spirv = lowering->spirv;
    ARRAY(IrValue) scalars = {};
    for (SpirvWords at = spirv_definition(spirv, function); (at = next_parameter(at));) {
        SpirvId type = spirv_pointee(spirv, at[1]);
        for (uint32_t i = 0; i < spirv_size(spirv, type); i++)
            ARRAY_PUSH(lowering->arena, &scalars,
                       ir_parameter(lowering->builder, spirv_scalar_type(spirv, type, i)));
    }
    *count = (uint32_t)scalars.count;
    return scalars.items;
}

static void run_caller(Lowering *lowering, SpirvId function) {
    FrontFunction caller = lowering->links->caller;
    Checkpoint checkpoint = cells_checkpoint(lowering);
    lowering->context = (CallContext){.awaited = function};
    lower_run_function(lowering, caller, ARENA_NEW(lowering->arena, IrValue, lower_size(lowering, caller)));
    lowering->context.awaited = 0;
    cells_roll_back(lowering, checkpoint);
}

void lower_bind_parameters(Lowering *lowering, SpirvId function, const IrValue *scalars) {
    for (SpirvWords at = spirv_definition(lowering->spirv, function); (at = next_parameter(at));) {
        cells_declare(lowering, at[2], spirv_pointee(lowering->spirv, at[1]));
        memcpy(lower_define(lowering, at), scalars, lower_size(lowering, at[2]) * sizeof *scalars);
        cells_store(lowering, at[2], scalars);
        scalars += lower_size(lowering, at[2]);
    }
}

static void declare_parameters(Lowering *lowering, SpirvId function) {
    uint32_t count;
    IrValue *scalars = make_parameters(lowering, function, &count);
    if (lowering->links->caller) run_caller(lowering, function);
    context_restore(lowering, scalars, count);
    lower_bind_parameters(lowering, function, scalars);
}

void lower_read_parameters(Lowering *lowering, SpirvId function, IrValue *scalars) {
    for (SpirvWords at = spirv_definition(lowering->spirv, function); (at = next_parameter(at));) {
        cells_load(lowering, at[2], scalars);
        scalars += lower_size(lowering, at[2]);
    }
}

static void declare_fragment_coordinate(Lowering *lowering) {
    for (int i = 0; i < 2; i++) lowering->fragment_coordinate[i] = ir_parameter(lowering->builder, IR_FLOAT);
    lowering->fragment_coordinate[2] = ir_float(lowering->builder, 0.5F);
    lowering->fragment_coordinate[3] = ir_float(lowering->builder, 1);
}

static const IrFunction *lower_function(Lowering *lowering, SpirvId function) {
    const Spirv *spirv = lowering->spirv;
    lowering->running = cells_push(lowering, ir_bool(lowering->builder, true));
    lowering->discarded = cells_push(lowering, ir_bool(lowering->builder, false));
    if (lowering->links->is_fragment) declare_fragment_coordinate(lowering);
    for (SpirvWords at = spirv->begin; at < spirv->functions; at = spirv_next(at))
        if (spirv_op(at) == SpvOpVariable) declare_variable(lowering, at);
    lower_run_function(lowering, spirv->main, nullptr); // glslang puts the initialisers of globals there
    lowering->global_count = (Cell)lowering->cells.count;
    if (lowering->links->add_callee) outline_choose(lowering, function);
    declare_parameters(lowering, function);
    uint32_t size = lower_size(lowering, function);
    uint32_t more = lowering->links->returns_parameters ? (uint32_t)lowering->builder->parameters.count : 0;
    IrValue *result = ARENA_NEW(lowering->arena, IrValue, size + more + 1);
    lower_run_function(lowering, function, result);
    if (more) lower_read_parameters(lowering, function, result + size);
    if (lowering->links->is_fragment) result[size + more++] = cells_read(lowering, lowering->discarded);
    return ir_finish(lowering->builder, spirv->entries[function].name, result, size + more);
}

static const IrFunction *catch_failure(Lowering *lowering, SpirvId function) {
    if (!setjmp(lowering->failure)) return lower_function(lowering, function);
    ir_abandon(lowering->builder);
    return nullptr;
}

const IrFunction *front_lower(const FrontProgram *program, FrontFunction function, const FrontLinks *links,
                              IsomarchError *error) {
    IrBuilder builder = ir_begin(links->module);
    Lowering lowering = {.program = program,
                         .spirv = &program->spirv,
                         .links = links,
                         .builder = &builder,
                         .arena = &builder.scratch,
                         .values = ARENA_NEW(&builder.scratch, IrValue *, program->spirv.bound),
                         .pointers = ARENA_NEW(&builder.scratch, Pointer, program->spirv.bound),
                         .site = {.file = front_describe(program, function).file},
                         .error = error};
    const IrFunction *lowered = catch_failure(&lowering, function);
    if (!lowered || ir_size(lowered) <= IR_MAX_SIZE) return lowered;
    IrSite site = front_describe(program, function);
    error_at(error, site.file, site.line, TOO_LARGE);
    return nullptr;
}
