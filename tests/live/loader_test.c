// Reloading a scene, while the last one is drawn on another thread, holds on to nothing. LeakSanitizer judges
// the heap; this counts what it cannot see.

#include "base/file.h"
#include "live/loader.h"
#include "support/fuzz.h"
#include "support/scratch.h"

#include <dirent.h>
#include <malloc.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char *const SAVES[] = {
    "float sdf(vec3 p) { return length(p) - 0.5; }",
    "float sdf(vec3 p) { return length(p) - ; }",
    "#include <isomarch/shapes.glsl>\nuniform float r = 0.5; float sdf(vec3 p) { return length(p.xy) - r; }",
    "float sdf(vec3 p) { float a[9999999]; return a[0]; }",
    "void mainImage(out vec4 color, vec2 at) { color = at.xyxy; }",
};
static const IsomarchFrame FRAME = {
    .width = 32, .height = 32, .camera.eye = {1, 2, 3}, .samples = 1, .plain = true};

typedef struct Holdings {
    int descriptors, threads, code_mappings;
} Holdings;

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static Holdings count_holdings(void) {
    Holdings holdings = {count_entries("/proc/self/fd"), count_entries("/proc/self/task"), 0};
    Arena arena = {};
    for (const char *at = file_read(&arena, "/proc/self/maps", SIZE_MAX, &(size_t){});
         (at = strstr(at, " r-xp ")); at++)
        holdings.code_mappings++;
    arena_free(&arena);
    return holdings;
}

static bool set_nothing(const void *, IsomarchScene *, IsomarchError *) { return true; }
static bool keep_viewpoint(const void *, IsomarchScene *, IsomarchFrame *, IsomarchError *) { return true; }
static IsomarchCamera keep_camera(const void *, IsomarchScene *, const IsomarchFrame *frame) {
    return frame->camera;
}
static void ring(void *bell) { sem_post(bell); }

// Each save comes by a rename, so that it is one event and makes one load.
static void save_each(Loader *loader, sem_t *bell, const char *path, IsomarchScene **shown) {
    for (size_t i = 0; i < COUNT_OF(SAVES); i++) {
        IsomarchError error;
        assert_true(file_write(path, SAVES[i], strlen(SAVES[i]), &error));
        if (!*shown) loader_reload(loader);
        Load load;
        do {
            sem_wait(bell);
            assert_true(!*shown || isomarch_scene_draw(*shown, &FRAME, nullptr, &error));
        } while (!loader_take(loader, &load));
        assert_int_equal(load.scene != nullptr, i % 2 == 0);
        if (!load.scene) continue;
        isomarch_scene_destroy(*shown);
        *shown = load.scene;
    }
}

static void reloads_leak_nothing(void **state) {
    sem_t bell;
    sem_init(&bell, 0, 0);
    LiveOptions options = {{ISOMARCH_DEVICE_CPU, .threads = 2},
                           {.path = scratch_path(state, "scene.glsl")},
                           FRAME,
                           {set_nothing, keep_viewpoint, keep_camera, nullptr}};
    IsomarchDevice *device = isomarch_device_create(&options.device, &(IsomarchError){});
    Loader *loader = loader_create(&options, device, (Doorbell){ring, &bell}, &(IsomarchError){});
    loader_expect(loader, &FRAME);
    IsomarchScene *shown = nullptr;
    save_each(loader, &bell, options.scene.path, &shown);
    Holdings before = count_holdings();
    uint32_t rounds = fuzz_seeds(2).end;
    for (uint32_t round = 1; round <= rounds; round++) {
        save_each(loader, &bell, options.scene.path, &shown);
        if (round % 20 == 1) print_message("round %u: %zu bytes in use\n", round, mallinfo2().uordblks);
    }
    Holdings after = count_holdings();
    assert_int_equal(after.descriptors, before.descriptors);
    assert_int_equal(after.threads, before.threads);
    assert_int_equal(after.code_mappings, before.code_mappings);
    assert_true(loader_destroy(loader));
    isomarch_scene_destroy(shown);
    isomarch_device_destroy(device);
    sem_destroy(&bell);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(reloads_leak_nothing)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
