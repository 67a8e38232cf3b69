// Threads that share a device, each with scenes of its own, get the answers that they would get alone.

#include "isomarch/mesh.h"

#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { THREADS = 3, SIDE = 48 };

// The loop makes the field costly enough for the CPU to regroup its rays.
static const char BALL[] =
    "uniform int rounds = 2;\n"
    "float sdf(vec3 p) { float r; for (int i = 0; i < rounds; i++) r += 0.25; return length(p) - r; }";

typedef struct Work {
    IsomarchDevice *device;
    IsomarchError error;
    float depths[SIDE][SIDE], distance;
    double volume;
} Work;

static void *use_a_scene(void *argument) {
    Work *work = argument;
    IsomarchError *error = &work->error;
    IsomarchFrame frame = {SIDE, SIDE, .camera.eye = {0, 0, 2}, .pass = ISOMARCH_PASS_DEPTH};
    IsomarchScene *scene =
        isomarch_scene_create(work->device, &(IsomarchSceneOptions){.source = BALL}, error);
    bool ok =
        scene && isomarch_scene_draw(scene, &frame, nullptr, error) &&
        isomarch_scene_read_floats(scene, *work->depths, error) &&
        isomarch_scene_evaluate(scene, &(IsomarchEvaluation){}, frame.camera.eye, 1, &work->distance, error);
    IsomarchMesh *mesh =
        ok ? isomarch_mesh_create(scene, &(IsomarchMeshOptions){.resolution = 40}, nullptr, error) : nullptr;
    if (mesh) work->volume = mesh->report.volume;
    isomarch_mesh_destroy(mesh);
    isomarch_scene_destroy(scene);
    return nullptr;
}

static void share(IsomarchDeviceKind kind) {
    IsomarchDevice *device =
        isomarch_device_create(&(IsomarchDeviceOptions){kind, .threads = 3}, &(IsomarchError){});
    assert_non_null(device);
    Work works[THREADS] = {};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        works[i].device = device;
        assert_int_equal(pthread_create(&threads[i], nullptr, use_a_scene, &works[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], nullptr);
    isomarch_device_destroy(device);
    for (const Work *work = works; work < works + THREADS; work++) {
        assert_string_equal(work->error.message, "");
        assert_float_equal(work->distance, 1.5, 1e-6);
        assert_float_equal(work->depths[SIDE / 2][SIDE / 2], 1.5, 0.03);
        assert_float_equal(work->volume, M_PI / 6, 0.01);
        assert_memory_equal(work->depths, works->depths, sizeof work->depths);
    }
}

static void threads_share_the_cpu(void **) { share(ISOMARCH_DEVICE_CPU); }
static void threads_share_a_gpu(void **) { share(ISOMARCH_DEVICE_GPU); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_the_cpu),
                                       cmocka_unit_test(threads_share_a_gpu)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
