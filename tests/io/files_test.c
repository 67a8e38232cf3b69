// The library's jobs that end in a file: their pieces add up to the whole, and they can be cancelled.

#include "io/npy.h"
#include "support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// Two bands, of which the first takes two draws.
static const IsomarchFrame large_frame = {
    .width = 2100, .height = 100, .samples = 17, .camera = {.eye = {1, 1, 2}, .target = {0, 0.2f, 0}}};

typedef struct Sphere {
    IsomarchDevice *device;
    IsomarchScene *scene;
} Sphere;

static Sphere sphere_create(void) {
    IsomarchError error;
    Sphere sphere = {
        .device = isomarch_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_CPU}, &error)};
    assert_non_null(sphere.device);
    IsomarchSceneOptions options = {.path = "sphere.glsl",
                                    .source = "float sdf(vec3 p) { return length(p) - 0.5; }"};
    sphere.scene = isomarch_scene_create(sphere.device, &options, &error);
    assert_non_null(sphere.scene);
    return sphere;
}

static void sphere_destroy(Sphere sphere) {
    isomarch_scene_destroy(sphere.scene);
    isomarch_device_destroy(sphere.device);
}

typedef struct Listener {
    double cancel_at, last;
    int reports;
} Listener;

static bool hear(void *user, double fraction) {
    Listener *listener = user;
    assert_true(listener->reports++ == 0 || fraction > listener->last);
    listener->last = fraction;
    return fraction < listener->cancel_at;
}

static void a_saved_picture_equals_one_draw(void **state) {
    Sphere sphere = sphere_create();
    IsomarchError error;
    Listener listener = {.cancel_at = 2};
    assert_true(isomarch_scene_save_image(sphere.scene, &large_frame, scratch_path(state, "a.pfm"),
                                          &(IsomarchProgress){hear, &listener}, &error));
    assert_true(listener.reports > 3 && listener.last == 1);

    size_t size, row_floats = 3 * (size_t)large_frame.width, row_size = row_floats * sizeof(float);
    float *pixels = test_malloc(large_frame.height * row_size);
    assert_true(isomarch_scene_draw(sphere.scene, &large_frame, nullptr, &error));
    assert_true(isomarch_scene_read_floats(sphere.scene, pixels, &error));
    const char *saved = scratch_read(state, "a.pfm", &size);
    for (int y = 0; y < large_frame.height; y++)
        assert_memory_equal(saved + size - (y + 1) * row_size, pixels + y * row_floats, row_size);
    test_free(pixels);
    sphere_destroy(sphere);
}

static void a_bad_frame_makes_no_file(void **state) {
    Sphere sphere = sphere_create();
    const int widths[] = {-1, ISOMARCH_MAX_IMAGE_SIDE + 1};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        IsomarchError error;
        IsomarchFrame frame = large_frame;
        frame.width = widths[i];
        assert_false(
            isomarch_scene_save_image(sphere.scene, &frame, scratch_path(state, "a.png"), nullptr, &error));
    }
    assert_int_equal(scratch_count_files(state), 0);
    sphere_destroy(sphere);
}

static const char *write_one_point(const char *path) {
    OutputFile file;
    IsomarchError error;
    assert_true(output_file_open(&file, path, &error) && npy_write_header(&file, 1, 3, &error) &&
                npy_write_values(&file, (float[]){1, 2, 3}, 3, &error) && output_file_commit(&file, &error));
    return path;
}

static void cancelling_keeps_the_old_file(void **state) {
    Sphere sphere = sphere_create();
    IsomarchError error;
    const char *points = write_one_point(scratch_path(state, "points.npy"));
    const char *output = scratch_write(state, "a.png", "old", 3);
    IsomarchProgress progress = {hear, &(Listener){.cancel_at = 0.7}};
    assert_false(isomarch_scene_save_image(sphere.scene, &large_frame, output, &progress, &error));
    assert_string_equal(error.message, "error: cancelled");

    progress.user = &(Listener){.cancel_at = 0.7};
    assert_false(isomarch_scene_evaluate_file(sphere.scene, &(IsomarchEvaluation){}, points, output,
                                              &progress, &error));
    assert_string_equal(error.message, "error: cancelled");
    size_t size;
    assert_string_equal(scratch_read(state, "a.png", &size), "old");
    assert_int_equal(scratch_count_files(state), 2);
    sphere_destroy(sphere);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_saved_picture_equals_one_draw),
        SCRATCH_TEST(a_bad_frame_makes_no_file),
        SCRATCH_TEST(cancelling_keeps_the_old_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
