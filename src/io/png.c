// PNG files: 8-bit RGB, tagged as sRGB.

#include "io/image_format.h"

#include <errno.h>
#include <png.h>
#include <string.h>

typedef struct PngEncoder {
    png_structp png;
    png_infop info;
} PngEncoder;

static void on_error(png_structp png, const char *message) {
    image_writer_fail(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

// Without a handler libpng prints its warnings, and the library never prints.
static void on_warning(png_structp png, const char *message) { (void)png, (void)message; }

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    if (fwrite(bytes, 1, size, png_get_io_ptr(png)) != size) png_error(png, strerror(errno));
}

static bool begin(ImageWriter *writer) {
    PngEncoder *encoder = writer->encoder;
    encoder->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, on_error, on_warning);
    encoder->info = png_create_info_struct(encoder->png);
    if (!encoder->info) return image_writer_fail(writer, strerror(ENOMEM));
    png_structp png = encoder->png;
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_write_fn(png, writer->file.stream, write_bytes, NULL);
    // libpng's defaults try five filters a row and search hard for matches, which takes longer than
    // drawing most pictures does.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_set_IHDR(png, encoder->info, writer->layout.width, writer->layout.height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB_gAMA_and_cHRM(png, encoder->info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, encoder->info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    return true;
}

static bool add_band(ImageWriter *writer, const void *pixels, int rows) {
    const PngEncoder *encoder = writer->encoder;
    if (setjmp(png_jmpbuf(encoder->png))) return false;
    for (int row = 0; row < rows; row++)
        png_write_row(encoder->png, (png_const_bytep)pixels + row * image_writer_row_size(writer));
    return true;
}

static bool finish(ImageWriter *writer) {
    const PngEncoder *encoder = writer->encoder;
    if (setjmp(png_jmpbuf(encoder->png))) return false;
    png_write_end(encoder->png, NULL);
    return true;
}

static void release(ImageWriter *writer) {
    PngEncoder *encoder = writer->encoder;
    png_destroy_write_struct(&encoder->png, &encoder->info);
}

const ImageFormat image_format_png = {
    .extension = ".png",
    .pixels = IMAGE_PIXELS_RGBA8,
    .encoder_size = sizeof(PngEncoder),
    .begin = begin,
    .add_band = add_band,
    .finish = finish,
    .release = release,
};
