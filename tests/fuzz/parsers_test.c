// Damaged files and command lines are either taken or refused with a message. A crash, a failed assert or a
// sanitizer's report fails the test.

#include "base/file.h"
#include "cli/arguments.h"
#include "cli/keyframes.h"
#include "front/dialect.h"
#include "front/source.h"
#include "io/npy.h"
#include "io/shadertoy_file.h"
#include "support/compile.h"
#include "support/fuzz.h"
#include "support/mutate.h"
#include "support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef struct Trial {
    Arena arena;
    void **scratch;
    IsomarchDevice *device;
    IsomarchScene *scene; // which has the parameters `size` and `tint`
    Text input;
    IsomarchError error;
} Trial;

// Returns whether it took the trial's input.
typedef bool Parser(Trial *trial);

static const char *input_file(Trial *trial) {
    return scratch_write(trial->scratch, "input", trial->input.chars, trial->input.length);
}

// The program's own parsers print their messages, so stderr becomes the error's text.
static bool run_trial(Trial *trial, Parser *parser) {
    FILE *real = stderr;
    trial->error = (IsomarchError){};
    stderr = fmemopen(trial->error.message, sizeof trial->error.message - 1, "w");
    bool taken = parser(trial);
    fclose(stderr);
    stderr = real;
    return taken;
}

static void fuzz(void **state, Parser *parser, const char *sound, size_t size, uint32_t quick) {
    Trial trial = {.scratch = state};
    const char *source = "uniform int size; uniform vec3 tint; float sdf(vec3 p) { return p.y; }";
    trial.device =
        isomarch_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_CPU}, &trial.error);
    trial.scene =
        isomarch_scene_create(trial.device, &(IsomarchSceneOptions){.source = source}, &trial.error);
    trial.input = (Text){.arena = &trial.arena};
    text_append(&trial.input, sound, size);
    if (!run_trial(&trial, parser)) fail_msg("the sound input is refused: %s", trial.error.message);
    FuzzSeeds seeds = fuzz_seeds(quick);
    uint32_t taken = 0;
    for (uint32_t seed = seeds.first; seed < seeds.end; seed++) {
        arena_free(&trial.arena);
        trial.input = mutate(&trial.arena, sound, size, seed);
        if (run_trial(&trial, parser))
            taken++;
        else if (!strstr(trial.error.message, "error: ") || strstr(trial.error.message, "crashed"))
            fail_msg("seed %u gives '%s' for:\n%s", seed, trial.error.message, trial.input.chars);
    }
    print_message("%u of %u are taken\n", taken, seeds.end - seeds.first);
    assert_true(taken > 0);
    arena_free(&trial.arena);
    isomarch_scene_destroy(trial.scene);
    isomarch_device_destroy(trial.device);
}

static void fuzz_file(void **state, Parser *parser, const char *name, uint32_t quick) {
    Arena arena = {};
    size_t size;
    const char *sound =
        file_read(&arena, arena_format(&arena, TEST_DATA "/fuzz/seeds/%s", name), SIZE_MAX, &size);
    fuzz(state, parser, sound, size, quick);
    arena_free(&arena);
}

// ---- Scenes ----

// Without glslang, so that it is quick, and so that no child process hides a fault.
static bool translate(Trial *trial) {
    FrontInput input = {&(IsomarchSceneOptions){}, &(FrontPart){"scene", trial->input.chars}, 1,
                        .is_webgl = true, .is_fragmentarium = front_is_fragmentarium(trial->input.chars)};
    Source source;
    const char *log;
    return source_gather(&trial->arena, &input, &source, &trial->error) &&
           dialect_translate(&trial->arena, source.text, input.channels, &log);
}

static bool parse_json(Trial *trial) {
    return shadertoy_file_parse(&trial->arena, "shader", trial->input.chars, &(ShadertoyFile){},
                                &trial->error);
}

static bool compile(Trial *trial) {
    IsomarchScene *scene = isomarch_scene_create(
        trial->device, &(IsomarchSceneOptions){.path = input_file(trial)}, &trial->error);
    if (!scene) return false;
    assert_non_null(isomarch_scene_ir(scene));
    isomarch_scene_destroy(scene);
    return true;
}

static void scenes(void **state) {
    fuzz_file(state, translate, "scene.glsl", 300);
    fuzz_file(state, compile, "scene.glsl", 30);
}

static void fragmentarium_files(void **state) {
    fuzz_file(state, translate, "fractal.frag", 200);
    fuzz_file(state, compile, "fractal.frag", 15);
}

static void shadertoy_files(void **state) {
    fuzz_file(state, parse_json, "shader.json", 1000);
    fuzz_file(state, compile, "shader.json", 15);
}

// ---- Points, keyframes and options ----

static bool read_points(Trial *trial) {
    NpyReader reader;
    if (!npy_reader_open(&reader, input_file(trial), 3, &trial->error)) return false;
    bool read = npy_reader_read(&reader, ARENA_NEW(&trial->arena, float, 3 * reader.rows), reader.rows,
                                &trial->error);
    npy_reader_close(&reader);
    return read;
}

static void numpy_files(void **state) {
    static const char sound[] =
        "\x93NUMPY\1\0\x3B\0{'descr': '>f8', 'fortran_order': True, 'shape': (2, 3), }\n"
        "six values, which take eight bytes each, and then some to spare";
    fuzz(state, read_points, sound, sizeof sound, 1000);
}

static bool read_keyframes(Trial *trial) {
    Keyframes keyframes;
    bool read = keyframes_read(&keyframes, input_file(trial), trial->scene) == STATUS_DONE;
    if (read) keyframes_move_camera(&keyframes, 1, &(IsomarchCamera){});
    read = read && keyframes_set_parameters(&keyframes, 1, trial->scene, &trial->error);
    keyframes_free(&keyframes);
    return read;
}

static void keyframe_files(void **state) {
    static const char sound[] = "# a flight\n0 --eye 1,2,3 --set size=2 --fov=30\n"
                                "0.5 linear --target 0, 1, 0 --set tint=1,0,0.5\r\n"
                                "2 hold --eye 3,2,1 --set size=7 --set tint=0 --aperture 0.1 # the end\n";
    fuzz(state, read_keyframes, sound, sizeof sound - 1, 100);
}

static bool read_options(Trial *trial) {
    ARRAY(char *) words = {};
    for (char *rest = trial->input.chars; rest;) ARRAY_PUSH(&trial->arena, &words, strsep(&rest, " "));
    ARRAY_PUSH(&trial->arena, &words, nullptr);
    Arguments arguments;
    Command command = {"test", .operands = {"SCENE"}, .groups = ~0U};
    Status status = arguments_parse(&arguments, &command, words.items);
    arguments_free(&arguments);
    return status == STATUS_DONE;
}

static void command_lines(void **state) {
    static const char sound[] =
        "scene.glsl -o out.png --size 64x48 --eye=1,-2,3.5 --set tint=1,0,0 -DA=1 -I lib "
        "--pass depth --shard 1/4 --fps 30 --samples 4 --plain --time -1e3";
    fuzz(state, read_options, sound, sizeof sound - 1, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(scenes),      SCRATCH_TEST(fragmentarium_files), SCRATCH_TEST(shadertoy_files),
        SCRATCH_TEST(numpy_files), SCRATCH_TEST(keyframe_files),      SCRATCH_TEST(command_lines),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
