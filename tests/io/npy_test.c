// The .npy reader on headers that NumPy itself would not write. tests/cli/eval_test.py covers those it would.

#include "io/npy.h"
#include "support/scratch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const float values[6] = {1, 2, 3, 4, 5, 6};

static const char *write_with_header(void **state, const char *header) {
    unsigned char bytes[512] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (unsigned char)strlen(header), 0};
    memcpy(mempcpy(bytes + 10, header, strlen(header)), values, sizeof values);
    return scratch_write(state, "a.npy", bytes, 10 + strlen(header) + sizeof values);
}

static void assert_refused(const char *path, const char *reason) {
    NpyReader reader;
    IsomarchError error;
    assert_false(npy_reader_open(&reader, path, 3, &error));
    if (!strstr(error.message, reason)) fail_msg("expected \"%s\" in \"%s\"", reason, error.message);
}

static void assert_rows(const char *path, const float first[3], const float second[3]) {
    NpyReader reader;
    IsomarchError error;
    if (!npy_reader_open(&reader, path, 3, &error)) fail_msg("%s", error.message);
    assert_int_equal(reader.rows, 2);
    float row[3];
    assert_true(npy_reader_read(&reader, row, 1, &error));
    assert_memory_equal(row, first, sizeof row);
    assert_true(npy_reader_read(&reader, row, 1, &error));
    assert_memory_equal(row, second, sizeof row);
    npy_reader_close(&reader);
}

static void keys_come_in_any_order_and_style(void **state) {
    const char *header = "{\"shape\":(2L,3L,),\"fortran_order\":False,\"descr\":\"<f4\"}";
    assert_rows(write_with_header(state, header), values, values + 3);
}

static void fortran_order_is_transposed(void **state) {
    const char *header = "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }";
    assert_rows(write_with_header(state, header), (float[]){1, 3, 5}, (float[]){2, 4, 6});
}

static void bad_headers_are_refused(void **state) {
    static const char *const cases[][2] = {
        {"", "damaged"},
        {"{'descr': '<f4', 'shape': (2, 3)}", "damaged"},
        {"{'descr': '<f4', 'fortran_order': Maybe, 'shape': (2, 3)}", "damaged"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (-2, 3)}", "damaged"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3", "damaged"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': ()}", "must be (N, 3), not ()"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 1)}", "must be (N, 3), not (2, 3, 1)"},
        {"{'descr': '<f48', 'fortran_order': False, 'shape': (2, 3)}", "float32 or float64, not '<f48'"},
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3)}", "ends before the 2 rows"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999999999999999, 3)}", "ends before"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(write_with_header(state, cases[i][0]), cases[i][1]);
}

static void bad_preambles_are_refused(void **state) {
    assert_refused(scratch_write(state, "a.npy", "", 0), "not a NumPy .npy file");
    assert_refused(scratch_write(state, "a.npy", "\x93NUMPY\4\0\0\0", 10), "version 4");
    assert_refused(scratch_write(state, "a.npy", "\x93NUMPY\1\0\x40", 9), "damaged");
    assert_refused(scratch_write(state, "a.npy", "\x93NUMPY\2\0\xff\xff\xff\xff", 12), "damaged");
    assert_refused(scratch_path(state, "."), "cannot read: Is a directory");
}

static void written_values_are_aligned_and_read_back(void **state) {
    OutputFile file;
    IsomarchError error;
    const char *path = scratch_path(state, "a.npy");
    assert_true(output_file_open(&file, path, &error));
    assert_true(npy_write_header(&file, 2, 3, &error));
    assert_int_equal(ftell(file.stream) % 64, 0);
    assert_true(npy_write_values(&file, values, COUNT_OF(values), &error));
    assert_true(output_file_commit(&file, &error));
    assert_rows(path, values, values + 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(keys_come_in_any_order_and_style),
        SCRATCH_TEST(fortran_order_is_transposed),
        SCRATCH_TEST(bad_headers_are_refused),
        SCRATCH_TEST(bad_preambles_are_refused),
        SCRATCH_TEST(written_values_are_aligned_and_read_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
