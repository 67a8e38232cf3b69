// A temporary folder for one test's files, as a cmocka fixture.

#pragma once

#include <stddef.h>

// A row of a cmocka test table, for a test whose state is the folder.
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_create, scratch_destroy)

int scratch_create(void **state);
int scratch_destroy(void **state);

// The path of a file in the folder, valid until the test ends.
const char *scratch_path(void **state, const char *name);
// Writes a file in the folder, and returns its path.
const char *scratch_write(void **state, const char *name, const void *data, size_t size);
// Reads a file in the folder, with a zero after it. The bytes are valid until the test ends.
const char *scratch_read(void **state, const char *name, size_t *size);
int scratch_count_files(void **state);
