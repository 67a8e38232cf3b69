// Each image format, written in bands and read back by other code than ours.

#include "io/image.h"
#include "support/scratch.h"

#include <math.h>
#include <png.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <tinyexr.h>

#include <cmocka.h>

enum { BAND_ROWS = 2 * IMAGE_BAND_ALIGNMENT };

static const char *const names[] = {"a.png", "a.exr", "a.pfm"};
static const ImageLayout color = {.width = 37, .height = 75, .channels = 3};
static const ImageLayout depth = {.width = 37, .height = 75, .channels = 1, .is_depth = true};

// Noise, which no compressor shrinks. Every pattern of bits must survive, read as bytes or as floats.
static uint32_t *make_noise(const ImageLayout *layout) {
    size_t count = (size_t)layout->width * layout->height * layout->channels;
    uint32_t *words = test_malloc(count * sizeof *words), word = 1;
    for (size_t i = 0; i < count; i++) {
        word ^= word << 13, word ^= word >> 17, word ^= word << 5;
        words[i] = word;
    }
    memcpy(words, &(float){INFINITY}, sizeof(float));
    return words;
}

static bool write_image(const char *path, const ImageLayout *layout, const void *pixels,
                        IsomarchError *error) {
    ImageWriter *writer = image_writer_open(path, layout, error);
    if (!writer) return false;
    for (int y = 0; y < layout->height; y += BAND_ROWS) {
        int rows = layout->height - y < BAND_ROWS ? layout->height - y : BAND_ROWS;
        if (image_writer_add_band(writer, (const char *)pixels + y * image_writer_row_size(writer), rows,
                                  error))
            continue;
        image_writer_discard(writer);
        return false;
    }
    return image_writer_commit(writer, error);
}

static uint32_t *write_noise(const char *path, const ImageLayout *layout) {
    IsomarchError error;
    uint32_t *noise = make_noise(layout);
    if (!write_image(path, layout, noise, &error)) fail_msg("%s", error.message);
    return noise;
}

static void png_holds_the_bytes_without_alpha(void **state) {
    const char *path = scratch_path(state, "a.PNG");
    uint32_t *noise = write_noise(path, &color);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.format, PNG_FORMAT_RGB);
    assert_int_equal(image.width, color.width);
    assert_int_equal(image.height, color.height);
    size_t count = (size_t)color.width * color.height;
    uint8_t (*pixels)[3] = test_malloc(count * sizeof *pixels);
    assert_true(png_image_finish_read(&image, nullptr, pixels, 0, nullptr));
    for (size_t i = 0; i < count; i++) assert_memory_equal(pixels[i], &noise[i], 3);
    test_free(pixels);
    test_free(noise);
}

// Past the first `noisy_words`, the picture is zeros.
static void check_exr(const char *path, const ImageLayout *layout, size_t noisy_words) {
    size_t count = (size_t)layout->width * layout->height;
    uint32_t *words = make_noise(layout);
    for (size_t i = noisy_words; i < count * layout->channels; i++) words[i] = 0;
    IsomarchError error;
    assert_true(write_image(path, layout, words, &error));
    float *rgba;
    int width, height;
    assert_int_equal(LoadEXR(&rgba, &width, &height, path, nullptr), TINYEXR_SUCCESS);
    assert_int_equal(width, layout->width);
    assert_int_equal(height, layout->height);
    for (size_t i = 0; i < count; i++)
        assert_memory_equal(&rgba[4 * i], &words[layout->channels * i], layout->channels * sizeof(float));
    free(rgba);
    test_free(words);
}

static void exr_keeps_every_bit(void **state) {
    const char *path = scratch_path(state, "a.exr");
    check_exr(path, &color, SIZE_MAX);
    check_exr(path, &depth, SIZE_MAX);
    check_exr(path, &(ImageLayout){.width = 5000, .height = 17, .channels = 3}, SIZE_MAX);
}

// Among these are chunks that compress to just their raw size, which a reader takes to be raw.
static void exr_survives_chunks_that_barely_compress(void **state) {
    const char *path = scratch_path(state, "a.exr");
    for (int width = 1; width <= 32; width++)
        for (int noisy_words = 0; noisy_words <= width; noisy_words++)
            check_exr(path, &(ImageLayout){.width = width, .height = 1, .channels = 1}, noisy_words);
}

static void check_pfm(void **state, const ImageLayout *layout, const char *header) {
    uint32_t *noise = write_noise(scratch_path(state, "a.pfm"), layout);
    size_t size, row_words = (size_t)layout->width * layout->channels, row_size = row_words * sizeof(float);
    const char *bytes = scratch_read(state, "a.pfm", &size);
    assert_int_equal(size, strlen(header) + layout->height * row_size);
    assert_memory_equal(bytes, header, strlen(header));
    for (int y = 0; y < layout->height; y++)
        assert_memory_equal(bytes + size - (y + 1) * row_size, noise + y * row_words, row_size);
    test_free(noise);
}

static void pfm_rows_run_bottom_to_top(void **state) {
    check_pfm(state, &color, "PF\n37 75\n-1.0\n");
    check_pfm(state, &depth, "Pf\n37 75\n-1.0\n");
}

static void an_unknown_extension_is_refused(void **state) {
    IsomarchError error;
    assert_null(image_writer_open(scratch_path(state, "a.jpg"), &color, &error));
    assert_non_null(strstr(error.message, "a.jpg: error: the name must end in .png, .exr or .pfm"));
    assert_int_equal(scratch_count_files(state), 0);
}

static void assert_untouched(void **state, const char *name) {
    size_t size;
    assert_string_equal(scratch_read(state, name, &size), "old");
}

static void discarding_keeps_the_old_file(void **state) {
    uint32_t *noise = make_noise(&color);
    for (int i = 0; i < 3; i++) {
        IsomarchError error;
        ImageWriter *writer = image_writer_open(scratch_write(state, names[i], "old", 3), &color, &error);
        assert_non_null(writer);
        assert_true(image_writer_add_band(writer, noise, BAND_ROWS, &error));
        image_writer_discard(writer);
        assert_untouched(state, names[i]);
    }
    assert_int_equal(scratch_count_files(state), 3);
    test_free(noise);
}

// A limit on file size stands in for a full disk.
static bool write_within(rlim_t size, const char *path, const void *pixels, IsomarchError *error) {
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, before.rlim_max});
    bool written = write_image(path, &color, pixels, error);
    setrlimit(RLIMIT_FSIZE, &before);
    return written;
}

static void a_failed_write_says_why_and_keeps_the_old_file(void **state) {
    uint32_t *noise = make_noise(&color);
    for (int i = 0; i < 3; i++) {
        const char *path = scratch_write(state, names[i], "old", 3);
        for (rlim_t size = 8; size < 8000; size *= 30) {
            IsomarchError error;
            assert_false(write_within(size, path, noise, &error));
            assert_non_null(strstr(error.message, "error: cannot write: File too large"));
            assert_untouched(state, names[i]);
        }
    }
    assert_int_equal(scratch_count_files(state), 3);
    test_free(noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(png_holds_the_bytes_without_alpha),
        SCRATCH_TEST(exr_keeps_every_bit),
        SCRATCH_TEST(exr_survives_chunks_that_barely_compress),
        SCRATCH_TEST(pfm_rows_run_bottom_to_top),
        SCRATCH_TEST(an_unknown_extension_is_refused),
        SCRATCH_TEST(discarding_keeps_the_old_file),
        SCRATCH_TEST(a_failed_write_says_why_and_keeps_the_old_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
