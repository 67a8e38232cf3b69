// Reads Fragmentarium's additions line by line, as it does itself, before the preprocessor sees them.

#include "front/fragmentarium.h"

#include "base/locale.h"
#include "front/library.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_NUMBERS = 12 };

static const char *const DIRECTIVES[] = {"preset", "endpreset", "vertex",       "endvertex", "group",  "info",
                                         "camera", "buffer",    "buffershader", "donotrun",  "replace"};
enum { PRESET, END_PRESET, VERTEX, END_VERTEX, DIRECTIVE_COUNT = COUNT_OF(DIRECTIVES) };
static const char *const WIDGETS[] = {"slider", "color", "checkbox", "menu", "file"};

// The line's place in DIRECTIVES, or DIRECTIVE_COUNT.
static size_t directive_of(const char *line) {
    line += strspn(line, " \t");
    for (size_t i = 0; *line == '#' && i < DIRECTIVE_COUNT; i++)
        if (source_after_word(line + 1, DIRECTIVES[i])) return i;
    return DIRECTIVE_COUNT;
}

// What follows a uniform's semicolon, if that is a widget.
static const char *widget_of(const char *line) {
    const char *end = source_after_word(line, "uniform") ? line + strcspn(line, ";\n") : "";
    for (size_t i = 0; *end == ';' && i < COUNT_OF(WIDGETS); i++) {
        const char *bracket = source_after_word(end + 1, WIDGETS[i]);
        if (bracket && *bracket == '[') return end + 1 + strspn(end + 1, " \t");
    }
    return nullptr;
}

// Their ray tracers, and what those include, are all replaced by our renderer.
bool fragmentarium_is_ray_tracer(const char *name) {
    static const char *const MARKS[] = {"raytracer", "pathtracer", "DE-Kn",       "3DKn",
                                        "3D.frag",   "SoC.frag",   "BufferShader"};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (strcasestr(name, MARKS[i]) && strstr(name, ".frag") && !strstr(name, "Kaliset")) return true;
    return false;
}

static bool is_telltale(const char *line, const void *) {
    return directive_of(line) < DIRECTIVE_COUNT || widget_of(line) ||
           (strstr(line, "#include") && fragmentarium_is_ray_tracer(line));
}

bool front_is_fragmentarium(const char *text) { return source_any_line(text, is_telltale, nullptr); }

static const char *trimmed(Arena *arena, const char *text, size_t length) {
    for (; length && isspace((unsigned char)*text); length--) text++;
    while (length && isspace((unsigned char)text[length - 1])) length--;
    return arena_string(arena, text, length);
}

static void add_setting(Fragmentarium *state, const char *line, const char *split, const char *value) {
    FragmentariumSetting setting = {state->open_preset, trimmed(state->arena, line, (size_t)(split - line)),
                                    trimmed(state->arena, value, strlen(value))};
    ARRAY_PUSH(state->arena, &state->settings, setting);
}

void fragmentarium_filter(Fragmentarium *state, char *line) {
    size_t directive = directive_of(line);
    const char *equals = strchr(line, '='), *widget = widget_of(line);
    if (directive == PRESET) {
        const char *name = source_after_word(strchr(line, '#') + 1, "preset");
        state->open_preset = trimmed(state->arena, name, strlen(name));
        ARRAY_PUSH(state->arena, &state->presets, state->open_preset);
    }
    if (directive == END_PRESET) state->open_preset = nullptr;
    if (directive == VERTEX || directive == END_VERTEX) state->in_vertex_shader = directive == VERTEX;
    state->has_vertex_shader |= state->in_vertex_shader;
    if (state->open_preset && equals) add_setting(state, line, equals, equals + 1);
    if (directive < DIRECTIVE_COUNT || state->open_preset || state->in_vertex_shader) {
        *line = '\0';
    } else if (widget) {
        add_setting(state, line, strchr(line, ';'), widget);
        line[widget - line] = '\0';
    }
}

// Every number up to a closing bracket, with true and false as 1 and 0.
static int read_numbers(const char *text, double numbers[MOST_NUMBERS]) {
    locale_t own = locale_enter_plain();
    int count = 0;
    for (char *end = nullptr; count < MOST_NUMBERS; text = end) {
        text += strspn(text, "[(), \t");
        bool is_true = !strncasecmp(text, "true", 4), is_truth = is_true || !strncasecmp(text, "false", 5);
        numbers[count] = is_truth ? is_true : strtod(text, &end);
        if (!is_truth && (end == text || !isfinite(numbers[count]))) break;
        count++;
        if (is_truth) break;
    }
    locale_leave_plain(own);
    return count;
}

static void set_value(FrontProgram *program, FrontUniform *uniform, const double *values, int count) {
    IsomarchParameter *parameter = &uniform->parameter;
    for (int i = 0; i < count && i < parameter->components; i++)
        parameter->value[i] = parameter->initial[i] =
            parameter->type == ISOMARCH_PARAMETER_FLOAT ? (float)values[i] : trunc(values[i]);
    front_store_uniform(uniform, parameter->value, (size_t)parameter->components,
                        program->uniforms.initial.items);
}

static void set_range(IsomarchParameter *parameter, const double *lows, const double *highs, int count) {
    parameter->minimum = INFINITY;
    parameter->maximum = -INFINITY;
    for (int i = 0; i < count; i++) {
        parameter->minimum = fmin(parameter->minimum, fmin(lows[i], highs[i]));
        parameter->maximum = fmax(parameter->maximum, fmax(lows[i], highs[i]));
    }
    parameter->has_range = parameter->minimum < parameter->maximum;
}

static void apply_widget(FrontProgram *program, FrontUniform *uniform, const char *widget) {
    IsomarchParameter *parameter = &uniform->parameter;
    const char *inside = strchr(widget, '[') + 1;
    double numbers[MOST_NUMBERS] = {};
    int count = read_numbers(inside, numbers), size = parameter->components;
    parameter->is_color = source_after_word(widget, "color") && size >= 3;
    if (source_after_word(widget, "file")) {
        uniform->file = trimmed(program->arena, inside, strcspn(inside, "]"));
    } else if (parameter->is_color && count == 6) { // a strength's slider, and then the colour
        set_value(program, uniform, (double[]){numbers[3], numbers[4], numbers[5], numbers[1]}, 4);
    } else if (source_after_word(widget, "slider") && count == 3 * size) {
        set_value(program, uniform, &numbers[size], size);
        set_range(parameter, numbers, &numbers[count - size], size);
    } else {
        set_value(program, uniform, numbers, count);
    }
}

static FrontUniform *find_uniform(FrontProgram *program, const char *name) {
    return (FrontUniform *)front_find_uniform(program, name);
}

// Adds to `ignored` the name of each setting that nothing takes.
static void apply_preset(const Fragmentarium *state, FrontProgram *program, const char *preset,
                         Text *ignored) {
    for (size_t i = 0; i < state->settings.count; i++) {
        const FragmentariumSetting *setting = &state->settings.items[i];
        if (!setting->preset || strcasecmp(setting->preset, preset) != 0) continue;
        FrontUniform *uniform = find_uniform(program, setting->name);
        double numbers[MOST_NUMBERS];
        if (uniform && uniform->file)
            uniform->file = setting->value;
        else if (uniform)
            set_value(program, uniform, numbers, read_numbers(setting->value, numbers));
        else if (*setting->name &&
                 !(ignored->length && source_find_word(ignored->chars, ignored->chars, setting->name)))
            text_format(ignored, "%s%s", ignored->length ? ", " : "", setting->name);
    }
}

static bool check_preset(const Fragmentarium *state, const IsomarchSceneOptions *options,
                         IsomarchError *error) {
    Text names = {.arena = state->arena};
    for (size_t i = 0; i < state->presets.count; i++) {
        if (!strcasecmp(state->presets.items[i], options->preset)) return true;
        text_format(&names, "%s%s", i ? ", " : "", state->presets.items[i]);
    }
    return error_at(error, options->path, 0, "there is no preset '%s': it has %s", options->preset,
                    names.length ? names.chars : "none");
}

bool fragmentarium_apply(const Fragmentarium *state, FrontProgram *program,
                         const IsomarchSceneOptions *options, IsomarchError *error) {
    if (options->preset && !check_preset(state, options, error)) return false;
    for (size_t i = 0; i < state->settings.count; i++) {
        const FragmentariumSetting *setting = &state->settings.items[i];
        const char *name = setting->name + strlen(setting->name);
        while (name > setting->name && source_is_word_character(name[-1])) name--;
        FrontUniform *uniform = setting->preset ? nullptr : find_uniform(program, name);
        if (uniform) apply_widget(program, uniform, setting->value);
    }
    Text ignored = {.arena = state->arena};
    apply_preset(state, program, "Default", &ignored);
    if (options->preset) apply_preset(state, program, options->preset, &ignored);
    if (state->has_vertex_shader)
        note_at(options, options->path, "its #vertex section is ignored, so its varyings are zero");
    if (ignored.length) note_at(options, options->path, "these settings are ignored: %s", ignored.chars);
    return true;
}

static const char OPENING[] = "fragmentarium/opening.glsl", CLOSING[] = "fragmentarium/closing.glsl";

// If it does not, DE is still where the opening declared it.
static bool defines_fractal(const FrontProgram *program) {
    for (FrontFunction function = 0; (function = front_next_function(program, function));) {
        const char *file = front_describe(program, function).file;
        if (file && !strcmp(file, OPENING)) return false;
    }
    return true;
}

FrontProgram *front_compile_fragmentarium(Arena *arena, const IsomarchSceneOptions *options,
                                          IsomarchError *error) {
    const FrontPart parts[] = {
        {OPENING, library_find(OPENING)}, {options->path, options->source}, {CLOSING, library_find(CLOSING)}};
    FrontInput input = {
        .options = options, .parts = parts, .part_count = COUNT_OF(parts), .is_fragmentarium = true};
    FrontProgram *program = front_compile_input(arena, &input, error);
    if (program ? defines_fractal(program) : front_mentions(options->source, "DE")) return program;
    error_at(error, options->path, 0,
             "of Fragmentarium's files, only those that define 'float DE(vec3 p)' are supported");
    return nullptr;
}
