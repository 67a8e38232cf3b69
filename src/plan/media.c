// A shader names its media by paths on the site, which are looked for only under the media folder and its
// own.

#include "plan/media.h"

#include "base/file.h"
#include "plan/stand_ins.h"

#include <string.h>

enum { CUBE_FACES = 6 };

// Null if it is in neither folder, by its whole path or by its name.
static const char *find_file(const Media *media, const char *path) {
    const IsomarchSceneOptions *options = media->options;
    const char *folders[] = {options->media_directory,
                             file_folder(media->arena, options->path ? options->path : "")};
    const char *names[] = {path, strrchr(path, '/') ? strrchr(path, '/') + 1 : path};
    for (size_t i = 0; *names[1] && i < 4; i++) {
        if (!folders[i / 2]) continue;
        const char *candidate = arena_format(media->arena, "%s/%s", folders[i / 2], names[i % 2]);
        if (file_is_inside(candidate, folders[i / 2])) return candidate;
    }
    return nullptr;
}

static bool read_file(const Media *media, const char *path, Texture *texture, IsomarchError *error) {
    if (media->options->on_file) media->options->on_file(media->options->user, path);
    return texture_file_read(media->arena, path, texture, error);
}

// The faces after sky.png are sky_1.png to sky_5.png.
static bool read_cube(const Media *media, const char *path, Texture *cube, IsomarchError *error) {
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') : "";
    int stem = (int)(strlen(path) - strlen(extension));
    for (int i = 0; i < CUBE_FACES; i++) {
        const char *name = i ? arena_format(media->arena, "%.*s_%d%s", stem, path, i, extension) : path;
        if (i && !file_is_inside(name, file_folder(media->arena, path)))
            return error_at(error, name, 0, "this face of the cube map is missing");
        Texture face;
        if (!read_file(media, name, &face, error)) return false;
        size_t count = (size_t)face.width * (size_t)face.height;
        if (!i)
            *cube = (Texture){face.width, face.width, CUBE_FACES,
                              ARENA_NEW(media->arena, uint32_t, CUBE_FACES *count)};
        if (face.width != cube->width || face.height != cube->width)
            return error_at(error, name, 0, "the faces of a cube map must be squares of one size");
        memcpy(&cube->texels[(size_t)i * count], face.texels, count * sizeof *face.texels);
    }
    return true;
}

static void swap_texels(uint32_t *a, uint32_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

static void flip(const Texture *texture, bool is_cube) {
    size_t width = (size_t)texture->width, area = width * (size_t)texture->height;
    for (uint32_t *layer = texture->texels; layer < texture->texels + area * (size_t)texture->layers;
         layer += area)
        for (uint32_t *top = layer, *bottom = layer + area - width; top < bottom;
             top += width, bottom -= width)
            swap_texels(top, bottom, width);
    if (is_cube) swap_texels(&texture->texels[2 * area], &texture->texels[3 * area], area);
}

static Texture stand_in(const Media *media, const ShadertoyInput *input, const char *sampler) {
    const char *description, *reason = "names a file that is not in the media folder (--media)";
    Texture texture = stand_in_create(media->arena, input, &description);
    if (input->kind == SHADERTOY_SOUND)
        reason = "is sound, which is not supported";
    else if (input->kind == SHADERTOY_VIDEO)
        reason = "is a video or a webcam, which is not supported";
    else if (!*input->path)
        reason = "has no picture (--channel0 to --channel3)";
    note_at(media->options, media->options->path, "%s %s, so a generated stand-in (%s) takes its place",
            sampler, reason, description);
    return texture;
}

static bool load(const Media *media, const MediaEntry *entry, const char *sampler, Texture *texture,
                 IsomarchError *error) {
    const ShadertoyInput *input = &entry->input;
    const char *path = entry->given;
    if (!path && input->kind != SHADERTOY_VIDEO && input->kind != SHADERTOY_SOUND)
        path = find_file(media, input->path);
    if (!path)
        *texture = stand_in(media, input, sampler);
    else if (!(input->kind == SHADERTOY_CUBE ? read_cube : read_file)(media, path, texture, error))
        return false;
    if (input->flipped && input->kind != SHADERTOY_VOLUME && input->kind != SHADERTOY_SOUND)
        flip(texture, input->kind == SHADERTOY_CUBE);
    if (entry->given || !stand_in_is_red_only(input->path)) return true;
    for (size_t i = 0; i < (size_t)texture->width * (size_t)texture->height * (size_t)texture->layers; i++)
        texture->texels[i] = (texture->texels[i] & 0xFF) | 0xFF000000;
    return true;
}

const Texture *media_load(Media *media, const ShadertoyInput *input, const char *sampler,
                          IsomarchError *error) {
    int channel = media_channel_of(sampler);
    MediaEntry entry = {.input = *input, .given = channel < 0 ? nullptr : media->options->channels[channel]};
    for (size_t i = 0; i < media->loaded.count; i++) {
        const MediaEntry *old = &media->loaded.items[i];
        if (old->given == entry.given && old->input.kind == input->kind &&
            old->input.flipped == input->flipped && !strcmp(old->input.path, input->path))
            return old->texture;
    }
    Texture *texture = ARENA_NEW(media->arena, Texture, 1);
    if (!load(media, &entry, sampler, texture, error)) return nullptr;
    entry.texture = texture;
    ARRAY_PUSH(media->arena, &media->loaded, entry);
    return texture;
}

int media_channel_of(const char *sampler) {
    size_t stem = strlen("iChannel");
    if (strncmp(sampler, "iChannel", stem) != 0 || strlen(sampler) != stem + 1) return -1;
    int channel = sampler[stem] - '0';
    return channel >= 0 && channel < SHADERTOY_CHANNELS ? channel : -1;
}
