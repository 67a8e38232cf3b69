// The calls into glslang's C API.

#include "front/glslang.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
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

const char *glslang_expand_macros(Arena *arena, const char *text, const char **log) {
    glslang_input_t input = scene_input(text);
    glslang_shader_t *shader = create_shader(&input);
    bool ok = glslang_shader_preprocess(shader, &input);
    const char *expanded = ok ? keep(arena, glslang_shader_get_preprocessed_code(shader)) : NULL;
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
    const uint32_t *words = NULL;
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
    const uint32_t *words = NULL;
    if (glslang_shader_preprocess(shader, &job->input) && glslang_shader_parse(shader, &job->input))
        words = link_shader(arena, job, shader, word_count, log);
    else
        *log = keep(arena, glslang_shader_get_info_log(shader));
    glslang_shader_delete(shader);
    return words;
}

const uint32_t *glslang_compile_scene(Arena *arena, const char *text, size_t *word_count, const char **log) {
    Job job = {scene_input(text), GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS, true};
    return compile(arena, &job, word_count, log);
}

const uint32_t *front_compile_compute(Arena *arena, const char *text, size_t *word_count,
                                      IsomarchError *error) {
    Job job = {.input = scene_input(text)};
    job.input.stage = GLSLANG_STAGE_COMPUTE;
    job.input.client = GLSLANG_CLIENT_VULKAN;
    job.input.client_version = GLSLANG_TARGET_VULKAN_1_0;
    job.input.messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT;
    const char *log;
    const uint32_t *words = compile(arena, &job, word_count, &log);
    if (!words)
        error_set(error, "a generated shader does not compile, which is a fault in isomarch:\n%s", log);
    return words;
}
