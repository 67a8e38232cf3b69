// Writes .npy files, in version 1.0 of the format.

#include "io/npy.h"

#include <errno.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header's type of <f4 says little-endian");

enum { PREAMBLE_SIZE = 10, TEXT_SIZE = NPY_HEADER_SIZE - PREAMBLE_SIZE };

static bool fail(const OutputFile *file, IsomarchError *error) {
    return error_at(error, file->path, 0, "cannot write: %s", strerror(errno));
}

void npy_put_header(FILE *stream, const size_t *shape, size_t rank) {
    static const unsigned char preamble[PREAMBLE_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_SIZE, 0};
    fwrite(preamble, sizeof preamble, 1, stream);
    int length = fprintf(stream, "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu,", *shape);
    for (size_t i = 1; i < rank; i++) length += fprintf(stream, i > 1 ? ", %zu" : " %zu", shape[i]);
    fprintf(stream, "%-*s\n", TEXT_SIZE - 1 - length, "), }");
}

bool npy_write_header(OutputFile *file, size_t rows, size_t columns, IsomarchError *error) {
    npy_put_header(file->stream, (size_t[]){rows, columns}, columns > 1 ? 2 : 1);
    return !ferror(file->stream) || fail(file, error);
}

bool npy_write_values(OutputFile *file, const float *values, size_t count, IsomarchError *error) {
    return fwrite(values, sizeof *values, count, file->stream) == count || fail(file, error);
}
