// PNG files: 8-bit RGB or RGBA, tagged as sRGB. They are compressed with ISA-L, since zlib at its quickest
// takes as long as drawing most pictures does.

#include "io/image_format.h"

#include <errno.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

enum { LEVEL = 1, CHUNK_BYTES = 1 << 16, FILTER_UP = 2, COLOR_TYPE_RGB = 2, COLOR_TYPE_RGBA = 6 };

typedef uint8_t Pixel __attribute__((vector_size(4), aligned(1), may_alias));
typedef uint8_t FourPixels __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t PixelPairs __attribute__((vector_size(16))); // little-endian

typedef struct PngEncoder {
    struct isal_zstream stream;
    uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    uint8_t chunk[CHUNK_BYTES];
    uint32_t adler; // of the bytes compressed so far
    Pixel *row_above;
    uint8_t *filtered; // IMAGE_BAND_ALIGNMENT rows
} PngEncoder;

static void store_big_endian(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

static bool put(ImageWriter *writer, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, writer->file.stream) == size || image_writer_fail(writer, strerror(errno));
}

static bool put_chunk(ImageWriter *writer, const char *type, const uint8_t *data, uint32_t size) {
    uint8_t length[4], check[4];
    store_big_endian(length, size);
    store_big_endian(check, crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), data, size));
    return put(writer, length, 4) && put(writer, type, 4) && put(writer, data, size) && put(writer, check, 4);
}

static size_t bytes_a_pixel(const ImageWriter *writer) { return writer->layout.channels == 4 ? 4 : 3; }

static bool put_header(ImageWriter *writer) {
    uint8_t header[13] = {[8] = 8, [9] = bytes_a_pixel(writer) == 4 ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB};
    uint8_t perceptual_intent = 0, gamma[4];
    store_big_endian(header, writer->layout.width);
    store_big_endian(header + 4, writer->layout.height);
    store_big_endian(gamma, 45455);
    return put(writer, "\x89PNG\r\n\x1A\n", 8) && put_chunk(writer, "IHDR", header, sizeof header) &&
           put_chunk(writer, "sRGB", &perceptual_intent, 1) && put_chunk(writer, "gAMA", gamma, sizeof gamma);
}

static bool begin(ImageWriter *writer) {
    PngEncoder *encoder = writer->encoder;
    encoder->row_above = calloc(writer->layout.width, sizeof(Pixel));
    encoder->filtered = calloc(IMAGE_BAND_ALIGNMENT, image_writer_row_size(writer) + sizeof(Pixel));
    if (!encoder->row_above || !encoder->filtered) return image_writer_fail(writer, strerror(ENOMEM));
    struct isal_zstream *stream = &encoder->stream;
    isal_deflate_init(stream);
    stream->level = LEVEL;
    stream->level_buf = encoder->workspace;
    stream->level_buf_size = sizeof encoder->workspace;
    stream->next_out = encoder->chunk;
    stream->avail_out = CHUNK_BYTES;
    return put_header(writer);
}

// Starting with no history, ISA-L hashes the address of its own state, so that one run in ten thousand gives
// other bytes. So the first few go in a stored block, after the zlib header, and become its dictionary.
static bool start_stream(ImageWriter *writer) {
    enum { STORED = 4 }; // the shortest row
    static const uint8_t header[] = {0x78, 0x01, 0, STORED, 0, 0xFF - STORED, 0xFF};
    struct isal_zstream *stream = &((PngEncoder *)writer->encoder)->stream;
    if (isal_deflate_set_dict(stream, stream->next_in, STORED) != COMP_OK)
        return image_writer_fail(writer, "compression failed");
    stream->next_out = mempcpy(mempcpy(stream->next_out, header, sizeof header), stream->next_in, STORED);
    stream->avail_out -= sizeof header + STORED;
    stream->next_in += STORED;
    stream->avail_in -= STORED;
    return true;
}

// Compresses the first `size` filtered bytes, and writes a chunk whenever one is full.
static bool compress(ImageWriter *writer, size_t size, bool is_first, bool is_last) {
    PngEncoder *encoder = writer->encoder;
    struct isal_zstream *stream = &encoder->stream;
    stream->next_in = encoder->filtered;
    stream->avail_in = (uint32_t)size;
    stream->end_of_stream = is_last;
    encoder->adler = isal_adler32(is_first ? 1 : encoder->adler, encoder->filtered, size);
    if (is_first && !start_stream(writer)) return false;
    for (bool ended = false; is_last ? !ended : stream->avail_in > 0;) {
        if (isal_deflate(stream) != COMP_OK) return image_writer_fail(writer, "compression failed");
        ended = stream->internal_state.state == ZSTATE_END;
        if (stream->avail_out > 0 && !ended) continue;
        if (!put_chunk(writer, "IDAT", encoder->chunk, CHUNK_BYTES - stream->avail_out)) return false;
        stream->next_out = encoder->chunk;
        stream->avail_out = CHUNK_BYTES;
    }
    return true;
}

// Without alpha, what is written past a pixel's third byte is overwritten by the next. Returns the end of the
// row.
static uint8_t *filter_row(const ImageWriter *writer, const Pixel *row, uint8_t *out) {
    Pixel *above = ((PngEncoder *)writer->encoder)->row_above;
    size_t step = bytes_a_pixel(writer), width = writer->layout.width;
    *out++ = FILTER_UP;
    size_t x = 0;
    for (; step == 3 && x + 4 <= width; x += 4, out += 12) {
        PixelPairs pairs = (PixelPairs)(*(const FourPixels *)&row[x] - *(const FourPixels *)&above[x]);
        pairs = (pairs & 0xFFFFFF) | (pairs >> 32 << 24);
        memcpy(out, &(uint64_t){pairs[0]}, sizeof(uint64_t));
        memcpy(out + 6, &(uint64_t){pairs[1]}, sizeof(uint64_t));
    }
    for (; x < width; x++, out += step) *(Pixel *)out = row[x] - above[x];
    memcpy(above, row, width * sizeof(Pixel));
    return out;
}

// ISA-L's output depends on how its input is divided, so that is the same whatever the bands are.
static bool add_band(ImageWriter *writer, const void *pixels, int rows) {
    const PngEncoder *encoder = writer->encoder;
    uint8_t *end = encoder->filtered;
    for (int row = 0; row < rows; row++) {
        end = filter_row(writer, (const Pixel *)pixels + (size_t)row * writer->layout.width, end);
        int done = writer->next_row + row + 1;
        bool is_last = done == writer->layout.height;
        if (done % IMAGE_BAND_ALIGNMENT && !is_last) continue;
        if (!compress(writer, end - encoder->filtered, done <= IMAGE_BAND_ALIGNMENT, is_last)) return false;
        end = encoder->filtered;
    }
    return true;
}

static bool finish(ImageWriter *writer) {
    uint8_t adler[4];
    store_big_endian(adler, ((PngEncoder *)writer->encoder)->adler);
    return put_chunk(writer, "IDAT", adler, sizeof adler) && put_chunk(writer, "IEND", adler, 0);
}

static void release(ImageWriter *writer) {
    PngEncoder *encoder = writer->encoder;
    free(encoder->row_above);
    free(encoder->filtered);
}

const ImageFormat image_format_png = {
    .extension = ".png",
    .pixels = IMAGE_PIXELS_RGBA8,
    .holds_alpha = true,
    .encoder_size = sizeof(PngEncoder),
    .begin = begin,
    .add_band = add_band,
    .finish = finish,
    .release = release,
};
