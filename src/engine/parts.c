// A shard touches only the parts whose numbers are its own, so shards need no lock and may run in any order.

#include "engine/parts.h"

#include "engine/engine.h"
#include "io/stamp.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_DIGITS = 20 };

// ---- Names ----

// Copies up to the first % that is not doubled, and returns where that is.
static const char *read_literal(Text *literal, const char *pattern) {
    text_append(literal, "", 0);
    for (; *pattern && (*pattern != '%' || pattern[1] == '%'); pattern += *pattern == '%' ? 2 : 1)
        text_append(literal, pattern, 1);
    return pattern;
}

bool parts_name_by_pattern(Parts *parts, Arena *arena, const char *pattern) {
    const char *name = basename(pattern);
    Text prefix = {.arena = arena}, suffix = {.arena = arena};
    const char *number = read_literal(&prefix, name);
    if (!*number++) return false;
    const char *letter = number + (*number == '0' ? strspn(number, "0123456789") : 0);
    long digits = strtol(number, nullptr, 10);
    if (*letter != 'd' || digits > MOST_DIGITS || *read_literal(&suffix, letter + 1)) return false;
    parts->folder = arena_string(arena, pattern, name - pattern);
    parts->prefix = prefix.chars;
    parts->suffix = suffix.chars;
    parts->digits = (int)digits;
    return true;
}

void parts_name_for_output(Parts *parts, Arena *arena, const char *output, const char *extension) {
    parts->folder = arena_format(arena, "%s.parts/", output);
    parts->prefix = "";
    parts->suffix = extension;
    parts->digits = 6;
}

const char *parts_path(const Parts *parts, Arena *arena, int number) {
    return arena_format(arena, "%s%s%0*d%s", parts->folder, parts->prefix, parts->digits, number,
                        parts->suffix);
}

// ---- What is finished ----

bool parts_validate_share(const IsomarchShare *share, IsomarchError *error) {
    if (share->assemble && share->shard_count) return error_set(error, "a shard cannot also assemble");
    if (share->shard < 0 || share->shard >= (share->shard_count ? share->shard_count : 1))
        return error_set(error, "there is no shard %d of %d: they count from 0", share->shard,
                         share->shard_count);
    return true;
}

static bool make_folders(char *path, IsomarchError *error) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return error_at(error, path, 0, "cannot make the folder: %s", strerror(errno));
    }
    return true;
}

static bool find_state(const Parts *parts, int number, StampState *state, IsomarchError *error) {
    uint64_t key;
    if (!parts->find_key(parts->context, number, &key, error)) return false;
    Arena arena = {};
    *state = stamp_check(parts_path(parts, &arena, number), key);
    arena_free(&arena);
    return true;
}

// A stale part goes before any new one is drawn, so that a stopped job never leaves a mixture.
static bool remove_if_stale(const Parts *parts, int number, StampState *state, IsomarchTally *tally,
                            IsomarchError *error) {
    if (!find_state(parts, number, state, error)) return false;
    if (*state != STAMP_STALE) return true;
    Arena arena = {};
    bool removed = stamp_remove(parts_path(parts, &arena, number), error);
    arena_free(&arena);
    tally->removed += removed;
    return removed;
}

// Whatever reads numbered frames would take what a longer job has left for the end of this one.
static bool remove_stale_tail(const Parts *parts, const char *stamp_folder, int shard, int shard_count,
                              IsomarchTally *tally, IsomarchError *error) {
    DIR *folder = opendir(stamp_folder);
    if (!folder) return error_at(error, stamp_folder, 0, "cannot read: %s", strerror(errno));
    size_t prefix_length = strlen(parts->prefix);
    bool removed = true;
    for (const struct dirent *entry; removed && (entry = readdir(folder));) {
        if (strncmp(entry->d_name, parts->prefix, prefix_length) != 0) continue;
        long number = strtol(entry->d_name + prefix_length, nullptr, 10);
        if (number >= parts->count && number < ISOMARCH_MAX_VIDEO_FRAMES && number % shard_count == shard)
            removed = remove_if_stale(parts, (int)number, &(StampState){}, tally, error);
    }
    closedir(folder);
    return removed;
}

bool parts_survey(const Parts *parts, Arena *arena, const IsomarchShare *share, PartList *wanted,
                  IsomarchTally *tally, IsomarchError *error) {
    int shard_count = share->shard_count ? share->shard_count : 1;
    char *stamp_folder = arena_format(arena, "%s" STAMP_FOLDER "/", parts->folder);
    if (!make_folders(stamp_folder, error) ||
        !remove_stale_tail(parts, stamp_folder, share->shard, shard_count, tally, error))
        return false;
    for (int64_t number = share->shard; number < parts->count; number += shard_count) {
        StampState state;
        if (!remove_if_stale(parts, (int)number, &state, tally, error)) return false;
        if (state == STAMP_CURRENT)
            tally->kept++;
        else
            ARRAY_PUSH(arena, wanted, (int)number);
    }
    return true;
}

bool parts_require_all(const Parts *parts, IsomarchError *error) {
    int unfinished = 0, first = 0;
    StampState first_state = STAMP_CURRENT;
    for (int number = 0; number < parts->count; number++) {
        StampState state;
        if (!find_state(parts, number, &state, error)) return false;
        if (state == STAMP_CURRENT || unfinished++) continue;
        first = number;
        first_state = state;
    }
    if (!unfinished) return true;
    Arena arena = {};
    error_at(error, parts_path(parts, &arena, first), 0,
             "%s; %d of %d parts are not ready, so run the shards again with these same options",
             first_state == STAMP_STALE ? "drawn from another scene or with other options"
                                        : "missing or damaged",
             unfinished, parts->count);
    arena_free(&arena);
    return false;
}

// ---- Keys ----

static uint64_t mix_text(uint64_t key, const char *text) { return stamp_mix(key, text, strlen(text) + 1); }

static uint64_t mix_program(uint64_t key, const FrontProgram *program) {
    size_t count;
    const uint32_t *words = front_words(program, &count);
    return stamp_mix(key, words, count * sizeof *words);
}

static uint64_t mix_shader(uint64_t key, const Shadertoy *shader) {
    for (size_t i = 0; i < shader->programs.count; i++)
        key = mix_program(key, shader->programs.items[i].program);
    for (size_t i = 0; i < shader->images.count; i++) {
        const Texture *bytes = shader->images.items[i].bytes;
        if (bytes)
            key = stamp_mix(key, bytes->texels,
                            sizeof *bytes->texels * bytes->width * bytes->height * bytes->layers);
    }
    key = stamp_mix(key, shader->steps.items, shader->steps.count * sizeof *shader->steps.items);
    return mix_text(key, shader->info.entry);
}

// Among them are the textures that a field reads.
static uint64_t mix_tables(uint64_t key, const IrFunction *function) {
    for (uint32_t at = 1, last = UINT32_MAX; at < function->count; at++) {
        if (function->instructions[at].op != IR_TABLE || function->instructions[at].immediate == last)
            continue;
        last = function->instructions[at].immediate;
        const IrTable *table = &function->module->tables.items[last];
        key = stamp_mix(key, table->words, table->count * sizeof *table->words);
    }
    return key;
}

#define MIX(key, field) stamp_mix(key, &(field), sizeof(field))

// Field by field, since a struct's padding holds anything.
static uint64_t mix_frame(uint64_t key, const IsomarchFrame *frame) {
    static_assert(sizeof *frame == 124 + sizeof frame->input + sizeof frame->stereo,
                  "a new field of IsomarchFrame must be added here");
    const double fields[] = {
        frame->width,   frame->height, frame->time,  frame->frame_rate, frame->pass,        frame->shading,
        frame->samples, frame->steps,  frame->plain, frame->tolerance,  frame->transparent,
    };
    key = MIX(MIX(MIX(key, frame->region), frame->camera), fields);
    return MIX(MIX(key, frame->input), frame->stereo);
}

// The device is left out, so that a farm may mix them.
uint64_t parts_frame_key(const IsomarchScene *scene, const IsomarchFrame *frame) {
    uint64_t key = mix_program(mix_text(0, ISOMARCH_VERSION), scene->planner.renderer);
    key = mix_text(mix_program(key, scene->planner.scene), scene->planner.field.site.function);
    for (size_t i = 0; i < scene->parameters.count; i++) key = MIX(key, scene->parameters.items[i].value);
    key = scene->player ? mix_shader(key, scene->player->shader)
                        : mix_tables(key, scene->planner.field.function);
    IsomarchFrame complete = isomarch_frame_complete(frame);
    return mix_frame(key, &complete);
}
