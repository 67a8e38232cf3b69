// What the image writer asks of each file format.

#pragma once

#include "base/file.h"
#include "io/image.h"

typedef struct ImageFormat ImageFormat;

struct ImageWriter {
    const ImageFormat *format;
    ImageLayout layout;
    OutputFile file;
    int next_row;
    void *encoder;    // the format's own state, zeroed at first
    char reason[256]; // why the format's last call failed
};

struct ImageFormat {
    const char *extension;
    ImagePixels pixels;
    bool holds_alpha;
    size_t encoder_size;
    bool (*begin)(ImageWriter *writer);
    bool (*add_band)(ImageWriter *writer, const void *pixels, int rows);
    bool (*finish)(ImageWriter *writer);  // may be null
    void (*release)(ImageWriter *writer); // may be null; runs last, however far the others came
};

extern const ImageFormat image_format_png, image_format_exr, image_format_pfm;

// Keeps the first reason given, which is the most exact. Returns false.
bool image_writer_fail(ImageWriter *writer, const char *reason);
