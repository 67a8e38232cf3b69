// stb_truetype does no hinting. Text is crisp all the same because each font is sized so that its lower-case
// letters are a whole number of pixels high, and evenly spaced because a letter is drawn for each third of a
// pixel that it can start at.

#include "view/atlas.h"

#include "live/support.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <stb_truetype.h>

static const unsigned char TEXT_FONT[] = {
#embed VIEW_FONT_TEXT
};
static const unsigned char BOLD_FONT[] = {
#embed VIEW_FONT_BOLD
};
static const unsigned char CODE_FONT[] = {
#embed VIEW_FONT_CODE
};

enum { SIDE = 1024, SLOTS = 4096, PHASES = 3 };

typedef struct Face {
    stbtt_fontinfo outlines;
    float scale; // pixels in one of the font's units
} Face;

typedef struct Slot {
    uint32_t key; // 0 if free
    Sprite sprite;
} Slot;

struct Atlas {
    Layer layer;
    float scale;
    Face faces[FONT_COUNT];
    Slot slots[SLOTS];
    int slots_used;
    IsomarchRegion shelf; // the row being filled, as wide as its used part
    bool full;
};

Atlas *atlas_create(void) {
    const unsigned char *const files[FONT_COUNT] = {TEXT_FONT, TEXT_FONT, BOLD_FONT, CODE_FONT};
    Atlas *atlas = allocate(sizeof *atlas);
    layer_resize(&atlas->layer, SIDE, SIDE);
    for (int font = 0; font < FONT_COUNT; font++) {
        int valid = stbtt_InitFont(&atlas->faces[font].outlines, files[font], 0);
        assert(valid);
        (void)valid;
    }
    return atlas;
}

void atlas_destroy(Atlas *atlas) {
    layer_free(&atlas->layer);
    free(atlas);
}

Layer *atlas_layer(Atlas *atlas) { return &atlas->layer; }

static float height_in_units(const Face *face, int character) {
    int top = 1;
    stbtt_GetCodepointBox(&face->outlines, character, nullptr, nullptr, nullptr, &top);
    return (float)top;
}

void atlas_begin(Atlas *atlas, float scale) {
    static const float x_heights[FONT_COUNT] = {
        [FONT_TEXT] = 7, [FONT_SMALL] = 6, [FONT_BOLD] = 7, [FONT_CODE] = 7};
    if (scale == atlas->scale && !atlas->full) return;
    atlas->scale = scale;
    for (int font = 0; font < FONT_COUNT; font++)
        atlas->faces[font].scale =
            roundf(x_heights[font] * scale) / height_in_units(&atlas->faces[font], 'x');
    memset(atlas->slots, 0, sizeof atlas->slots);
    atlas->slots_used = 0;
    atlas->shelf = (IsomarchRegion){};
    atlas->full = false;
}

// ---- Storage ----

// The key's slot, or the free one that it would take.
static Slot *find_slot(Atlas *atlas, uint32_t key) {
    uint32_t index = (key * 2654435761U >> 16) % SLOTS;
    while (atlas->slots[index].key != 0 && atlas->slots[index].key != key) index = (index + 1) % SLOTS;
    return &atlas->slots[index];
}

// A full atlas gives an empty sprite, and starts afresh with the next frame.
static Sprite store(Atlas *atlas, uint32_t key, Sprite sprite, const uint8_t *coverage) {
    IsomarchRegion *shelf = &atlas->shelf, *source = &sprite.source;
    if (shelf->width + source->width > SIDE) *shelf = (IsomarchRegion){.y = shelf->y + shelf->height};
    atlas->full |= source->width > SIDE || shelf->y + source->height > SIDE || atlas->slots_used >= SLOTS / 2;
    if (atlas->full) return (Sprite){};
    source->x = shelf->width;
    source->y = shelf->y;
    shelf->width += source->width;
    if (source->height > shelf->height) shelf->height = source->height;
    for (int y = 0; y < source->height; y++) {
        uint8_t *pixel = layer_change(&atlas->layer, source->y + y, 1) + (size_t)4 * source->x;
        for (int x = 0; x < source->width; x++, pixel += 4)
            memcpy(pixel, (uint8_t[]){255, 255, 255, *coverage++}, 4);
    }
    atlas->slots_used++;
    *find_slot(atlas, key) = (Slot){key, sprite};
    return sprite;
}

// ---- Sprites ----

Sprite atlas_letter(Atlas *atlas, Font font, int character, float fraction) {
    uint32_t phase = atlas->scale < 2.5F ? (uint32_t)(fraction * PHASES) : 0; // large letters need just one
    uint32_t key = (uint32_t)(font + 1) << 24 | phase << 22 | (uint32_t)character;
    const Slot *slot = find_slot(atlas, key);
    if (slot->key) return slot->sprite;

    const Face *face = &atlas->faces[font];
    Sprite sprite = {};
    uint8_t *coverage = stbtt_GetCodepointBitmapSubpixel(
        &face->outlines, face->scale, face->scale, (float)phase / PHASES, 0, character, &sprite.source.width,
        &sprite.source.height, &sprite.left, &sprite.top);
    if (!coverage) sprite = (Sprite){};
    // Blending happens in sRGB, which makes light letters on a dark ground too thin.
    for (int i = 0; i < sprite.source.width * sprite.source.height; i++)
        coverage[i] = (uint8_t)lround(255 * pow(coverage[i] / 255.0, 0.8));
    sprite = store(atlas, key, sprite, coverage);
    stbtt_FreeBitmap(coverage, nullptr);
    return sprite;
}

float atlas_advance(const Atlas *atlas, Font font, int character, int next) {
    const Face *face = &atlas->faces[font];
    int advance = 0;
    stbtt_GetCodepointHMetrics(&face->outlines, character, &advance, nullptr);
    if (next) advance += stbtt_GetCodepointKernAdvance(&face->outlines, character, next);
    return face->scale * (float)advance;
}

float atlas_capital_height(const Atlas *atlas, Font font) {
    return atlas->faces[font].scale * height_in_units(&atlas->faces[font], 'H');
}

Sprite atlas_disc(Atlas *atlas, int radius) {
    uint32_t key = (uint32_t)(FONT_COUNT + 1) << 24 | (uint32_t)radius;
    const Slot *slot = find_slot(atlas, key);
    if (slot->key) return slot->sprite;

    int side = 2 * radius;
    uint8_t *coverage = allocate((size_t)side * side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double depth = radius - hypot(x + 0.5 - radius, y + 0.5 - radius);
            coverage[y * side + x] = (uint8_t)lround(255 * clamp(depth + 0.5, 0, 1));
        }
    }
    Sprite sprite = store(atlas, key, (Sprite){.source = {0, 0, side, side}}, coverage);
    free(coverage);
    return sprite;
}
