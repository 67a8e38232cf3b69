// Encodes through libpng, which can write to memory.

#include "io/data_url.h"

#include "base/markup.h"

#include <png.h>
#include <stdlib.h>

const char *data_url_of_picture(Arena *arena, const uint8_t *pixels, int width, int height) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    Arena scratch = {};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = arena_allocate(&scratch, size);
    if (!png_image_write_to_memory(&image, bytes, &size, 0, pixels, 0, nullptr)) abort(); // out of memory
    const char *url = arena_format(arena, "data:image/png;base64,%s", markup_base64(&scratch, bytes, size));
    arena_free(&scratch);
    return url;
}
