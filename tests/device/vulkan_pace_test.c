// The slicing of dispatches, against a simulated GPU.

#include "device/vulkan/pace.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { COLUMNS = 240, ROWS = 135, LEAST_TILES = 256 }; // 1920x1080

// The top half of the picture is sky, and costs nothing.
typedef struct Load {
    double frame_milliseconds;
    double slowest_ray; // what any slice takes at least
} Load;

typedef struct Frame {
    int submissions;
    double longest, total;
} Frame;

static Frame simulate(Pace *pace, Load load) {
    Frame frame = {};
    for (uint32_t first = 0, rows; first < ROWS; first += rows) {
        rows = pace_choose_rows(pace, COLUMNS, ROWS - first, 0);
        assert_in_range(rows, 1, ROWS - first);
        double milliseconds = 0;
        for (uint32_t i = first; i < first + rows; i++)
            if ((i * pace_row_stride(ROWS) + ROWS / 2) % ROWS >= ROWS / 2)
                milliseconds += 2 * load.frame_milliseconds / ROWS;
        milliseconds = fmax(milliseconds, load.slowest_ray);
        pace_record(pace, first, (uint64_t)rows * COLUMNS, milliseconds);
        frame = (Frame){frame.submissions + 1, fmax(frame.longest, milliseconds), frame.total + milliseconds};
    }
    return frame;
}

static void a_quick_frame_becomes_one_submission(void **) {
    Pace pace = {.least_tiles = LEAST_TILES};
    assert_in_range(simulate(&pace, (Load){.frame_milliseconds = 5}).submissions, 2, 4);
    assert_int_equal(simulate(&pace, (Load){.frame_milliseconds = 5}).submissions, 1);
}

static void a_slow_frame_never_has_a_long_submission(void **) {
    for (int milliseconds = 50; milliseconds < 7000; milliseconds *= 2) {
        Pace pace = {.least_tiles = LEAST_TILES};
        for (int i = 0; i < 3; i++) {
            Frame frame = simulate(&pace, (Load){.frame_milliseconds = milliseconds});
            assert_true(frame.longest <= 2.5 * PACE_MILLISECONDS);
            assert_true(frame.submissions <= 4 + 1.5 * milliseconds / PACE_MILLISECONDS);
        }
    }
}

static void slow_rays_do_not_shrink_slices_below_a_full_gpu(void **) {
    Pace pace = {.least_tiles = 2048};
    Frame frame = simulate(&pace, (Load){.frame_milliseconds = 1, .slowest_ray = 3 * PACE_MILLISECONDS});
    assert_true(frame.submissions <= COLUMNS * ROWS / 2048 + 1);
}

static void a_submission_takes_whole_dispatches_while_they_fit(void **) {
    Pace pace = {.least_tiles = LEAST_TILES};
    assert_int_equal(pace_choose_rows(&pace, COLUMNS, ROWS, 1), 0); // its cost is unknown
    pace_record(&pace, 0, (uint64_t)COLUMNS * ROWS, 0.3 * PACE_MILLISECONDS);
    assert_int_equal(pace_choose_rows(&pace, COLUMNS, ROWS, 0.6 * PACE_MILLISECONDS), ROWS);
    assert_int_equal(pace_choose_rows(&pace, COLUMNS, ROWS, 0.9 * PACE_MILLISECONDS), 0);
}

static void a_small_picture_does_not_vouch_for_a_large_one(void **) {
    Pace pace = {.least_tiles = LEAST_TILES};
    pace_record(&pace, 0, 4, 0);
    assert_int_equal(pace_choose_rows(&pace, COLUMNS, ROWS, 0), 2);
}

static void the_stride_reaches_every_row_once(void **) {
    for (uint32_t rows = 1; rows <= 300; rows++) {
        bool seen[300] = {};
        for (uint32_t i = 0; i < rows; i++) {
            uint32_t row = i * pace_row_stride(rows) % rows;
            assert_false(seen[row]);
            seen[row] = true;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_frame_becomes_one_submission),
        cmocka_unit_test(a_slow_frame_never_has_a_long_submission),
        cmocka_unit_test(slow_rays_do_not_shrink_slices_below_a_full_gpu),
        cmocka_unit_test(a_submission_takes_whole_dispatches_while_they_fit),
        cmocka_unit_test(a_small_picture_does_not_vouch_for_a_large_one),
        cmocka_unit_test(the_stride_reaches_every_row_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
