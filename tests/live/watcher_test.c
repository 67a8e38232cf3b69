// The ways in which a file gets saved.

#include "live/watcher.h"

#include "support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static Watcher watch(void **state, const char *name) {
    Watcher watcher;
    IsomarchError error;
    assert_true(watcher_open(&watcher, &error));
    watcher_add(&watcher, scratch_path(state, name));
    assert_false(watcher_changed(&watcher));
    return watcher;
}

static void every_rename_over_the_file_is_heard(void **state) {
    const char *path = scratch_write(state, "scene", "a", 1);
    Watcher watcher = watch(state, "scene");
    for (int i = 0; i < 3; i++) {
        const char *draft = scratch_write(state, "draft", "b", 1);
        assert_false(watcher_changed(&watcher));
        assert_int_equal(rename(draft, path), 0);
        assert_true(watcher_changed(&watcher));
    }
    watcher_close(&watcher);
}

static void a_write_behind_a_symbolic_link_is_heard(void **state) {
    assert_int_equal(mkdir(scratch_path(state, "far"), 0700), 0);
    assert_int_equal(symlink(scratch_write(state, "far/real", "a", 1), scratch_path(state, "scene")), 0);
    Watcher watcher = watch(state, "scene");
    scratch_write(state, "far/real", "b", 1);
    assert_true(watcher_changed(&watcher));
    watcher_close(&watcher);
}

static void a_missing_folder_is_awaited(void **state) {
    Watcher watcher = watch(state, "not/yet/scene");
    assert_int_equal(mkdir(scratch_path(state, "not"), 0700), 0);
    assert_true(watcher_changed(&watcher));
    watcher_close(&watcher);
}

static void any_file_leaves_out_the_swap_files_of_editors(void **state) {
    Watcher watcher = watch(state, "scene");
    watcher.any_file = true;
    scratch_write(state, ".scene.swp", "a", 1);
    assert_false(watcher_changed(&watcher));
    scratch_write(state, "part", "a", 1);
    assert_true(watcher_changed(&watcher));
    watcher_close(&watcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_rename_over_the_file_is_heard),
        SCRATCH_TEST(a_write_behind_a_symbolic_link_is_heard),
        SCRATCH_TEST(a_missing_folder_is_awaited),
        SCRATCH_TEST(any_file_leaves_out_the_swap_files_of_editors),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
