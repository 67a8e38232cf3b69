// What the library reads and writes is the same when its host has set a locale with decimal commas.

#include "isomarch/export.h"
#include "isomarch/mesh.h"
#include "isomarch/profile.h"
#include "support/compile.h"
#include "support/scratch.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const IsomarchSceneOptions STEEP = {.source =
                                               "uniform float radius = 0.5; // [0.25, 1.5]\n"
                                               "float sdf(vec3 p) { return 2.5 * (length(p) - radius); }"};
static const IsomarchFrame FRAME = {.width = 32, .height = 32, .camera.eye = {0.5F, 0.25F, 2.5F}};

// Appends what the library gives for the scene.
typedef void Product(void **state, IsomarchScene *scene, Text *text);

static void append_file(void **state, const char *name, Text *text) {
    size_t size;
    const char *bytes = scratch_read(state, name, &size);
    text_append(text, bytes, size);
}

static Text make_under(void **state, Arena *arena, const char *locale, const IsomarchSceneOptions *options,
                       Product *product) {
    assert_non_null(setlocale(LC_ALL, locale));
    IsomarchError error;
    IsomarchDevice *device =
        isomarch_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_CPU}, &error);
    IsomarchScene *scene = isomarch_scene_create(device, options, &error);
    assert_non_null(scene);
    Text text = {.arena = arena};
    product(state, scene, &text);
    isomarch_scene_destroy(scene);
    isomarch_device_destroy(device);
    return text;
}

static void assert_alike(void **state, const IsomarchSceneOptions *options, Product *product,
                         const char *part) {
    Arena arena = {};
    Text plain = make_under(state, &arena, "C", options, product),
         german = make_under(state, &arena, "de_DE", options, product);
    assert_string_equal(localeconv()->decimal_point, ","); // the host's choice is left as it was
    compile_assert_contains(plain.chars, part);
    assert_string_equal(german.chars, plain.chars);
    assert_int_equal(german.length, plain.length);
    assert_memory_equal(german.chars, plain.chars, plain.length);
    arena_free(&arena);
}

static void radius(void **, IsomarchScene *scene, Text *text) {
    const IsomarchParameter *parameter = isomarch_scene_parameters(scene, &(size_t){});
    while (strcmp(parameter->name, "radius") != 0) parameter++;
    text_format(text, "%d <= %d <= %d", (int)(100 * parameter->minimum), (int)(100 * parameter->value[0]),
                (int)(100 * parameter->maximum));
}

static void parameters_are_read(void **state) {
    const char *fractal =
        "uniform float radius; slider[0.25,0.75,1.5]\n"
        "float DE(vec3 p) { return length(p) - radius; }\n#preset Default\nradius = 0.5\n#endpreset";
    assert_alike(state, &STEEP, radius, "25 <= 50 <= 150");
    assert_alike(state, &(IsomarchSceneOptions){.source = fractal}, radius, "25 <= 50 <= 150");
}

static void messages(void **, IsomarchScene *scene, Text *text) {
    IsomarchError error;
    IsomarchFlaws flaws;
    assert_true(isomarch_scene_find_flaws(scene, &FRAME, &flaws, &error) && flaws.count);
    assert_false(isomarch_scene_set(scene, "radius", &(double){1.5e99}, 1, &error));
    text_format(text, "%s %s %s", isomarch_scene_ir(scene), flaws.items[0].message, error.message);
}

static void messages_are_written(void **state) { assert_alike(state, &STEEP, messages, "not 1.5e+99"); }

static void exports(void **, IsomarchScene *, Text *text) {
    static const IsomarchExportFormat formats[] = {ISOMARCH_EXPORT_SHADER, ISOMARCH_EXPORT_PLAN};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        IsomarchExport request = {formats[i], STEEP, .frame = FRAME, .viewpoint = FRAME.camera,
                                  .without_headset = true};
        char *exported = isomarch_export_text(&request, &(IsomarchError){});
        assert_non_null(exported);
        text_format(text, "%s", exported);
        free(exported);
    }
}

static void shaders_are_written(void **state) { assert_alike(state, &STEEP, exports, "2.5"); }

static void files(void **state, IsomarchScene *scene, Text *text) {
    static const char *const meshes[] = {"ball.obj", "ball.glb", "ball.3mf"};
    IsomarchError error;
    assert_true(
        isomarch_scene_save_slice(scene, &FRAME, nullptr, scratch_path(state, "ball.svg"), nullptr, &error));
    append_file(state, "ball.svg", text);
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_true(isomarch_scene_save_mesh(scene, &(IsomarchMeshOptions){.resolution = 8},
                                             scratch_path(state, meshes[i]), &(IsomarchMeshReport){}, nullptr,
                                             &error));
        append_file(state, meshes[i], text);
    }
}

static void files_are_written(void **state) { assert_alike(state, &STEEP, files, "\nv -0."); }

int main(void) {
    setenv("LOCPATH", LOCALE_FOLDER, 1);
    const struct CMUnitTest tests[] = {SCRATCH_TEST(parameters_are_read), SCRATCH_TEST(messages_are_written),
                                       SCRATCH_TEST(shaders_are_written), SCRATCH_TEST(files_are_written)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
