// Finds the distance function. A dozen names cover only half of real scenes, so the rest are told by who
// calls them: a marcher calls its field in a loop, and a normal calls it several times over.

#include "front/library.h"
#include "front/program.h"

#include <string.h>
#include <strings.h>

static const char *const USUAL_NAMES[] = {"map", "scene",       "sceneSDF",  "sdScene",       "GetDist",
                                          "DE",  "distToScene", "sceneDist", "distanceField", "world"};

// A function with one of these in its name is called in loops too, for something other than a distance.
static const char *const OTHER_JOBS[] = {"normal", "color", "colour", "hash", "rand", "uv"};

// What each piece of evidence is worth.
enum { UNCALLED = 1, MARCHED = 2, DIFFERENCED = 3, USUAL_NAME = 4, NAMED_SDF = 100 };

typedef struct Function {
    bool takes_point; // its first parameter is a vec3, and there is a float in its result
    bool is_tool;     // it looks like a marcher, a shadow or a normal, and not like a field
    bool has_other_job;
    bool marched, differenced, called_by_field;
} Function;

static bool is_vector(const Spirv *spirv, SpirvId type, uint32_t size) {
    type = spirv_pointee(spirv, type);
    return spirv_op(spirv_definition(spirv, type)) == SpvOpTypeVector && spirv_size(spirv, type) == size &&
           spirv_scalar_type(spirv, type, 0) == IR_FLOAT;
}

static bool is_vec3(const Spirv *spirv, SpirvId type) { return is_vector(spirv, type, 3); }

static Function read_signature(const Spirv *spirv, SpirvId id) {
    SpirvWords type = spirv_definition(spirv, spirv_definition(spirv, id)[4]);
    Function function = {};
    if (spirv_length(type) == 3 || !is_vec3(spirv, type[3]) ||
        spirv_op(spirv_definition(spirv, type[2])) == SpvOpTypeMatrix)
        return (Function){.is_tool = true};
    for (uint32_t i = 0; i < spirv_size(spirv, type[2]); i++)
        function.takes_point |= spirv_scalar_type(spirv, type[2], i) == IR_FLOAT;
    function.is_tool = !function.takes_point || (spirv_length(type) > 4 && is_vec3(spirv, type[4]));
    for (size_t i = 0; i < COUNT_OF(OTHER_JOBS); i++)
        function.has_other_job |= strcasestr(spirv->entries[id].name, OTHER_JOBS[i]) &&
                                  spirv_size(spirv, type[2]) <= 3 && spirv_size(spirv, type[2]) > 1;
    return function;
}

static void read_calls(const Spirv *spirv, SpirvId caller, Function *functions, Arena *arena) {
    ARRAY(SpirvId) callees = {};
    SpirvId loop_end = 0;
    for (SpirvWords at = spirv_definition(spirv, caller); spirv_op(at) != SpvOpFunctionEnd;
         at = spirv_next(at)) {
        if (spirv_op(at) == SpvOpLoopMerge && !loop_end) loop_end = at[1];
        if (spirv_op(at) == SpvOpLabel && at[1] == loop_end) loop_end = 0;
        if (spirv_op(at) != SpvOpFunctionCall) continue;
        functions[at[3]].marched |= loop_end && functions[caller].is_tool;
        ARRAY_PUSH(arena, &callees, at[3]);
    }
    // A normal returns a vec3 made of three to six calls of one function.
    bool is_normal = callees.count >= 3 && callees.count <= 6 && is_vec3(spirv, spirv->entries[caller].type);
    for (size_t i = 0; i < callees.count; i++) is_normal &= callees.items[i] == callees.items[0];
    functions[caller].is_tool |= is_normal;
    for (size_t i = 0; i < callees.count; i++) {
        functions[callees.items[i]].differenced |= is_normal;
        functions[callees.items[i]].called_by_field |= !functions[caller].is_tool;
    }
}

// 0 for a function that cannot be the one.
static int score(const Function *function, const char *name, const char *wanted) {
    if (!strcmp(name, "isomarch_background")) return 0;
    if (!function->takes_point || (wanted && strcmp(name, wanted) != 0)) return 0;
    int total = !strcmp(name, "sdf") ? NAMED_SDF : 0;
    for (size_t i = 0; i < COUNT_OF(USUAL_NAMES); i++)
        total += strcasecmp(name, USUAL_NAMES[i]) ? 0 : USUAL_NAME;
    total += MARCHED * (function->marched && !function->has_other_job) + DIFFERENCED * function->differenced;
    return function->is_tool ? total + (wanted != nullptr)
                             : total + 1 + UNCALLED * !function->called_by_field;
}

static bool is_built_in(const FrontProgram *program, FrontFunction function) {
    const char *file = front_describe(program, function).file;
    return !file || library_find(file);
}

static FrontFunction find_best(const FrontProgram *program, const char *name, int *evidence) {
    const Spirv *spirv = &program->spirv;
    Arena arena = {};
    Function *functions = ARENA_NEW(&arena, Function, spirv->bound);
    for (SpirvId id = 0; (id = spirv_next_function(spirv, id));) functions[id] = read_signature(spirv, id);
    for (SpirvId id = 0; (id = spirv_next_function(spirv, id));) read_calls(spirv, id, functions, &arena);
    SpirvId best = 0;
    int best_score = 1; // of equals, the last in the file wins
    for (SpirvId id = 0; (id = spirv_next_function(spirv, id));) {
        int its_score = score(&functions[id], spirv->entries[id].name, name);
        if (its_score < best_score || (!name && is_built_in(program, id))) continue;
        best = id;
        best_score = its_score;
    }
    arena_free(&arena);
    *evidence = best ? best_score : 0;
    return best;
}

int front_rate_distance(const FrontProgram *program, const char *name) {
    int evidence;
    find_best(program, name, &evidence);
    return evidence;
}

bool front_is_flat(const FrontProgram *program, FrontFunction function) {
    const Spirv *spirv = &program->spirv;
    SpirvWords type = spirv_definition(spirv, spirv_definition(spirv, function)[4]);
    return spirv_length(type) > 3 && is_vector(spirv, type[3], 2) && spirv_size(spirv, type[2]) &&
           spirv_scalar_type(spirv, type[2], 0) == IR_FLOAT;
}

static bool is_called(const Spirv *spirv, SpirvId function) {
    for (SpirvWords at = spirv->functions; at < spirv->end; at = spirv_next(at))
        if (spirv_op(at) == SpvOpFunctionCall && at[3] == function) return true;
    return false;
}

static FrontFunction find_flat(const FrontProgram *program, const char *name) {
    for (FrontFunction id = 0; (id = front_next_function(program, id));)
        if (!strcmp(program->spirv.entries[id].name, name) && front_is_flat(program, id)) return id;
    return 0;
}

// A flat `sdf` that something calls is the outline of a solid, if there is any solid to choose.
FrontFunction front_find_distance(const FrontProgram *program, const char *name, IsomarchError *error) {
    const Spirv *spirv = &program->spirv;
    int evidence;
    FrontFunction best = find_best(program, name, &evidence), flat = find_flat(program, name ? name : "sdf");
    if (flat && (!best || (!name && evidence < NAMED_SDF && !is_called(spirv, flat)))) return flat;
    if (best) return best;
    FrontFunction unfit = front_find_function(program, name ? name : "sdf");
    IrSite site = unfit ? front_describe(program, unfit) : (IrSite){.file = spirv->files[0]};
    if (unfit)
        error_at(
            error, site.file, site.line,
            "'%s' is not a distance function: it must take a vec3 or a vec2 first, and return a float, or a "
            "vector or struct with one",
            site.function);
    else if (name)
        error_at(error, site.file, 0, "there is no function called '%s'", name);
    else
        error_at(error, site.file, 0,
                 "no distance function: write one such as 'float sdf(vec3 p) { return length(p) - 1.0; }'");
    return 0;
}

// Whether the instruction picks one scalar, at `output`, out of a call's result or the variable that holds
// it.
static bool reads_output(const Spirv *spirv, SpirvWords at, SpirvId type, uint32_t output) {
    IrWord index = {.u = at[4]};
    if (spirv_op(at) == SpvOpAccessChain) {
        if (spirv_op(spirv_definition(spirv, at[4])) != SpvOpConstant) return false;
        spirv_constant(spirv, at[4], &index);
    }
    uint32_t offset = 0;
    return spirv_size(spirv, spirv_member(spirv, type, index.u, &offset)) == 1 && offset == output;
}

int front_count_reads(const FrontProgram *program, FrontFunction function, uint32_t output) {
    const Spirv *spirv = &program->spirv;
    SpirvId result = 0, holder = 0;
    int reads = 0;
    for (SpirvWords at = spirv->functions; at < spirv->end; at = spirv_next(at)) {
        SpvOp op = spirv_op(at);
        if (op == SpvOpFunctionCall && at[3] == function) result = at[2];
        if (op == SpvOpStore && at[2] == result) holder = at[1];
        if (spirv_length(at) == 5 &&
            ((op == SpvOpCompositeExtract && at[3] == result) || (op == SpvOpAccessChain && at[3] == holder)))
            reads += reads_output(spirv, at, spirv->entries[function].type, output);
    }
    return reads;
}
