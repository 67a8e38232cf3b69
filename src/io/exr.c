// OpenEXR files: scan lines of 32-bit floats, compressed without loss.

#include "io/image_format.h"

#include <errno.h>
#include <openexr.h>
#include <string.h>

enum { PART = 0, ZIP_CHUNK_ROWS = 16 };
static_assert(IMAGE_BAND_ALIGNMENT % ZIP_CHUNK_ROWS == 0, "a band holds whole chunks");

typedef struct ExrEncoder {
    exr_context_t context;
    exr_result_t (*compress)(exr_encode_pipeline_t *pipeline); // OpenEXR's own
} ExrEncoder;

static bool succeeded(ImageWriter *writer, exr_result_t result) {
    return result == EXR_ERR_SUCCESS || image_writer_fail(writer, exr_get_default_error_message(result));
}

// Without a handler OpenEXR prints its errors, and the library never prints.
static void on_error(exr_const_context_t, exr_result_t, const char *) {}

static int64_t write_bytes(exr_const_context_t, void *user, const void *bytes, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t) {
    ImageWriter *writer = user;
    FILE *stream = writer->file.stream;
    if (fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fwrite(bytes, 1, size, stream) == size)
        return (int64_t)size;
    image_writer_fail(writer, strerror(errno));
    return -1;
}

static const char *channel_name(const ImageLayout *layout, int channel) {
    static const char *const colors[] = {"R", "G", "B", "A"};
    if (layout->channels >= 3) return colors[channel];
    return layout->is_depth ? "Z" : "Y";
}

static bool add_channels(ImageWriter *writer, exr_context_t context) {
    for (int channel = 0; channel < writer->layout.channels; channel++) {
        const char *name = channel_name(&writer->layout, channel);
        if (!succeeded(writer, exr_add_channel(context, PART, name, EXR_PIXEL_FLOAT,
                                               EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1)))
            return false;
    }
    return true;
}

static bool begin(ImageWriter *writer) {
    ExrEncoder *encoder = writer->encoder;
    exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
    initializer.error_handler_fn = on_error;
    initializer.user_data = writer;
    initializer.write_fn = write_bytes;
    if (!succeeded(writer, exr_start_write(&encoder->context, writer->file.path, EXR_WRITE_FILE_DIRECTLY,
                                           &initializer)))
        return false;
    exr_context_t context = encoder->context;
    const ImageLayout *layout = &writer->layout;
    int part;
    return succeeded(writer, exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part)) &&
           succeeded(writer, exr_initialize_required_attr_simple(context, PART, layout->width, layout->height,
                                                                 EXR_COMPRESSION_ZIP)) &&
           succeeded(writer, exr_set_zip_compression_level(context, PART, 1)) &&
           add_channels(writer, context) && succeeded(writer, exr_write_header(context));
}

// OpenEXR keeps channels in alphabetical order, which for colour is the reverse of ours.
static void point_at_pixels(const ImageWriter *writer, exr_encode_pipeline_t *pipeline,
                            const uint8_t *pixels) {
    int channels = pipeline->channel_count;
    for (int i = 0; i < channels; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        channel->encode_from_ptr = pixels + (channels - 1 - i) * sizeof(float);
        channel->user_pixel_stride = channels * (int32_t)sizeof(float);
        channel->user_line_stride = (int32_t)image_writer_row_size(writer);
    }
}

// A reader takes a chunk of its raw size to be raw, but OpenEXR 3.1 leaves one that shrinks to just that size
// compressed.
static exr_result_t compress_or_store(exr_encode_pipeline_t *pipeline) {
    const ExrEncoder *encoder = pipeline->encoding_user_data;
    exr_result_t result = encoder->compress(pipeline);
    if (result == EXR_ERR_SUCCESS && pipeline->compressed_bytes == pipeline->packed_bytes)
        memmove(pipeline->compressed_buffer, pipeline->packed_buffer, pipeline->packed_bytes);
    return result;
}

static exr_result_t encode(ExrEncoder *encoder, exr_encode_pipeline_t *pipeline) {
    exr_result_t result = exr_encoding_choose_default_routines(encoder->context, PART, pipeline);
    if (result != EXR_ERR_SUCCESS) return result;
    encoder->compress = pipeline->compress_fn;
    pipeline->compress_fn = compress_or_store;
    pipeline->encoding_user_data = encoder;
    return exr_encoding_run(encoder->context, PART, pipeline);
}

static bool add_chunk(ImageWriter *writer, int first_row, const uint8_t *pixels) {
    ExrEncoder *encoder = writer->encoder;
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    if (!succeeded(writer, exr_write_scanline_chunk_info(encoder->context, PART, first_row, &chunk)) ||
        !succeeded(writer, exr_encoding_initialize(encoder->context, PART, &chunk, &pipeline)))
        return false;
    point_at_pixels(writer, &pipeline, pixels);
    bool added = succeeded(writer, encode(encoder, &pipeline));
    exr_encoding_destroy(encoder->context, &pipeline);
    return added;
}

static bool add_band(ImageWriter *writer, const void *pixels, int rows) {
    size_t row_size = image_writer_row_size(writer);
    for (int row = 0; row < rows; row += ZIP_CHUNK_ROWS)
        if (!add_chunk(writer, writer->next_row + row, (const uint8_t *)pixels + row * row_size))
            return false;
    return true;
}

static bool finish(ImageWriter *writer) {
    ExrEncoder *encoder = writer->encoder;
    return succeeded(writer, exr_finish(&encoder->context));
}

static void release(ImageWriter *writer) {
    ExrEncoder *encoder = writer->encoder;
    if (encoder->context) exr_finish(&encoder->context);
}

const ImageFormat image_format_exr = {
    .extension = ".exr",
    .pixels = IMAGE_PIXELS_FLOAT,
    .holds_alpha = true,
    .encoder_size = sizeof(ExrEncoder),
    .begin = begin,
    .add_band = add_band,
    .finish = finish,
    .release = release,
};
