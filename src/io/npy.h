// Streams tables of floats from and to NumPy's .npy files.

#pragma once

#include "base/file.h"

typedef struct NpyReader {
    FILE *stream;
    const char *path;
    size_t rows, columns;
    size_t item_size; // 4 or 8
    bool big_endian;
    bool by_column; // Fortran order
    size_t header_size;
    size_t next_row;
} NpyReader;

// Takes float32 or float64 of shape (N, columns). `path` must outlive the reader. Close it after success.
bool npy_reader_open(NpyReader *reader, const char *path, size_t columns, IsomarchError *error);
// Reads the next rows, as float32 in C order.
bool npy_reader_read(NpyReader *reader, float *values, size_t rows, IsomarchError *error);
void npy_reader_close(NpyReader *reader);

// The format wants the values aligned to 64 bytes, and any shape of ours fits in twice that.
enum { NPY_HEADER_SIZE = 128 };

// Starts a float32 array of up to three sides. A failure shows in the stream.
void npy_put_header(FILE *stream, const size_t *shape, size_t rank);
// Starts a float32 file of shape (rows, columns), or of shape (rows) if there is one column.
bool npy_write_header(OutputFile *file, size_t rows, size_t columns, IsomarchError *error);
bool npy_write_values(OutputFile *file, const float *values, size_t count, IsomarchError *error);
