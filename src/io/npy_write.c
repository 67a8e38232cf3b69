// Writes .npy files, in version 1.0 of the format.

#include "io/npy.h"

#include <errno.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header's type of <f4 says little-endian");

// The format wants the values aligned to 64 bytes, and any shape of ours fits in twice that.
enum { PREAMBLE_SIZE = 10, TEXT_SIZE = 128 - PREAMBLE_SIZE };

static bool fail(const OutputFile *file, IsomarchError *error) {
    return error_at(error, file->path, 0, "cannot write: %s", strerror(errno));
}

bool npy_write_header(OutputFile *file, size_t rows, size_t columns, IsomarchError *error) {
    static const unsigned char preamble[PREAMBLE_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_SIZE, 0};
    char second_side[24] = "", text[TEXT_SIZE];
    if (columns > 1) snprintf(second_side, sizeof second_side, " %zu", columns);
    snprintf(text, sizeof text, "{'descr': '<f4', 'fortran_order': False, 'shape': (%zu,%s), }", rows,
             second_side);
    bool written = fwrite(preamble, sizeof preamble, 1, file->stream) == 1 &&
                   fprintf(file->stream, "%-*s\n", TEXT_SIZE - 1, text) == TEXT_SIZE;
    return written || fail(file, error);
}

bool npy_write_values(OutputFile *file, const float *values, size_t count, IsomarchError *error) {
    return fwrite(values, sizeof *values, count, file->stream) == count || fail(file, error);
}
