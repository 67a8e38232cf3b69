// Picks an image format by extension, and does what all formats share.

#include "io/image_format.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const ImageFormat *format_of(const char *path, IsomarchError *error) {
    static const ImageFormat *const formats[] = {&image_format_png, &image_format_exr, &image_format_pfm};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i]->extension) == 0) return formats[i];
    error_at(error, path, 0, "the name must end in .png, .exr or .pfm");
    return nullptr;
}

bool image_find_pixels(const char *path, ImagePixels *pixels, IsomarchError *error) {
    const ImageFormat *format = format_of(path, error);
    if (format) *pixels = format->pixels;
    return format != nullptr;
}

bool image_holds_alpha(const char *path) {
    const ImageFormat *format = format_of(path, &(IsomarchError){});
    return format && format->holds_alpha;
}

bool image_writer_fail(ImageWriter *writer, const char *reason) {
    if (!writer->reason[0]) snprintf(writer->reason, sizeof writer->reason, "%s", reason);
    return false;
}

static bool report_failure(const ImageWriter *writer, IsomarchError *error) {
    return error_at(error, writer->file.path, 0, "cannot write: %s", writer->reason);
}

static bool begin(ImageWriter *writer, const char *path, IsomarchError *error) {
    if (!output_file_open(&writer->file, path, error)) return false;
    return writer->format->begin(writer) || report_failure(writer, error);
}

ImageWriter *image_writer_open(const char *path, const ImageLayout *layout, IsomarchError *error) {
    assert(layout->width > 0 && layout->height > 0 && layout->channels != 2);
    const ImageFormat *format = format_of(path, error);
    if (!format) return nullptr;
    if (layout->channels == 4 && !format->holds_alpha) {
        error_at(error, path, 0, "a transparent picture needs a .png or .exr file");
        return nullptr;
    }
    ImageWriter *writer = calloc(1, sizeof *writer + format->encoder_size);
    if (!writer) {
        error_set(error, "out of memory");
        return nullptr;
    }
    *writer = (ImageWriter){.format = format, .layout = *layout, .encoder = writer + 1};
    if (begin(writer, path, error)) return writer;
    image_writer_discard(writer);
    return nullptr;
}

ImagePixels image_writer_pixels(const ImageWriter *writer) { return writer->format->pixels; }

size_t image_writer_row_size(const ImageWriter *writer) {
    size_t pixel_size =
        writer->format->pixels == IMAGE_PIXELS_RGBA8 ? 4 : writer->layout.channels * sizeof(float);
    return pixel_size * writer->layout.width;
}

bool image_writer_add_band(ImageWriter *writer, const void *pixels, int rows, IsomarchError *error) {
    assert(writer->next_row % IMAGE_BAND_ALIGNMENT == 0 && writer->next_row + rows <= writer->layout.height);
    if (!writer->format->add_band(writer, pixels, rows)) return report_failure(writer, error);
    writer->next_row += rows;
    return true;
}

bool image_writer_commit(ImageWriter *writer, IsomarchError *error) {
    assert(writer->next_row == writer->layout.height);
    bool finished = !writer->format->finish || writer->format->finish(writer);
    bool committed = finished ? output_file_commit(&writer->file, error) : report_failure(writer, error);
    image_writer_discard(writer);
    return committed;
}

void image_writer_discard(ImageWriter *writer) {
    if (writer->format->release) writer->format->release(writer);
    output_file_discard(&writer->file);
    free(writer);
}
