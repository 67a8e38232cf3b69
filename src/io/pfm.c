// Portable float maps: a text header, then raw floats with the bottom row first.

#include "io/image_format.h"

#include <errno.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the header's scale of -1 says little-endian");

typedef struct PfmEncoder {
    off_t header_size;
} PfmEncoder;

static bool begin(ImageWriter *writer) {
    PfmEncoder *encoder = writer->encoder;
    const ImageLayout *layout = &writer->layout;
    const char *kind = layout->channels == 3 ? "PF" : "Pf";
    encoder->header_size =
        fprintf(writer->file.stream, "%s\n%d %d\n-1.0\n", kind, layout->width, layout->height);
    return encoder->header_size > 0 || image_writer_fail(writer, strerror(errno));
}

// Bands arrive from the top, so the file fills from its end.
static bool add_band(ImageWriter *writer, const void *pixels, int rows) {
    const PfmEncoder *encoder = writer->encoder;
    FILE *stream = writer->file.stream;
    size_t row_size = image_writer_row_size(writer);
    off_t rows_below = writer->layout.height - writer->next_row - rows;
    bool written = fseeko(stream, encoder->header_size + rows_below * (off_t)row_size, SEEK_SET) == 0;
    for (int row = rows - 1; written && row >= 0; row--)
        written = fwrite((const char *)pixels + row * row_size, row_size, 1, stream) == 1;
    return written || image_writer_fail(writer, strerror(errno));
}

const ImageFormat image_format_pfm = {
    .extension = ".pfm",
    .pixels = IMAGE_PIXELS_FLOAT,
    .encoder_size = sizeof(PfmEncoder),
    .begin = begin,
    .add_band = add_band,
};
