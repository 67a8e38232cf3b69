// Reads .npy files, in versions 1.0 to 3.0 of the format.
//
// A file is a magic string, a version, the length of a header, the header, and the raw values. The header is
// a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (1000, 3), }.

#include "io/npy.h"

#include <ctype.h>
#include <errno.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// NumPy itself refuses longer headers.
enum { MAX_HEADER_TEXT = 10000 };

static bool fail_to_read(const NpyReader *reader, IsomarchError *error) {
    return error_at(error, reader->path, 0, "cannot read: %s", strerror(errno));
}

static bool fail_as_damaged(const NpyReader *reader, IsomarchError *error) {
    return error_at(error, reader->path, 0, "the .npy header is damaged");
}

static bool fail_as_short(const NpyReader *reader, IsomarchError *error) {
    return error_at(error, reader->path, 0, "the file ends before the %zu rows that its header promises",
                    reader->rows);
}

// ---- The header ----

static bool read_version(const NpyReader *reader, int *version, IsomarchError *error) {
    unsigned char start[8] = {};
    size_t size = fread(start, 1, sizeof start, reader->stream);
    if (ferror(reader->stream)) return fail_to_read(reader, error);
    if (memcmp(start, "PK\3\4", 4) == 0)
        return error_at(error, reader->path, 0, "this is an .npz archive; write one array with numpy.save");
    if (size < sizeof start || memcmp(start, "\x93NUMPY", 6) != 0)
        return error_at(error, reader->path, 0, "not a NumPy .npy file");
    *version = start[6];
    if (*version >= 1 && *version <= 3) return true;
    return error_at(error, reader->path, 0, "version %d of the .npy format is unknown", *version);
}

static bool read_header_text(NpyReader *reader, char text[MAX_HEADER_TEXT + 1], IsomarchError *error) {
    int version = 0;
    if (!read_version(reader, &version, error)) return false;
    size_t length_size = version == 1 ? 2 : 4;
    uint32_t length = 0;
    if (fread(&length, length_size, 1, reader->stream) != 1 || length > MAX_HEADER_TEXT ||
        fread(text, 1, length, reader->stream) != length)
        return fail_as_damaged(reader, error);
    text[length] = '\0';
    reader->header_size = 8 + length_size + length;
    return true;
}

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t"); }

// Where the key's value starts, or null.
static const char *find_value(const char *text, const char *key) {
    const char *found = strstr(text, key);
    const char *colon = found ? strchr(found, ':') : nullptr;
    return colon ? skip_spaces(colon + 1) : nullptr;
}

static bool parse_type(NpyReader *reader, const char *value, IsomarchError *error) {
    char order[2], size[2], quote[2];
    if (sscanf(value, "%*1['\"]%1[<>=]f%1[48]%1['\"]", order, size, quote) != 3)
        return error_at(error, reader->path, 0,
                        "the values must be float32 or float64, not %.*s; convert them with astype",
                        (int)strcspn(value, ",}\n"), value);
    reader->big_endian = order[0] == '>';
    reader->item_size = size[0] - '0';
    return true;
}

static bool parse_order(NpyReader *reader, const char *value, IsomarchError *error) {
    reader->by_column = strncmp(value, "True", 4) == 0;
    return reader->by_column || strncmp(value, "False", 5) == 0 || fail_as_damaged(reader, error);
}

static bool parse_shape(NpyReader *reader, const char *value, IsomarchError *error) {
    if (*value != '(') return fail_as_damaged(reader, error);
    size_t sides[2] = {}, rank = 0;
    const char *next = skip_spaces(value + 1);
    for (; isdigit((unsigned char)*next); rank++) {
        char *end;
        size_t side = strtoull(next, &end, 10);
        if (rank < COUNT_OF(sides)) sides[rank] = side;
        next = end + strspn(end, "L, "); // Python 2 ends long integers with L
    }
    if (*next != ')') return fail_as_damaged(reader, error);
    reader->rows = sides[0];
    if (rank == 2 && sides[1] == reader->columns) return true;
    return error_at(error, reader->path, 0, "the shape must be (N, %zu), not %.*s", reader->columns,
                    (int)(next + 1 - value), value);
}

static bool read_header(NpyReader *reader, IsomarchError *error) {
    char text[MAX_HEADER_TEXT + 1];
    if (!read_header_text(reader, text, error)) return false;
    const char *type = find_value(text, "descr");
    const char *order = find_value(text, "fortran_order");
    const char *shape = find_value(text, "shape");
    if (!type || !order || !shape) return fail_as_damaged(reader, error);
    return parse_type(reader, type, error) && parse_order(reader, order, error) &&
           parse_shape(reader, shape, error);
}

// Finds a truncated file before any work is spent on it. A pipe has no size, and fails when it runs dry.
static bool check_size(const NpyReader *reader, IsomarchError *error) {
    struct stat status;
    if (fstat(fileno(reader->stream), &status) != 0) return fail_to_read(reader, error);
    if (!S_ISREG(status.st_mode))
        return !reader->by_column ||
               error_at(error, reader->path, 0, "an array in Fortran order cannot come from a pipe");
    size_t promised;
    bool whole = !ckd_mul(&promised, reader->rows, reader->columns * reader->item_size) &&
                 promised <= (size_t)status.st_size - reader->header_size;
    return whole || fail_as_short(reader, error);
}

bool npy_reader_open(NpyReader *reader, const char *path, size_t columns, IsomarchError *error) {
    *reader = (NpyReader){.stream = fopen(path, "rbe"), .path = path, .columns = columns};
    if (!reader->stream) return fail_to_read(reader, error);
    if (read_header(reader, error) && check_size(reader, error)) return true;
    npy_reader_close(reader);
    return false;
}

void npy_reader_close(NpyReader *reader) {
    fclose(reader->stream);
    *reader = (NpyReader){};
}

// ---- The values ----

static float decode_item(const NpyReader *reader, const unsigned char *bytes) {
    if (reader->item_size == sizeof(float)) {
        union {
            uint32_t bits;
            float value;
        } item;
        memcpy(&item, bytes, sizeof item);
        if (reader->big_endian) item.bits = __builtin_bswap32(item.bits);
        return item.value;
    }
    union {
        uint64_t bits;
        double value;
    } item;
    memcpy(&item, bytes, sizeof item);
    if (reader->big_endian) item.bits = __builtin_bswap64(item.bits);
    return (float)item.value;
}

static bool read_raw(const NpyReader *reader, void *items, size_t count, IsomarchError *error) {
    if (fread(items, reader->item_size, count, reader->stream) == count) return true;
    return ferror(reader->stream) ? fail_to_read(reader, error) : fail_as_short(reader, error);
}

// Reads consecutive items of the file into every `stride`th value.
static bool read_items(const NpyReader *reader, float *values, size_t count, size_t stride,
                       IsomarchError *error) {
    if (stride == 1 && reader->item_size == sizeof(float) && !reader->big_endian)
        return read_raw(reader, values, count, error);
    unsigned char bytes[1 << 15];
    size_t capacity = sizeof bytes / reader->item_size;
    for (size_t first = 0; first < count; first += capacity) {
        size_t length = count - first < capacity ? count - first : capacity;
        if (!read_raw(reader, bytes, length, error)) return false;
        for (size_t i = 0; i < length; i++)
            values[(first + i) * stride] = decode_item(reader, bytes + i * reader->item_size);
    }
    return true;
}

static bool read_by_column(const NpyReader *reader, float *values, size_t rows, IsomarchError *error) {
    for (size_t column = 0; column < reader->columns; column++) {
        size_t offset = reader->header_size + (column * reader->rows + reader->next_row) * reader->item_size;
        if (fseeko(reader->stream, (off_t)offset, SEEK_SET) != 0) return fail_to_read(reader, error);
        if (!read_items(reader, values + column, rows, reader->columns, error)) return false;
    }
    return true;
}

bool npy_reader_read(NpyReader *reader, float *values, size_t rows, IsomarchError *error) {
    bool read = reader->by_column ? read_by_column(reader, values, rows, error)
                                  : read_items(reader, values, rows * reader->columns, 1, error);
    reader->next_row += rows;
    return read;
}
