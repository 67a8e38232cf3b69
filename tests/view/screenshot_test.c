// The printed command, and the names of screenshots.

#include "view/screenshot.h"

#include "support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static const IsomarchFrame plain_frame = {
    .width = 64, .height = 48, .samples = 16, .camera = {.eye = {0, 0.1F, -3}, .fov = 45}};

static void assert_command_has(LiveOptions options, IsomarchFrame frame, Parameters parameters,
                               const char *part) {
    char *command = screenshot_command(&options, &frame, false, &parameters, "out.png");
    if (!strstr(command, part)) fail_msg("%s\nlacks\n%s", command, part);
    free(command);
}

static void defaults_are_left_out(void **) {
    char *command = screenshot_command(&(LiveOptions){.scene.path = "a.glsl"}, &plain_frame, false,
                                       &(Parameters){}, "out.png");
    assert_string_equal(
        command,
        "isomarch render a.glsl -o out.png --size 64x48 --eye 0,0.1,-3 --target 0,0,0 --fov 45 --samples 16");
    free(command);
}

static void every_setting_is_passed_on(void **) {
    LiveOptions options = {.device = {.kind = ISOMARCH_DEVICE_CPU, .cpu = "haswell"},
                           .scene = {.path = "a.glsl",
                                     .entry = "map",
                                     .include_directories = (const char *[]){"one", "two", nullptr},
                                     .definitions = (const char *[]){"N=2", nullptr}}};
    IsomarchFrame frame = {.camera.far = 50,
                           .time = 1.0F / 3,
                           .pass = ISOMARCH_PASS_STEPS,
                           .steps = 99,
                           .tolerance = 2,
                           .plain = true};
    assert_command_has(options, frame, (Parameters){},
                       " --far 50 --time 0.33333334 --pass steps --steps 99 --tolerance 2 --plain"
                       " --entry map -I one -I two -D N=2 --device cpu --cpu haswell");
}

static void only_changed_parameters_are_set(void **) {
    IsomarchParameter *items = (IsomarchParameter[]){
        {.name = "tint", .components = 3, .value = {1, 0.25, -2}},
        {.name = "same", .components = 1, .value = {0.1}, .initial = {0.1F}},
        {.name = "count",
         .type = ISOMARCH_PARAMETER_INT,
         .components = 1,
         .value = {16777217},
         .initial = {16777216}},
        {.name = "hollow", .type = ISOMARCH_PARAMETER_BOOL, .components = 1, .initial = {1}},
    };
    assert_command_has((LiveOptions){.scene.path = "a.glsl"}, plain_frame, (Parameters){items, 4},
                       "16 --set tint=1,0.25,-2 --set count=16777217 --set hollow=false");
}

static void awkward_paths_stay_one_word(void **) {
    const char *const cases[][2] = {{"it's $HOME.glsl", "render 'it'\\''s $HOME.glsl' -o"},
                                    {"~a*.glsl", "render '~a*.glsl' -o"},
                                    {"-a.glsl", "render ./-a.glsl -o"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_command_has((LiveOptions){.scene.path = cases[i][0]}, plain_frame, (Parameters){},
                           cases[i][1]);
}

static void a_name_in_use_is_skipped(void **state) {
    scratch_write(state, "shell-001.png", "mine", 4);
    assert_int_equal(chdir(scratch_path(state, ".")), 0);
    assert_int_equal(symlink("nowhere", "shell-002.png"), 0);
    char name[NAME_MAX + 1];
    IsomarchError error;
    assert_true(screenshot_reserve("scenes/shell.glsl", name, &error));
    assert_string_equal(name, "shell-003.png");
    size_t size = 0;
    assert_string_equal(scratch_read(state, "shell-001.png", &size), "mine");
    assert_int_equal(chdir("/"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(defaults_are_left_out),           SCRATCH_TEST(every_setting_is_passed_on),
        SCRATCH_TEST(only_changed_parameters_are_set), SCRATCH_TEST(awkward_paths_stay_one_word),
        SCRATCH_TEST(a_name_in_use_is_skipped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
