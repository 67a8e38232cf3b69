// Decodes through libpng and libjpeg.

#include "io/texture_file.h"

#include "base/file.h"

#include <errno.h>
#include <jpeglib.h>

#include <png.h>
#include <setjmp.h>
#include <string.h>

#include <jerror.h>

enum { MAX_FILE_BYTES = 256 << 20 };

typedef struct Decoder {
    Arena *arena;
    const char *path;
    const unsigned char *bytes;
    size_t size;
    Texture *texture;
    IsomarchError *error;
} Decoder;

static bool damaged(const Decoder *decoder, const char *detail) {
    return error_at(decoder->error, decoder->path, 0, "the image is damaged: %s", detail);
}

static bool allocate(const Decoder *decoder, uint32_t width, uint32_t height, uint32_t layers) {
    if (!width || !height || !layers || width > TEXTURE_MAX_SIDE ||
        (uint64_t)height * layers > (uint64_t)TEXTURE_MAX_SIDE * (layers > 1 ? 8 : 1) ||
        (uint64_t)width * height * layers > (uint64_t)TEXTURE_MAX_SIDE * TEXTURE_MAX_SIDE)
        return error_at(decoder->error, decoder->path, 0,
                        "a texture must be from 1 to 8,192 pixels on a side");
    *decoder->texture = (Texture){(int)width, (int)height, (int)layers,
                                  ARENA_NEW(decoder->arena, uint32_t, (size_t)width * height * layers)};
    return true;
}

static bool decode_png(const Decoder *decoder) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, decoder->bytes, decoder->size))
        return damaged(decoder, image.message);
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // as browsers take it
    bool ok = allocate(decoder, image.width, image.height, 1) &&
              (png_image_finish_read(&image, nullptr, decoder->texture->texels, 0, nullptr) ||
               damaged(decoder, image.message));
    png_image_free(&image);
    return ok;
}

static void abandon_jpeg(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }

// libjpeg only warns of a file that is cut short, and fills the rest with grey.
static void heed_jpeg_warning(j_common_ptr jpeg, int level) {
    if (level < 0 && jpeg->err->msg_code != JWRN_EXTRANEOUS_DATA) abandon_jpeg(jpeg);
}

static bool decode_jpeg_rows(const Decoder *decoder, j_decompress_ptr jpeg) {
    if (setjmp(*(jmp_buf *)jpeg->client_data)) {
        char message[JMSG_LENGTH_MAX];
        jpeg->err->format_message((j_common_ptr)jpeg, message);
        return damaged(decoder, message);
    }
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoder->bytes, decoder->size);
    jpeg_read_header(jpeg, TRUE);
    if (!allocate(decoder, jpeg->image_width, jpeg->image_height, 1)) return false;
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row =
            (JSAMPROW)&decoder->texture->texels[(size_t)jpeg->output_scanline * jpeg->output_width];
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return true;
}

static bool decode_jpeg(const Decoder *decoder) {
    jmp_buf failure;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &failure};
    errors.error_exit = abandon_jpeg;
    errors.emit_message = heed_jpeg_warning;
    bool ok = decode_jpeg_rows(decoder, &jpeg);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

static bool decode_volume(const Decoder *decoder) {
    struct {
        uint32_t signature, width, height, depth;
        uint8_t channels, layout;
        uint16_t format; // 0 for bytes
    } header;
    if (decoder->size < sizeof header) return damaged(decoder, "it is cut short");
    memcpy(&header, decoder->bytes, sizeof header);
    if (header.format || !header.channels || header.channels > 4)
        return damaged(decoder, "its texels are not 1 to 4 bytes");
    if (!allocate(decoder, header.width, header.height, header.depth)) return false;
    size_t count = (size_t)header.width * header.height * header.depth;
    if (decoder->size - sizeof header < count * header.channels) return damaged(decoder, "it is cut short");
    for (size_t i = 0; i < count; i++) {
        decoder->texture->texels[i] = 0xFF000000;
        memcpy(&decoder->texture->texels[i], decoder->bytes + sizeof header + i * header.channels,
               header.channels);
    }
    return true;
}

bool texture_file_read(Arena *arena, const char *path, Texture *texture, IsomarchError *error) {
    Arena scratch = {};
    size_t size;
    const char *bytes = file_read(&scratch, path, MAX_FILE_BYTES, &size);
    Decoder decoder = {arena, path, (const unsigned char *)bytes, bytes ? size : 0, texture, error};
    bool ok = !bytes                           ? error_at(error, path, 0, "cannot read: %s", strerror(errno))
              : !strncmp(bytes, "\x89PNG", 4)  ? decode_png(&decoder)
              : !strncmp(bytes, "\xFF\xD8", 2) ? decode_jpeg(&decoder)
              : !strncmp(bytes, "BIN", 3)      ? decode_volume(&decoder)
                                               : error_at(error, path, 0, "not a PNG or JPEG image");
    arena_free(&scratch);
    return ok;
}
