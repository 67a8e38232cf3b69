// What only the API reaches of a Shadertoy shader: live input, and regions.

#include "isomarch/isomarch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define SHADER_TEST(test, text)                                                                              \
    cmocka_unit_test_prestate_setup_teardown(test, open_shader, close_shader, (void *)(text))

typedef struct Fixture {
    IsomarchDevice *device;
    IsomarchScene *scene;
} Fixture;

static int open_shader(void **state) {
    IsomarchError error;
    Fixture *fixture = malloc(sizeof *fixture);
    fixture->device = isomarch_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_CPU}, &error);
    fixture->scene =
        isomarch_scene_create(fixture->device, &(IsomarchSceneOptions){.source = *state}, &error);
    *state = fixture;
    return fixture->scene ? 0 : -1;
}

static int close_shader(void **state) {
    Fixture *fixture = *state;
    isomarch_scene_destroy(fixture->scene);
    isomarch_device_destroy(fixture->device);
    free(fixture);
    return 0;
}

static void draw(void **state, const IsomarchFrame *frame, void *pixels) {
    IsomarchScene *scene = ((Fixture *)*state)->scene;
    IsomarchError error;
    if (!isomarch_scene_draw(scene, frame, nullptr, &error) ||
        !isomarch_scene_read_rgba8(scene, pixels, &error))
        fail_msg("%s", error.message);
}

// Red counts frames. Green has a bit for each row of the A key, and blue for the signs of iMouse.zw.
static const char GAME[] =
    "{\"renderpass\": [{\"type\": \"buffer\", \"inputs\": [{\"channel\": 0, \"type\": \"buffer\", \"id\": "
    "257}],"
    "\"code\": \"void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + 1.0; }\"},"
    "{\"type\": \"image\", \"inputs\": [{\"channel\": 0, \"type\": \"buffer\", \"id\": 257}, {\"channel\": "
    "1, \"type\": \"keyboard\"}],"
    "\"code\": \"float key(int row) { return texelFetch(iChannel1, ivec2(65, row), 0).x; }"
    "void mainImage(out vec4 c, vec2 p) { c = vec4(texture(iChannel0, p).x, key(0) + 2.0 * key(1) + 4.0 * "
    "key(2),"
    "int(iMouse.z > 0.0) + 2 * int(iMouse.w > 0.0), 0) / 255.0; }\"}]}";

static void live_input_follows_the_site(void **state) {
    static const struct {
        float time;
        uint8_t changes, wanted[3];
    } frames[] = {
        {5, 0, {1, 0, 0}}, {5, 0, {1, 0, 0}}, {5, 1, {2, 7, 3}}, {6, 1, {3, 5, 1}},
        {7, 2, {4, 4, 0}}, {8, 4, {5, 3, 3}}, {9, 4, {6, 0, 0}}, {0, 4, {1, 0, 0}},
    };
    IsomarchFrame frame = {
        .width = 1, .height = 1, .camera.eye[2] = 1, .input = {.click = {1, 1}, .is_live = true}};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        uint8_t pixel[4];
        frame.time = frames[i].time;
        frame.input.key_changes['A'] = frame.input.button_changes = frames[i].changes;
        draw(state, &frame, pixel);
        assert_memory_equal(pixel, frames[i].wanted, 3);
    }
}

static const char SLOPES[] =
    "void mainImage(out vec4 c, vec2 p) { c = vec4(p, fwidth(dot(p, p)), 0) / 64.0; }";

static void a_region_is_that_part_of_the_whole(void **state) {
    enum { SIDE = 9, PART = 3 };
    uint32_t whole[SIDE][SIDE], part[PART][PART];
    IsomarchFrame frame = {.width = SIDE, .height = SIDE};
    draw(state, &frame, whole);
    for (int corner = 0; corner < 4; corner++) {
        frame.region = (IsomarchRegion){2 + corner % 2, 4 + corner / 2, PART, PART};
        draw(state, &frame, part);
        for (int y = 0; y < PART; y++)
            assert_memory_equal(part[y], &whole[frame.region.y + y][frame.region.x], sizeof part[y]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(live_input_follows_the_site, GAME),
        SHADER_TEST(a_region_is_that_part_of_the_whole, SLOPES),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
