// The choice of resolution and the order of refinement, against simulated scenes.

#include "view/refinement.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { WIDTH = 1280, HEIGHT = 720, BUDGET = 30 };

typedef struct Drawn {
    int width, height;
    double milliseconds;
} Drawn;

// A scene that takes `full` milliseconds at the window's size, and 2 more whatever the size.
static Drawn simulate(Resolution *resolution, double full, int frames) {
    Drawn drawn = {};
    for (int i = 0; i < frames; i++) {
        drawn = (Drawn){WIDTH, HEIGHT, 0};
        resolution_choose(resolution, &drawn.width, &drawn.height);
        drawn.milliseconds = 2 + full * drawn.width * drawn.height / (WIDTH * HEIGHT);
        resolution_record(resolution, drawn.width, drawn.height, drawn.milliseconds);
    }
    return drawn;
}

static void a_quick_scene_gets_every_pixel(void **) {
    Resolution resolution = {.budget = BUDGET};
    Drawn drawn = simulate(&resolution, 20, 10);
    assert_int_equal(drawn.width, WIDTH);
    assert_int_equal(drawn.height, HEIGHT);
}

static void an_unknown_or_hopeless_scene_gets_a_quarter_of_the_width(void **) {
    Resolution resolution = {.budget = BUDGET};
    assert_int_equal(simulate(&resolution, 5000, 1).width, WIDTH / 4);
    assert_int_equal(simulate(&resolution, 5000, 10).width, WIDTH / 4);
}

static void the_budget_is_met_soon_after_the_load_changes(void **) {
    Resolution resolution = {.budget = BUDGET};
    simulate(&resolution, 60, 20);
    assert_in_range(simulate(&resolution, 180, 4).milliseconds, BUDGET * 0.6, BUDGET);
    assert_in_range(simulate(&resolution, 60, 12).milliseconds, BUDGET * 0.6, BUDGET);
}

static void noise_does_not_change_the_size(void **) {
    Resolution resolution = {.budget = BUDGET};
    int width = simulate(&resolution, 100, 20).width;
    for (int i = 0; i < 100; i++) assert_int_equal(simulate(&resolution, 100 + 5 * sin(i), 1).width, width);
}

// Follows a refinement to its end, checking that each slice continues the last. Returns the longest.
static double refine(const IsomarchFrame *frame, double full, int samples_in_row[HEIGHT]) {
    Resolution resolution = {.budget = BUDGET, .pixel_cost = full / (WIDTH * HEIGHT)};
    Refinement refinement = refinement_start(frame, &resolution, false);
    IsomarchFrame last = {};
    double longest = 0;
    while (!refinement.done) {
        IsomarchFrame slice = refinement.slice;
        if (slice.first_sample > 0) {
            assert_int_equal(slice.first_sample, last.samples);
            assert_memory_equal(&slice.region, &last.region, sizeof slice.region);
        }
        assert_in_range(slice.region.y + slice.region.height, 1, HEIGHT);
        for (int y = 0; y < slice.region.height; y++) samples_in_row[slice.region.y + y] = slice.samples;
        double milliseconds = full * (slice.samples - slice.first_sample) * slice.region.height / HEIGHT;
        longest = fmax(longest, milliseconds);
        refinement_advance(&refinement, milliseconds);
        last = slice;
    }
    assert_true(refinement.progress == 1);
    return longest;
}

static void refinement_samples_every_row_in_short_slices(void **) {
    const double costs[] = {0.5, 20, 170, 2000};
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
        int samples[HEIGHT] = {};
        IsomarchFrame frame = {.width = WIDTH, .height = HEIGHT, .samples = 16};
        assert_true(refine(&frame, costs[i], samples) <= BUDGET);
        for (int y = 0; y < HEIGHT; y++) assert_int_equal(samples[y], 16);
    }
}

static void a_sharp_depth_view_needs_no_refinement(void **) {
    IsomarchFrame frame = {.width = WIDTH, .height = HEIGHT, .samples = 16, .pass = ISOMARCH_PASS_DEPTH};
    assert_true(refinement_start(&frame, &(Resolution){.budget = BUDGET, .pixel_cost = 1e-6}, true).done);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_scene_gets_every_pixel),
        cmocka_unit_test(an_unknown_or_hopeless_scene_gets_a_quarter_of_the_width),
        cmocka_unit_test(the_budget_is_met_soon_after_the_load_changes),
        cmocka_unit_test(noise_does_not_change_the_size),
        cmocka_unit_test(refinement_samples_every_row_in_short_slices),
        cmocka_unit_test(a_sharp_depth_view_needs_no_refinement),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
