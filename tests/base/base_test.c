// Arenas, messages and the thread pool. Output files are tested with the formats, in io/.

#include "base/file.h"
#include "base/pool.h"
#include "support/compile.h"
#include "support/scratch.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

#include <cmocka.h>

static void allocations_are_zeroed_aligned_and_apart(void **state) {
    for (size_t size = 1; size < 100000; size += size / 3 + 1) {
        unsigned char *bytes = arena_allocate(*state, size);
        assert_int_equal((uintptr_t)bytes % alignof(max_align_t), 0);
        for (size_t i = 0; i < size; i++) assert_int_equal(bytes[i], 0);
        memset(bytes, 0xFF, size);
    }
}

static void arrays_and_texts_keep_their_contents_as_they_grow(void **state) {
    ARRAY(int) numbers = {};
    Text text = {.arena = *state};
    for (int i = 0; i < 10000; i++) {
        ARRAY_PUSH(*state, &numbers, i * i);
        text_format(&text, "%04d", i);
    }
    for (int i = 0; i < 10000; i++) assert_int_equal(numbers.items[i], i * i);
    assert_int_equal(strlen(text.chars), 40000);
    assert_memory_equal(text.chars + (size_t)4 * 1234, "12341235", 8);
}

static void errors_name_what_they_know_and_never_overflow(void **state) {
    IsomarchError error;
    assert_false(error_at(&error, "a.glsl", 3, "%d left", 2));
    assert_string_equal(error.message, "a.glsl:3: error: 2 left");
    error_at(&error, "a.glsl", 0, "gone");
    assert_string_equal(error.message, "a.glsl: error: gone");
    error_set(&error, "gone");
    assert_string_equal(error.message, "error: gone");
    const char *wide = arena_format(*state, "%9999s", "");
    error_at(&error, wide, 1, "%s", wide);
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

static void reading_stops_at_the_limit(void **state) {
    Arena arena = {};
    size_t size;
    const char *path = scratch_write(state, "five", "12345", 5);
    assert_string_equal(file_read(&arena, path, 5, &size), "12345");
    assert_int_equal(size, 5);
    assert_null(file_read(&arena, path, 4, &size));
    assert_int_equal(errno, EFBIG);
    assert_null(file_read(&arena, scratch_path(state, "absent"), 5, &size));
    assert_int_equal(errno, ENOENT);
    arena_free(&arena);
}

static void visit(void *context, size_t index) { ((atomic_int *)context)[index]++; }

static void a_pool_visits_each_index_once(void **state) {
    enum { MOST = 40 };
    for (int threads = 1; threads <= 4; threads++) {
        Pool *pool = pool_create(threads);
        assert_int_equal(pool_threads(pool), threads);
        atomic_int *visits = ARENA_NEW(*state, atomic_int, MOST);
        for (size_t count = 0; count <= MOST; count++) pool_run(pool, visit, visits, count);
        for (int i = 0; i < MOST; i++) assert_int_equal(visits[i], MOST - i);
        pool_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(allocations_are_zeroed_aligned_and_apart),
        ARENA_TEST(arrays_and_texts_keep_their_contents_as_they_grow),
        ARENA_TEST(errors_name_what_they_know_and_never_overflow),
        SCRATCH_TEST(reading_stops_at_the_limit),
        ARENA_TEST(a_pool_visits_each_index_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
