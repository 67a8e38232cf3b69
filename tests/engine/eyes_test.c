// Tracked eyes, with frusta that are asymmetric and canted, against rays worked out here.

#include "base/vector.h"
#include "isomarch/isomarch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

enum { WIDTH = 200, HEIGHT = 180, PIXELS = 2 * WIDTH * HEIGHT };
static const double CANT = 0.17, ROLL = 0.3;
static const char BALL[] = "float sdf(vec3 p) { return min(length(p) - 0.5, p.y + 3.0); }";

typedef struct Fixture {
    IsomarchDevice *device;
    IsomarchScene *ball;
} Fixture;

static IsomarchScene *ball_of(void **state) { return ((Fixture *)*state)->ball; }

static IsomarchScene *open_scene(const Fixture *fixture, const char *source) {
    IsomarchError error;
    IsomarchScene *scene = isomarch_scene_create(
        fixture->device, &(IsomarchSceneOptions){.source = source, .stereo = true}, &error);
    if (!scene) fail_msg("%s", error.message);
    return scene;
}

// Each eye is turned outwards about y, and then the head is rolled about z.
static IsomarchFrame tracked_frame(IsomarchPass pass) {
    IsomarchFrame frame = {.width = 2 * WIDTH,
                           .height = HEIGHT,
                           .camera.eye = {0, 0, 1.5F},
                           .pass = pass,
                           .samples = 1,
                           .stereo = {.layout = ISOMARCH_STEREO_SIDE_BY_SIDE, .is_tracked = true}};
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1, yaw = -side * (float)CANT / 2, roll = (float)ROLL / 2;
        frame.stereo.eyes[i] = (IsomarchEye){
            {0.1F + 0.04F * side * cosf(2 * roll), 0.2F + 0.04F * side * sinf(2 * roll), 1.5F},
            {-sinf(roll) * sinf(yaw), cosf(roll) * sinf(yaw), sinf(roll) * cosf(yaw), cosf(roll) * cosf(yaw)},
            .left = i ? -0.6F : -0.9F,
            .right = i ? 0.9F : 0.6F,
            .down = -0.85F,
            .up = 0.65F};
    }
    return frame;
}

static int eye_at(size_t pixel) { return (int)(pixel / WIDTH % 2); }

static Vector direction_at(const IsomarchFrame *frame, size_t pixel) {
    const IsomarchEye *eye = &frame->stereo.eyes[eye_at(pixel)];
    int column = (int)(pixel % WIDTH), row = (int)(pixel / WIDTH / 2);
    double x = tanf(eye->left) + (tanf(eye->right) - tanf(eye->left)) * (column + 0.5) / WIDTH,
           y = tanf(eye->up) + (tanf(eye->down) - tanf(eye->up)) * (row + 0.5) / HEIGHT;
    double yaw = eye_at(pixel) ? -CANT : CANT, turned = x * cos(yaw) - sin(yaw);
    return vector_unit((Vector){turned * cos(ROLL) - y * sin(ROLL), turned * sin(ROLL) + y * cos(ROLL),
                                -x * sin(yaw) - cos(yaw)});
}

static float *draw(IsomarchScene *scene, const IsomarchFrame *frame) {
    IsomarchError error;
    float *pixels = calloc((size_t)3 * PIXELS, sizeof *pixels);
    if (!isomarch_scene_draw(scene, frame, nullptr, &error) ||
        !isomarch_scene_read_floats(scene, pixels, &error))
        fail_msg("%s", error.message);
    return pixels;
}

static double depth_of_ball(Vector origin, Vector direction, double radius) {
    double along = -vector_dot(origin, direction),
           square = radius * radius - vector_dot(origin, origin) + along * along;
    return square > 0 ? along - sqrt(square) : INFINITY;
}

static void each_ray_stops_within_a_pixel_of_the_ball(void **state) {
    IsomarchFrame frame = tracked_frame(ISOMARCH_PASS_DEPTH);
    float *depths = draw(ball_of(state), &frame);
    int hits = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        Vector origin = vector_from(frame.stereo.eyes[eye_at(i)].position),
               direction = direction_at(&frame, i);
        double depth = depths[i] < 2 ? depths[i] : INFINITY;
        assert_true(depth_of_ball(origin, direction, 0.51) <= depth &&
                    depth <= depth_of_ball(origin, direction, 0.495));
        hits += depth < 2;
    }
    assert_true(hits > PIXELS / 20);
    free(depths);
}

// The first eye borrows nothing, so with the two swapped, it shows what the second should.
static void a_canted_eye_borrows_the_right_colours(void **state) {
    IsomarchFrame frame = tracked_frame(ISOMARCH_PASS_COLOR), swapped = frame;
    swapped.stereo.eyes[0] = frame.stereo.eyes[1];
    float *pair = draw(ball_of(state), &frame), *own = draw(ball_of(state), &swapped);
    double squares = 0;
    for (size_t i = 0; i < (size_t)3 * PIXELS; i++)
        if (!eye_at(i / 3)) squares += pow(sqrtf(pair[i + (size_t)3 * WIDTH]) - sqrtf(own[i]), 2);
    assert_true(squares > 0 && -10 * log10(squares / (3 * WIDTH * HEIGHT)) > 38);
    free(pair);
    free(own);
}

static double encode_srgb(float light) { return 1.055 * pow(light, 1 / 2.4) - 0.055; }

static void a_shader_gets_the_same_rays(void **state) {
    IsomarchScene *shader = open_scene(*state, "void mainImage(out vec4 c, vec2 p) { c = vec4(0); }\n"
                                               "void mainVR(out vec4 c, vec2 p, vec3 from, vec3 to) {\n"
                                               "    c = vec4(0.5 + 0.4 * to.xy, 0.5 + from.x, 1);\n"
                                               "}");
    IsomarchFrame frame = tracked_frame(ISOMARCH_PASS_COLOR);
    float *colors = draw(shader, &frame);
    for (size_t i = 0; i < PIXELS; i++) {
        Vector direction = direction_at(&frame, i);
        assert_float_equal(encode_srgb(colors[3 * i]), (0.5 + 0.4 * direction.x), 1e-4);
        assert_float_equal(encode_srgb(colors[3 * i + 1]), (0.5 + 0.4 * direction.y), 1e-4);
        assert_float_equal(encode_srgb(colors[3 * i + 2]), (0.5 + frame.stereo.eyes[eye_at(i)].position[0]),
                           1e-4);
    }
    free(colors);
    isomarch_scene_destroy(shader);
}

static void detail_follows_the_gaze(void **state) {
    IsomarchFrame frame = tracked_frame(ISOMARCH_PASS_COLOR);
    float *full = draw(ball_of(state), &frame);
    Vector gaze = vector_unit((Vector){0.2, -0.3, -1});
    vector_store(gaze, frame.stereo.gaze);
    frame.stereo.foveation = 2;
    float *foveated = draw(ball_of(state), &frame);
    int changed = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        bool differs = fabsf(full[3 * i] - foveated[3 * i]) > 0.002F;
        if (!eye_at(i) && vector_dot(direction_at(&frame, i), gaze) > cos(10 * M_PI / 180))
            assert_false(differs);
        changed += differs;
    }
    assert_true(changed > PIXELS / 100);
    free(full);
    free(foveated);
}

static void impossible_eyes_are_refused(void **state) {
    IsomarchFrame reversed = tracked_frame(ISOMARCH_PASS_DEPTH), lost = reversed;
    reversed.stereo.eyes[1].left = 1;
    lost.stereo.eyes[0].position[1] = NAN;
    assert_false(isomarch_scene_draw(ball_of(state), &reversed, nullptr, &(IsomarchError){}));
    assert_false(isomarch_scene_draw(ball_of(state), &lost, nullptr, &(IsomarchError){}));
}

static int open_ball(void **state) {
    Fixture *fixture = *state = malloc(sizeof *fixture);
    fixture->device =
        isomarch_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_CPU}, &(IsomarchError){});
    fixture->ball = open_scene(fixture, BALL);
    return 0;
}

static int close_ball(void **state) {
    Fixture *fixture = *state;
    isomarch_scene_destroy(fixture->ball);
    isomarch_device_destroy(fixture->device);
    free(fixture);
    return 0;
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ray_stops_within_a_pixel_of_the_ball),
        cmocka_unit_test(a_canted_eye_borrows_the_right_colours),
        cmocka_unit_test(a_shader_gets_the_same_rays),
        cmocka_unit_test(detail_follows_the_gaze),
        cmocka_unit_test(impossible_eyes_are_refused),
    };
    return cmocka_run_group_tests(tests, open_ball, close_ball);
}
