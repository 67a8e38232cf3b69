// Camera moves, against answers from geometry.

#include "view/camera.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static const IsomarchCamera start = {.eye = {1, 2, 8}, .target = {1, 2, 3}, .fov = 90};
static const float quarter_turn = (float)M_PI / 2;

static void assert_point(const float point[3], float x, float y, float z) {
    assert_true(hypotf(hypotf(point[0] - x, point[1] - y), point[2] - z) < 1e-4F);
}

static void orbiting_circles_the_target(void **) {
    IsomarchCamera camera = start;
    camera_orbit(&camera, quarter_turn, 0);
    assert_point(camera.eye, -4, 2, 3);
    camera_orbit(&camera, 0, -asinf(0.6F));
    assert_point(camera.eye, -3, 5, 3);
    assert_point(camera.target, 1, 2, 3);
}

static void moves_respect_another_up(void **) {
    IsomarchCamera camera = {.eye = {0, -5, 0}, .up = {0, 0, 2}, .fov = 90};
    camera_orbit(&camera, quarter_turn, 0);
    assert_point(camera.eye, -5, 0, 0);
    camera_fly(&camera, (float[]){0, 1, 0}, 3);
    assert_point(camera.eye, -5, 0, 3);
}

static void a_pixel_has_its_point_in_each_projection(void **) {
    IsomarchFrame frame = {.width = 2, .height = 1, .camera = start};
    float point[3];
    camera_point_at(&frame, 1, 0, sqrtf(2), point);
    assert_point(point, 2, 2, 7);
    frame.camera.projection = ISOMARCH_PROJECTION_ORTHOGRAPHIC;
    camera_point_at(&frame, 1, 0, 2, point);
    assert_point(point, 6, 2, 6);
    frame.camera.projection = ISOMARCH_PROJECTION_PANORAMA;
    camera_point_at(&frame, 1, 0, 2, point);
    assert_point(point, 3, 2, 8);
}

static void orbiting_stops_short_of_the_pole(void **) {
    IsomarchCamera camera = start;
    for (int i = 0; i < 100; i++) camera_orbit(&camera, 0, -0.5F);
    assert_true(camera.eye[1] > 6.99F && camera.eye[2] > 3);
}

static void looking_turns_about_the_eye(void **) {
    IsomarchCamera camera = start;
    camera_look(&camera, quarter_turn, asinf(0.6F));
    assert_point(camera.eye, 1, 2, 8);
    assert_point(camera.target, 5, 5, 8);
}

static void zooming_never_reaches_the_target(void **) {
    IsomarchCamera camera = start;
    camera_zoom(&camera, 0.5F);
    assert_point(camera.eye, 1, 2, 5.5F);
    for (int i = 0; i < 1000; i++) camera_zoom(&camera, 0.5F);
    assert_true(camera.eye[2] > 3 && camera.eye[2] < 3.001F);
}

static void panning_keeps_the_target_under_the_pointer(void **) {
    IsomarchFrame frame = {.width = 101, .height = 101, .camera = start};
    camera_pan(&frame.camera, 30.0F / 101, 20.0F / 101);
    float point[3];
    camera_point_at(&frame, 80, 30, 5 * sqrtf(1 + (60 * 60 + 40 * 40) / (101.0F * 101)), point);
    assert_point(point, 1, 2, 3);
}

static void flying_is_as_fast_on_a_diagonal(void **) {
    IsomarchCamera camera = start;
    camera_fly(&camera, (float[]){1, 0, 1}, sqrtf(2));
    assert_point(camera.eye, 2, 2, 7);
    camera_fly(&camera, (float[]){0, 0, 0}, 1);
    assert_point(camera.target, 2, 2, 2);
}

// The surface is the plane z = 7, and it is measured only at every 20th step, as with slow frames.
static void a_dive_nears_the_surface_without_crossing_it(void **) {
    IsomarchCamera camera = start, measured = start;
    for (int step = 0; step < 200; step++) {
        if (step % 20 == 0) measured = camera;
        float speed = camera_flight_speed(&camera, measured.eye[2] - 7, measured.eye);
        camera_fly(&camera, (float[]){0, 0, 1}, speed / 30);
    }
    assert_true(camera.eye[2] > 7 && camera.eye[2] < 7.01F);
}

static void flight_has_a_usable_speed_in_any_field(void **) {
    const float clearances[] = {0, -1, 1e30F, INFINITY, NAN};
    for (size_t i = 0; i < sizeof clearances / sizeof *clearances; i++) {
        float speed = camera_flight_speed(&start, clearances[i], start.eye);
        assert_true(speed > 1e-4F && speed < 100);
    }
}

static void an_eye_at_its_target_can_move_away(void **) {
    IsomarchCamera camera = {.fov = 45};
    camera_zoom(&camera, 2);
    assert_true(camera.eye[2] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orbiting_circles_the_target),
        cmocka_unit_test(moves_respect_another_up),
        cmocka_unit_test(a_pixel_has_its_point_in_each_projection),
        cmocka_unit_test(orbiting_stops_short_of_the_pole),
        cmocka_unit_test(looking_turns_about_the_eye),
        cmocka_unit_test(zooming_never_reaches_the_target),
        cmocka_unit_test(panning_keeps_the_target_under_the_pointer),
        cmocka_unit_test(flying_is_as_fast_on_a_diagonal),
        cmocka_unit_test(a_dive_nears_the_surface_without_crossing_it),
        cmocka_unit_test(flight_has_a_usable_speed_in_any_field),
        cmocka_unit_test(an_eye_at_its_target_can_move_away),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
