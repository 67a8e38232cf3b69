// The calls into glslang's C API. A few hundred bytes of source can overflow its stack or fill the memory, so
// users' text reaches it only in a child process.

#include "front/glslang.h"

#include "base/cache.h"
#include "base/isolate.h"
#include "front/dialect.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/build_info.h>
#include <pthread.h>
#include <string.h>

static void initialize(void) { glslang_initialize_process(); }

// glslang keeps its tables of built-in functions for the life of the process.
static glslang_shader_t *create_shader(const glslang_input_t *input) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
    return glslang_shader_create(input);
}

// The OpenGL client allows uniforms with initialisers outside blocks, and the fragment stage is what people
// write for.
static glslang_input_t scene_input(const char *text) {
    return (glslang_input_t){
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_FRAGMENT,
        .client = GLSLANG_CLIENT_OPENGL,
        .client_version = GLSLANG_TARGET_OPENGL_450,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_0,
        .code = text,
        .default_version = 450,
        .default_profile = GLSLANG_CORE_PROFILE,
        .messages =
            GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_KEEP_UNCALLED_BIT | GLSLANG_MSG_SUPPRESS_WARNINGS_BIT,
        .resource = glslang_default_resource(),
    };
}

static const char *keep(Arena *arena, const char *text) { return arena_string(arena, text, strlen(text)); }

static const char *expand_macros(Arena *arena, const char *text, const char **log) {
    glslang_input_t input = scene_input(text);
    glslang_shader_t *shader = create_shader(&input);
    bool ok = glslang_shader_preprocess(shader, &input);
    const char *expanded = ok ? keep(arena, glslang_shader_get_preprocessed_code(shader)) : nullptr;
    *log = keep(arena, glslang_shader_get_info_log(shader));
    glslang_shader_delete(shader);
    return expanded;
}

typedef struct Job {
    glslang_input_t input;
    int shader_options;
    bool line_numbers;
} Job;

static const uint32_t *link_shader(Arena *arena, const Job *job, glslang_shader_t *shader, size_t *word_count,
                                   const char **log) {
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    const uint32_t *words = nullptr;
    if (glslang_program_link(program, (int)job->input.messages)) {
        glslang_spv_options_t options = {.generate_debug_info = job->line_numbers, .disable_optimizer = true};
        glslang_program_set_source_file(program, job->input.stage, "");
        glslang_program_SPIRV_generate_with_options(program, job->input.stage, &options);
        *word_count = glslang_program_SPIRV_get_size(program);
        words = arena_copy(arena, glslang_program_SPIRV_get_ptr(program), *word_count * sizeof *words);
    }
    *log = keep(arena, glslang_program_get_info_log(program));
    glslang_program_delete(program);
    return words;
}

static const uint32_t *compile(Arena *arena, const Job *job, size_t *word_count, const char **log) {
    glslang_shader_t *shader = create_shader(&job->input);
    glslang_shader_set_options(shader, job->shader_options);
    const uint32_t *words = nullptr;
    if (glslang_shader_preprocess(shader, &job->input) && glslang_shader_parse(shader, &job->input))
        words = link_shader(arena, job, shader, word_count, log);
    else
        *log = keep(arena, glslang_shader_get_info_log(shader));
    glslang_shader_delete(shader);
    return words;
}

// A child's answer is a word that says whether it succeeded, and then its product or its log.
static void answer(Text *output, const void *product, size_t size, const char *log) {
    text_append(output, (const char *)&(uint32_t){product != nullptr}, sizeof(uint32_t));
    text_append(output, product ? product : log, product ? size : strlen(log));
}

static void expand_in_child(const void *text, Text *output) {
    const char *log, *expanded = expand_macros(output->arena, text, &log);
    answer(output, expanded, expanded ? strlen(expanded) : 0, log);
}

typedef struct Scene {
    const char *text;
    const FrontTextureShape *channels;
} Scene;

// Macros may have made the text many times larger, so its translation is under a child's limits too.
static void translate_in_child(const void *context, Text *output) {
    const Scene *scene = context;
    const char *log, *text = dialect_translate(output->arena, scene->text, scene->channels, &log);
    answer(output, text, text ? strlen(text) : 0, log);
}

static void compile_in_child(const void *text, Text *output) {
    Job job = {scene_input(text), GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS, true};
    size_t count = 0;
    const char *log;
    const uint32_t *words = compile(output->arena, &job, &count, &log);
    answer(output, words, count * sizeof *words, log);
}

// Held for reading while glslang runs in this process, so that no child is born with one of its locks taken.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static pthread_rwlock_t in_use = PTHREAD_RWLOCK_INITIALIZER;

static const void *ask_child(Arena *arena, IsolatedTask *task, const void *context, IsolateLimits limits,
                             size_t *size, const char **log) {
    Text output = {.arena = arena};
    pthread_rwlock_wrlock(&in_use);
    IsolateOutcome outcome = isolate_run(task, context, limits, &output);
    pthread_rwlock_unlock(&in_use);
    if (outcome == ISOLATE_DONE) {
        *log = output.chars + sizeof(uint32_t);
        *size = output.length - sizeof(uint32_t);
        return memcmp(output.chars, &(uint32_t){}, sizeof(uint32_t)) != 0 ? *log : nullptr;
    }
    *log = outcome == ISOLATE_NOT_STARTED ? "cannot start a process to compile it in"
           : outcome == ISOLATE_CRASHED ? "the GLSL compiler crashed on it, as it does on very deep nesting"
                                        : arena_format(arena, "%s: the limits are %d MB and %d seconds",
                                                       task == expand_in_child ? "its macros expand too far"
                                                                               : "it is too large to compile",
                                                       limits.megabytes, limits.seconds);
    return nullptr;
}

// Building glslang's tables takes longer than all else in a short job, so its answers are kept.
static const void *ask_glslang(Arena *arena, IsolatedTask *task, const char *text, IsolateLimits limits,
                               bool use_cache, size_t *size, const char **log) {
    const char *maker =
        arena_format(arena, "isomarch " ISOMARCH_VERSION ", glslang %d.%d.%d, task %d", GLSLANG_VERSION_MAJOR,
                     GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH, task == expand_in_child);
    CacheKey key = cache_key(maker, text, strlen(text));
    const void *product = use_cache ? cache_read(arena, key, size) : nullptr;
    if (product) return product;
    pthread_rwlock_rdlock(&in_use);
    expand_macros(arena, "#version 450\n", log); // builds the tables once, for every child
    pthread_rwlock_unlock(&in_use);
    product = ask_child(arena, task, text, limits, size, log);
    if (product && use_cache) cache_write(arena, key, product, *size);
    return product;
}

const uint32_t *glslang_compile_scene(Arena *arena, const char *text,
                                      const FrontTextureShape channels[FRONT_CHANNELS], bool use_cache,
                                      size_t *word_count, const char **log) {
    const IsolateLimits expanding = {.megabytes = 256, .seconds = 3},
                        parsing = {.megabytes = 1024, .seconds = 10};
    size_t size = 0;
    text = ask_glslang(arena, expand_in_child, text, expanding, use_cache, &size, log);
    if (text) text = ask_child(arena, translate_in_child, &(Scene){text, channels}, parsing, &size, log);
    const uint32_t *words =
        text ? ask_glslang(arena, compile_in_child, text, parsing, use_cache, &size, log) : nullptr;
    *word_count = size / sizeof *words;
    return words;
}

const uint32_t *front_compile_compute(Arena *arena, const char *text, size_t *word_count,
                                      IsomarchError *error) {
    Job job = {.input = scene_input(text)};
    job.input.stage = GLSLANG_STAGE_COMPUTE;
    job.input.client = GLSLANG_CLIENT_VULKAN;
    job.input.client_version = GLSLANG_TARGET_VULKAN_1_1;
    job.input.target_language_version = GLSLANG_TARGET_SPV_1_3; // for subgroups
    job.input.messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT;
    const char *log;
    pthread_rwlock_rdlock(&in_use);
    const uint32_t *words = compile(arena, &job, word_count, &log);
    pthread_rwlock_unlock(&in_use);
    if (!words)
        error_set(error, "a generated shader does not compile, which is a fault in isomarch:\n%s", log);
    return words;
}
