// A program's uniforms: their slots, their defaults, and what their comments say about them.

#include "base/locale.h"
#include "front/dialect.h"
#include "front/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static IsomarchParameter describe(const Spirv *spirv, SpirvId variable, SpirvId type, const IrWord *initial) {
    IsomarchParameter parameter = {.name = spirv->entries[variable].name};
    SpirvWords definition = spirv_definition(spirv, type);
    if (spirv_op(definition) == SpvOpTypeVector) definition = spirv_definition(spirv, definition[2]);
    SpvOp op = spirv_op(definition);
    if (op != SpvOpTypeFloat && op != SpvOpTypeInt && op != SpvOpTypeBool) return parameter;
    parameter.type = op == SpvOpTypeFloat ? ISOMARCH_PARAMETER_FLOAT
                     : op == SpvOpTypeInt ? ISOMARCH_PARAMETER_INT
                                          : ISOMARCH_PARAMETER_BOOL;
    parameter.components = (int)spirv_size(spirv, type);
    bool is_signed = op == SpvOpTypeInt && definition[3];
    for (int i = 0; i < parameter.components; i++) {
        double whole = is_signed ? (double)initial[i].i : (double)initial[i].u;
        parameter.value[i] = parameter.initial[i] = op == SpvOpTypeFloat ? initial[i].f : whole;
    }
    return parameter;
}

static void add_uniform(FrontProgram *program, SpirvWords variable) {
    const Spirv *spirv = &program->spirv;
    FrontUniforms *uniforms = &program->uniforms;
    SpirvId type = spirv_pointee(spirv, variable[1]);
    FrontUniform uniform = {.slot = (uint32_t)uniforms->initial.count, .size = spirv_size(spirv, type)};
    // Lowering refuses a program with this many scalars, so none is stored.
    if (uniform.size == 0 || uniform.slot + uniform.size >= SPIRV_MAX_SIZE) return;
    uniforms->initial.count += uniform.size;
    ARRAY_RESERVE(program->arena, &uniforms->initial, uniforms->initial.count);
    IrWord *initial = &uniforms->initial.items[uniform.slot];
    if (spirv_length(variable) > 4) spirv_constant(spirv, variable[4], initial);
    uniform.parameter = describe(spirv, variable[2], type, initial);
    uniform.standard = dialect_is_standard_uniform(uniform.parameter.name);
    program->slots[variable[2]] = uniform.slot;
    ARRAY_PUSH(program->arena, &uniforms->list, uniform);
}

void uniforms_collect(FrontProgram *program) {
    const Spirv *spirv = &program->spirv;
    program->slots = ARENA_NEW(program->arena, uint32_t, spirv->bound);
    for (SpirvWords at = spirv->begin; at < spirv->functions; at = spirv_next(at))
        if (spirv_op(at) == SpvOpVariable && at[3] == SpvStorageClassUniformConstant)
            add_uniform(program, at);
}

// Reads "low, high". Any other text in brackets is just a comment.
static bool parse_range(const char *text, double *low, double *high) {
    locale_t own = locale_enter_plain();
    char *comma, *end = nullptr;
    *low = strtod(text, &comma);
    bool ok = comma > text && *(comma += strspn(comma, " ")) == ',';
    if (ok) *high = strtod(comma + 1, &end);
    locale_leave_plain(own);
    return ok && end > comma + 1 && !end[strspn(end, " ")];
}

static bool annotate(IsomarchParameter *parameter, const SourceAnnotation *annotation, IsomarchError *error) {
    const char *text = annotation->bracketed;
    parameter->is_color = parameter->components >= 3 && (!strcmp(text, "color") || !strcmp(text, "colour"));
    double low, high;
    if (!parse_range(text, &low, &high)) return true;
    if (!(low < high))
        return error_at(error, annotation->file, annotation->line,
                        "the range [%s] of '%s' must run from low to high", text, parameter->name);
    parameter->has_range = true;
    parameter->minimum = low;
    parameter->maximum = high;
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const FrontUniform *)a)->parameter.name, ((const FrontUniform *)b)->parameter.name);
}

// The next word before `end` that names one of the uniforms, which are sorted by name. Steps `text` past it.
static FrontUniform *next_named(const FrontProgram *program, const char **text, const char *end) {
    for (size_t length; *text < end;) {
        for (length = 0; source_is_word_character((*text)[length]);) length++;
        const char *word = *text;
        *text += length ? length : 1;
        if (!length) continue;
        FrontUniform key = {.parameter.name = arena_string(program->arena, word, length)};
        FrontUniform *found = bsearch(&key, program->uniforms.list.items, program->uniforms.list.count,
                                      sizeof key, compare_names);
        if (found) return found;
    }
    return nullptr;
}

// SPIR-V has uniforms in the order of their first use, but people expect the order of their declarations.
static void sort_as_declared(FrontProgram *program, const char *text) {
    FrontUniform *by_name = program->uniforms.list.items;
    size_t count = program->uniforms.list.count, placed = 0;
    FrontUniform *sorted = ARENA_NEW(program->arena, FrontUniform, program->uniforms.list.capacity);
    bool *is_placed = ARENA_NEW(program->arena, bool, count);
    while ((text = source_find_word(text, text, "uniform"))) {
        const char *end = strchrnul(text, ';');
        for (const FrontUniform *uniform; (uniform = next_named(program, &text, end));) {
            if (!is_placed[uniform - by_name]) sorted[placed++] = *uniform;
            is_placed[uniform - by_name] = true;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (!is_placed[i]) sorted[placed++] = by_name[i];
    program->uniforms.list.items = sorted;
}

bool uniforms_annotate(FrontProgram *program, const Source *source, IsomarchError *error) {
    if (!program->uniforms.list.count) return true;
    qsort(program->uniforms.list.items, program->uniforms.list.count, sizeof(FrontUniform), compare_names);
    for (size_t i = 0; i < source->annotations.count; i++) {
        const SourceAnnotation *annotation = &source->annotations.items[i];
        const char *text = annotation->declaration, *end = text + strlen(text);
        for (FrontUniform *uniform; (uniform = next_named(program, &text, end));)
            if (!annotate(&uniform->parameter, annotation, error)) return false;
    }
    sort_as_declared(program, source->text);
    return true;
}

const FrontUniforms *front_uniforms(const FrontProgram *program) { return &program->uniforms; }

const FrontUniform *front_find_uniform(const FrontProgram *program, const char *name) {
    for (size_t i = 0; i < program->uniforms.list.count; i++)
        if (!strcmp(program->uniforms.list.items[i].parameter.name, name))
            return &program->uniforms.list.items[i];
    return nullptr;
}

void front_store_uniform(const FrontUniform *uniform, const double *values, size_t count, IrWord *slots) {
    for (size_t i = 0; i < count && i < uniform->size; i++) {
        if (uniform->parameter.type == ISOMARCH_PARAMETER_FLOAT)
            slots[uniform->slot + i].f = (float)values[i];
        else
            slots[uniform->slot + i].u = (uint32_t)(int64_t)fmax(INT32_MIN, fmin(values[i], UINT32_MAX));
    }
}
