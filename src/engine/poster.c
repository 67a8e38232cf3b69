// A poster's tiles are the bands that one process would draw, kept as raw pixels. So assembly decodes
// nothing, and writes the very bytes that one process would.

#include "base/file.h"
#include "engine/bands.h"
#include "engine/engine.h"
#include "engine/parts.h"
#include "io/stamp.h"

#include <stdlib.h>

typedef struct Poster {
    IsomarchScene *scene;
    Bands tiles;
    ImagePixels kind;
    Parts parts;
    Arena arena;
} Poster;

static uint64_t tile_key(const Poster *poster, int number) {
    const int tile[] = {number, poster->tiles.rows, (int)poster->kind};
    return stamp_mix(parts_frame_key(poster->scene, &poster->tiles.frame), tile, sizeof tile);
}

static bool find_key(void *context, int number, uint64_t *key, IsomarchError *) {
    *key = tile_key(context, number);
    return true;
}

static bool draw_tile(Poster *poster, int number, ProgressSpan span, IsomarchError *error) {
    IsomarchFrame tile = bands_frame(&poster->tiles, number);
    const char *path = parts_path(&poster->parts, &poster->arena, number);
    size_t size = bands_size(&tile, poster->kind);
    void *pixels = malloc(size);
    if (!pixels) return error_set(error, "out of memory");
    bool written = bands_from_scene(poster->scene, &tile, span, poster->kind, pixels, error) &&
                   file_write(path, pixels, size, error) &&
                   stamp_write(path, tile_key(poster, number), error);
    free(pixels);
    return written;
}

static bool draw_tiles(Poster *poster, const IsomarchShare *share, const IsomarchProgress *progress,
                       IsomarchTally *tally, IsomarchError *error) {
    PartList wanted = {};
    if (!isomarch_scene_prepare(poster->scene, &poster->tiles.frame, error) ||
        !parts_survey(&poster->parts, &poster->arena, share, &wanted, tally, error))
        return false;
    for (; tally->drawn < (int)wanted.count; tally->drawn++) {
        ProgressSpan span = {progress, tally->drawn, (int)wanted.count};
        if (!draw_tile(poster, wanted.items[span.index], span, error)) return false;
    }
    return true;
}

static bool read_tile(void *context, const IsomarchFrame *tile, ProgressSpan span, ImagePixels kind,
                      void *pixels, IsomarchError *error) {
    Poster *poster = context;
    const char *path = parts_path(&poster->parts, &poster->arena, span.index);
    FILE *stream = fopen(path, "rbe");
    bool read = stream && fread(pixels, bands_size(tile, kind), 1, stream) == 1;
    if (stream) fclose(stream);
    if (!read) return error_at(error, path, 0, "it changed during assembly");
    return progress_report(span.progress, (span.index + 1.0) / span.count, error);
}

bool isomarch_scene_save_poster(IsomarchScene *scene, const IsomarchFrame *frame, const IsomarchShare *share,
                                const char *path, const IsomarchProgress *progress, IsomarchTally *tally,
                                IsomarchError *error) {
    *tally = (IsomarchTally){};
    if (!parts_validate_share(share, error)) return false;
    if (!share->shard_count && !share->assemble)
        return isomarch_scene_save_image(scene, frame, path, progress, error);
    IsomarchFrame whole = bands_complete_frame(scene, frame, image_holds_alpha(path));
    Poster poster = {.scene = scene};
    if (!frame_validate(&whole, error) || !image_find_pixels(path, &poster.kind, error)) return false;
    // Every shard divides the picture alike, whatever its own device is.
    poster.tiles = bands_divide(&whole, ISOMARCH_DEVICE_CPU);
    poster.parts = (Parts){.count = poster.tiles.count, .find_key = find_key, .context = &poster};
    parts_name_for_output(&poster.parts, &poster.arena, path, ".tile");
    bool saved = share->assemble ? parts_require_all(&poster.parts, error) &&
                                       bands_save(&poster.tiles, path, read_tile, &poster, progress, error)
                                 : draw_tiles(&poster, share, progress, tally, error);
    arena_free(&poster.arena);
    return saved;
}
