// MP4, WebM and GIF files, encoded by ffmpeg as a child process.

#pragma once

#include "base/error.h"

typedef struct MovieLayout {
    int width, height;
    int rate_numerator, rate_denominator;
    bool has_alpha;
    bool is_diagram; // little moves, and the first frame has every colour
    bool from_png;   // the input is PNG files, one after another, in place of frames of RGBA bytes
} MovieLayout;

typedef struct MovieWriter MovieWriter;

// Whether the path ends in .mp4, .webm or .gif.
bool movie_is_named(const char *path);
bool movie_holds_alpha(const char *path);
// Whether the format that such a path names can hold this.
bool movie_validate(const char *path, const MovieLayout *layout, IsomarchError *error);

// After success, exactly one of commit and discard must follow.
MovieWriter *movie_writer_open(const char *path, const MovieLayout *layout, IsomarchError *error);
// Waits while ffmpeg is behind.
bool movie_writer_add(MovieWriter *writer, const void *bytes, size_t size, IsomarchError *error);
// Puts the finished file in place. Frees the writer, even on failure.
bool movie_writer_commit(MovieWriter *writer, IsomarchError *error);
void movie_writer_discard(MovieWriter *writer);
