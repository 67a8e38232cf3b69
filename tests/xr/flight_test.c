// The controls, judged by where they put the eyes in the scene.

#include "xr/flight.h"

#include <cglm/struct.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define ASSERT_NEAR(actual, ...)                                                                             \
    assert_float_equal(glms_vec3_distance(actual, (vec3s){{__VA_ARGS__}}), 0, 1e-3)

enum { FRAMES_A_SECOND = 90 };

// A head half a metre to the right of the room's origin, with eyes that are canted by 10 degrees.
static const XrView EYES[EYE_COUNT] = {
    {.pose = {{0, 0.0871557F, 0, 0.9961947F}, {0.47F, 0, 0}}, .fov = {-0.9F, 0.7F, 0.8F, -0.85F}},
    {.pose = {{0, -0.0871557F, 0, 0.9961947F}, {0.53F, 0, 0}}, .fov = {-0.7F, 0.9F, 0.8F, -0.85F}},
};

typedef struct Head {
    vec3s position, left_to_right, gaze;
} Head;

static Head head_of(const Flight *flight, const XrQuaternionf *gaze) {
    IsomarchStereo stereo = {};
    flight_look(flight, EYES, gaze, &stereo);
    vec3s left, right, direction;
    glm_vec3_copy(stereo.eyes[0].position, left.raw);
    glm_vec3_copy(stereo.eyes[1].position, right.raw);
    glm_vec3_copy(stereo.gaze, direction.raw);
    return (Head){glms_vec3_center(left, right), glms_vec3_sub(right, left), direction};
}

static Head hold(Flight *flight, Controls controls, int frames) {
    for (int i = 0; i < frames; i++) flight_steer(flight, &controls, EYES, 1.0F / FRAMES_A_SECOND);
    return head_of(flight, nullptr);
}

static Flight facing_minus_z() {
    return flight_start(&(IsomarchCamera){.eye = {-0.5F, 0, 3}, .target = {-0.5F}}, 1);
}

static void the_room_starts_level_and_facing_the_target(void **) {
    Flight flight = flight_start(&(IsomarchCamera){.eye = {4, 3, 0}}, 2);
    Head head = head_of(&flight, nullptr);
    ASSERT_NEAR(head.position, 4, 3, -1);
    ASSERT_NEAR(head.left_to_right, 0, 0, -0.12F);
    ASSERT_NEAR(head.gaze, -1, 0, 0);

    flight = flight_start(&(IsomarchCamera){.eye = {0, 5, 0}}, 1);
    head = head_of(&flight, nullptr);
    assert_float_equal(glms_vec3_norm(head.gaze), 1, 1e-5);
    assert_float_equal(head.gaze.y, 0, 1e-5);

    flight = flight_start(&(IsomarchCamera){.eye = {0, -4, 3}, .up = {0, 0, 1}}, 1);
    ASSERT_NEAR(head_of(&flight, nullptr).gaze, 0, 1, 0);
}

static void each_eye_keeps_its_own_cant_and_edges(void **) {
    Flight flight = facing_minus_z();
    IsomarchStereo stereo = {};
    flight_look(&flight, EYES, nullptr, &stereo);
    assert_true(stereo.is_tracked);
    for (int i = 0; i < EYE_COUNT; i++) {
        const IsomarchEye *eye = &stereo.eyes[i];
        XrFovf fov = EYES[i].fov;
        assert_float_equal(eye->orientation[1], EYES[i].pose.orientation.y, 1e-6);
        assert_true(eye->left == fov.angleLeft && eye->right == fov.angleRight &&
                    eye->down == fov.angleDown && eye->up == fov.angleUp);
    }
}

static void a_tracked_gaze_turns_with_the_room(void **) {
    Flight flight = flight_start(&(IsomarchCamera){.eye = {4, 0, 0}}, 1);
    XrQuaternionf raised = {sinf(0.15F), 0, 0, cosf(0.15F)};
    ASSERT_NEAR(head_of(&flight, &raised).gaze, -cosf(0.3F), sinf(0.3F), 0);
}

static void a_second_of_each_control_goes_as_far_as_the_manual_says(void **) {
    static const struct {
        Controls controls;
        vec3s moved;
    } CASES[] = {
        {{.travel = {0.1F, -0.1F}, .steer = {0.1F, 0.2F}}, {}},
        {{.travel.y = 1}, {{0, 0, -1.5F}}},
        {{.advance = true}, {{0, 0, -1.5F}}},
        {{.travel.x = -1}, {{-1.5F, 0, 0}}},
        {{.travel = {1, 1}}, {{1.06066F, 0, -1.06066F}}},
        {{.steer.y = 1}, {{0, 1.5F, 0}}},
        {{.travel.y = -1, .haste = 1}, {{0, 0, 9}}},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Flight flight = facing_minus_z();
        ASSERT_NEAR(glms_vec3_sub(hold(&flight, CASES[i].controls, FRAMES_A_SECOND).position, CASES[i].moved),
                    0, 0, 3);
    }
}

static void each_push_turns_once_about_the_head(void **) {
    Flight flight = facing_minus_z();
    ASSERT_NEAR(hold(&flight, (Controls){.steer.x = 1}, 50).gaze, 0.5F, 0, -0.866F);
    hold(&flight, (Controls){.steer.x = 0.5F}, 1);
    ASSERT_NEAR(hold(&flight, (Controls){.steer.x = 1}, 1).gaze, 0.5F, 0, -0.866F);
    for (int i = 0; i < 4; i++) {
        hold(&flight, (Controls){}, 1);
        ASSERT_NEAR(hold(&flight, (Controls){.steer.x = -1}, 1).position, 0, 0, 3);
    }
    ASSERT_NEAR(hold(&flight, (Controls){.travel.y = 1}, FRAMES_A_SECOND).position, -1.5F, 0, 3);
}

static void scale_changes_the_eyes_and_the_speed_but_not_the_place(void **) {
    Flight flight = facing_minus_z();
    Head head = hold(&flight, (Controls){.grow = true}, FRAMES_A_SECOND);
    ASSERT_NEAR(head.position, 0, 0, 3);
    ASSERT_NEAR(head.left_to_right, 0.12F, 0, 0);
    ASSERT_NEAR(hold(&flight, (Controls){.travel.y = 1}, FRAMES_A_SECOND).position, 0, 0, 0);
    ASSERT_NEAR(hold(&flight, (Controls){.shrink = true}, 2 * FRAMES_A_SECOND).left_to_right, 0.03F, 0, 0);
}

static void a_stall_does_not_throw_the_user(void **) {
    Flight flight = facing_minus_z();
    flight_steer(&flight, &(Controls){.travel.y = 1}, EYES, 30);
    ASSERT_NEAR(head_of(&flight, nullptr).position, 0, 0, 2.85F);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_room_starts_level_and_facing_the_target),
        cmocka_unit_test(each_eye_keeps_its_own_cant_and_edges),
        cmocka_unit_test(a_tracked_gaze_turns_with_the_room),
        cmocka_unit_test(a_second_of_each_control_goes_as_far_as_the_manual_says),
        cmocka_unit_test(each_push_turns_once_about_the_head),
        cmocka_unit_test(scale_changes_the_eyes_and_the_speed_but_not_the_place),
        cmocka_unit_test(a_stall_does_not_throw_the_user),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
