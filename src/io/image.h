// Writes a picture a band of rows at a time, so that its size does not bound memory.

#pragma once

#include "base/error.h"

typedef struct ImageLayout {
    int width, height;
    int channels;  // of a float image: 1, 3, or 4 with alpha, by which the others are multiplied
    bool is_depth; // the one channel is a distance, and is named so where the format has names
} ImageLayout;

typedef enum ImagePixels {
    IMAGE_PIXELS_FLOAT, // the layout's channels, interleaved
    IMAGE_PIXELS_RGBA8, // four sRGB bytes, of which the last is ignored unless the layout has 4 channels
} ImagePixels;

typedef struct ImageWriter ImageWriter;

// Bands have a multiple of this many rows, except the last.
enum { IMAGE_BAND_ALIGNMENT = 16 };

bool image_holds_alpha(const char *path);
// What the format of such a file wants its bands to hold. Fails if the extension names no format.
bool image_find_pixels(const char *path, ImagePixels *pixels, IsomarchError *error);

// The path's extension picks the format. After success, exactly one of commit and discard must follow.
ImageWriter *image_writer_open(const char *path, const ImageLayout *layout, IsomarchError *error);
// What the format wants its bands to hold, and the size of one row of that.
ImagePixels image_writer_pixels(const ImageWriter *writer);
size_t image_writer_row_size(const ImageWriter *writer);
// Adds the next rows, from the top down.
bool image_writer_add_band(ImageWriter *writer, const void *pixels, int rows, IsomarchError *error);
// Puts the finished file in place. Frees the writer, even on failure.
bool image_writer_commit(ImageWriter *writer, IsomarchError *error);
void image_writer_discard(ImageWriter *writer);
