// The frame budget's controller, against simulated scenes.

#include "xr/budget.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static constexpr double ALLOWED = 10;
enum { FRAMES_A_SECOND = 90 };

// A frame has half a millisecond that nothing reduces, and its time wavers by 3% either way.
typedef struct Load {
    double full;   // the rest of its milliseconds, with all detail
    double saving; // the share of those that full foveation saves
    unsigned short seed[3];
} Load;

static double draw(Budget *budget, Load *load) {
    double kept = 1 - load->saving * sqrt(budget_foveation(budget) / 2.0), side = budget_resolution(budget);
    double milliseconds = (0.5 + load->full * kept * side * side) * (0.97 + 0.06 * erand48(load->seed));
    budget_record(budget, milliseconds, ALLOWED);
    return milliseconds;
}

// Returns the number of the last late frame, counted from 1, or 0.
static int play(Budget *budget, Load *load, int frames) {
    int last_late = 0;
    for (int frame = 1; frame <= frames; frame++)
        if (draw(budget, load) > ALLOWED) last_late = frame;
    return last_late;
}

static Load random_load(unsigned short index) {
    Load load = {.seed = {1, index, index}};
    load.full = 3 + 30 * erand48(load.seed);
    load.saving = 0.7 * erand48(load.seed);
    return load;
}

static void a_quick_scene_keeps_all_detail(void **) {
    Budget budget = {};
    assert_int_equal(play(&budget, &(Load){.full = 8.3}, 500), 0);
    assert_true(budget_foveation(&budget) == 0 && budget_resolution(&budget) == 1);
}

static void a_tripled_load_is_met_within_ten_frames(void **) {
    int slowest = 0;
    for (unsigned short i = 0; i < 500; i++) {
        Budget budget = {};
        Load load = random_load(i);
        play(&budget, &load, 200 + i);
        load.full *= 3;
        int last_late = play(&budget, &load, 5 * FRAMES_A_SECOND);
        if (last_late > slowest) slowest = last_late;
    }
    print_message("The last late frame was number %d.\n", slowest);
    assert_in_range(slowest, 1, 9);
}

static void the_periphery_goes_before_resolution(void **) {
    Budget budget = {};
    Load load = {.full = 14, .saving = 0.6};
    play(&budget, &load, 200);
    assert_true(budget_foveation(&budget) > 0 && budget_resolution(&budget) == 1);
    load.full = 60;
    play(&budget, &load, 200);
    assert_true(budget_foveation(&budget) == 2 && budget_resolution(&budget) < 0.8);
}

static void a_steady_load_does_not_make_detail_come_and_go(void **) {
    for (unsigned short i = 0; i < 200; i++) {
        Budget budget = {};
        Load load = random_load(i);
        play(&budget, &load, 20 * FRAMES_A_SECOND);
        bool rose = false, fell = false;
        for (int frame = 0; frame < 30 * FRAMES_A_SECOND; frame++) {
            double before = budget.thrift;
            assert_true(draw(&budget, &load) <= ALLOWED);
            rose |= budget.thrift > before;
            fell |= budget.thrift < before;
        }
        assert_false(rose && fell);
    }
}

static void one_slow_frame_changes_nothing(void **) {
    Budget budget = {};
    play(&budget, &(Load){.full = 8}, 10);
    budget_record(&budget, 20 * ALLOWED, ALLOWED);
    play(&budget, &(Load){.full = 8}, 1);
    assert_true(budget_foveation(&budget) == 0);
}

static void detail_returns_in_small_steps_to_what_was_asked_for(void **) {
    Budget budget = {.least_foveation = 1};
    play(&budget, &(Load){.full = 1000, .saving = 0.5}, 20);
    assert_float_equal(budget_resolution(&budget), 0.25, 1e-6);
    for (int frame = 0; frame < 10 * FRAMES_A_SECOND; frame++) {
        double before = budget_resolution(&budget);
        draw(&budget, &(Load){.full = 5});
        assert_true(budget_resolution(&budget) < 1.025 * before);
    }
    assert_true(budget_foveation(&budget) == 1 && budget_resolution(&budget) == 1);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_scene_keeps_all_detail),
        cmocka_unit_test(a_tripled_load_is_met_within_ten_frames),
        cmocka_unit_test(the_periphery_goes_before_resolution),
        cmocka_unit_test(a_steady_load_does_not_make_detail_come_and_go),
        cmocka_unit_test(one_slow_frame_changes_nothing),
        cmocka_unit_test(detail_returns_in_small_steps_to_what_was_asked_for),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
