// Noise and dither tables have the sizes and the structure that shaders rely on. Photographs become mottled
// stone, cube maps a sky, and the font a plain one of capitals.

#include "plan/stand_ins.h"

#include <math.h>
#include <string.h>

typedef struct Texel {
    int x, y, layer, side;
    uint32_t seed;
} Texel;

static uint32_t hash(uint32_t word) {
    word = (word ^ word >> 16) * 0x85EBCA6BU;
    word = (word ^ word >> 13) * 0xC2B2AE35U;
    return word ^ word >> 16;
}

// `side` is a power of two, at which the noise repeats.
static uint32_t random_at(int x, int y, int side, uint32_t seed) {
    return hash(seed * 0x9E3779B9U + (uint32_t)((x & (side - 1)) + (y & (side - 1)) * side));
}

static uint32_t pack(float red, float green, float blue, float alpha) {
    const float channels[] = {red, green, blue, alpha};
    uint32_t bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= (uint32_t)(255 * (channels[i] < 0 ? 0 : channels[i] > 1 ? 1 : channels[i]) + 0.5F) << 8 * i;
    return bytes;
}

static float blend(float a, float b, float share) { return a + (b - a) * share; }

// From 0 to 1, about a half on average.
static float clouds(Texel at, uint32_t seed, int octaves) {
    float sum = 0, weight = 1, total = 0;
    for (int cells = 4; cells < 4 << octaves; cells *= 2, total += weight, weight *= 0.7F) {
        int size = at.side / cells, x = at.x / size, y = at.y / size;
        float across = (float)(at.x % size) / (float)size, down = (float)(at.y % size) / (float)size, rows[2];
        for (int i = 0; i < 2; i++)
            rows[i] = blend((float)random_at(x, y + i, cells, seed),
                            (float)random_at(x + 1, y + i, cells, seed), across);
        sum += weight * blend(rows[0], rows[1], down);
    }
    return 0x1p-32F * sum / total;
}

// Green and alpha repeat red and blue at an offset, by which one read gives two slices of solid noise.
static uint32_t paint_noise(Texel at) {
    uint32_t seed = (uint32_t)at.layer + 1;
    return (random_at(at.x, at.y, at.side, seed) & 0x00FF00FF) |
           (random_at(at.x - 37, at.y - 17, at.side, seed) & 0x00FF00FF) << 8;
}

// White noise less the mean of its neighbours has little left at low frequencies.
static uint32_t paint_blue_noise(Texel at) {
    uint32_t centre = random_at(at.x, at.y, at.side, 0), bytes = 0;
    const uint32_t around[] = {random_at(at.x + 1, at.y, at.side, 0), random_at(at.x - 1, at.y, at.side, 0),
                               random_at(at.x, at.y + 1, at.side, 0), random_at(at.x, at.y - 1, at.side, 0)};
    for (int shift = 0; shift < 32; shift += 8) {
        int value = 4 * (int)(centre >> shift & 255) + 4 * 128;
        for (int i = 0; i < 4; i++) value -= (int)(around[i] >> shift & 255);
        value = value < 0 ? -value / 4 : value / 4;
        bytes |= (uint32_t)(value > 255 ? 511 - value : value) << shift;
    }
    return bytes;
}

static uint32_t paint_bayer(Texel at) {
    uint32_t rank = 0;
    for (int bit = 0; bit < 3; bit++)
        rank = 4 * rank + (uint32_t)(2 * ((at.x ^ at.y) >> bit & 1) + (at.y >> bit & 1));
    return 4 * rank;
}

static uint32_t paint_stone(Texel at) {
    float light = 2 * clouds(at, at.seed, 6) - 0.5F, warmth = clouds(at, at.seed + 1, 2) - 0.4F;
    return pack(light * (1.05F + warmth), light * 0.9F, light * (0.75F - warmth), 1);
}

// The faces are +x, -x, +y, -y, +z and -z.
static uint32_t paint_sky(Texel at) {
    float s = (2 * (float)at.x + 1) / (float)at.side - 1, t = (2 * (float)at.y + 1) / (float)at.side - 1;
    float up = (at.layer == 2 ? 1 : at.layer == 3 ? -1 : -t) / sqrtf(1 + s * s + t * t);
    float patches =
        (1 - s * s * s * s) * (1 - t * t * t * t) * (clouds(at, at.seed + (uint32_t)at.layer, 3) - 0.5F);
    float rise = sqrtf(fabsf(up));
    if (up < 0)
        return pack(blend(0.6F, 0.22F, rise) + 0.3F * patches, blend(0.6F, 0.2F, rise) + 0.3F * patches,
                    blend(0.55F, 0.15F, rise), 1);
    return pack(blend(0.9F, 0.35F, rise) + patches, blend(0.9F, 0.5F, rise) + patches, 0.9F + 0.3F * patches,
                1);
}

// The spectrum, and then the wave.
static uint32_t paint_sound(Texel at) {
    float x = (float)at.x, level = at.y ? 0.5F + 0.2F * sinf(0.05F * x) + 0.08F * sinf(0.31F * x)
                                        : (0.8F + 0.15F * cosf(0.2F * x)) * expf(-x / 400);
    return pack(level, 0, 0, 1);
}

// From the space to the underscore. Each octal digit is a row of three dots, from the top.
static const uint16_t GLYPHS[] = {
    0,      022202, 055000, 057575, 036236, 051245, 025253, 022000, 012221, 042224, 005250, 002720, 000024,
    000700, 000002, 011244, 075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717,
    002020, 002024, 012421, 007070, 042124, 061202, 075743, 025755, 065656, 034443, 065556, 074647, 074644,
    034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644, 025573, 065655, 034216,
    072222, 055557, 055552, 055775, 055255, 055222, 071247, 032223, 044211, 062226, 025000, 000007,
};

// A 16 by 16 table: coverage in red, and in alpha a half plus the distance to the glyph, in cells.
static uint32_t paint_font(Texel at) {
    const float dot = 0.11F;
    int cell = at.side / 16, code = at.y / cell * 16 + at.x / cell;
    if (code >= 'a' && code <= 'z') code -= 'a' - 'A';
    int glyph = code >= ' ' && code <= '_' ? GLYPHS[code - ' '] : 0;
    float x = ((float)(at.x % cell) + 0.5F) / (float)cell - 0.5F,
          y = ((float)(at.y % cell) + 0.5F) / (float)cell - 0.5F, distance = 0.5F;
    for (int bit = 0; glyph >> bit; bit++) {
        int column = 1 - bit % 3, row = 2 - bit / 3;
        if (glyph >> bit & 1)
            distance = fminf(distance, fmaxf(fabsf(x - dot * (float)column), fabsf(y - dot * (float)row)) -
                                           0.62F * dot);
    }
    return pack(0.5F - distance * (float)cell, 0.5F, 0.5F, 0.5F + distance);
}

typedef struct Stock {
    const char *name; // how the site's file name starts
    const char *description;
    uint32_t (*paint)(Texel at);
    int width, height, layers;
    bool red_only;
} Stock;

static const Stock STOCK[] = {
    {"3083c722", "colour noise", paint_noise, 64, 64, 1, false},
    {"f735bee5", "colour noise", paint_noise, 256, 256, 1, false},
    {"0a405623", "grey noise", paint_noise, 64, 64, 1, true},
    {"0c7bf5fe", "grey noise", paint_noise, 256, 256, 1, true},
    {"cb49c003", "blue noise", paint_blue_noise, 1024, 1024, 1, false},
    {"85a6d686", "Bayer table", paint_bayer, 8, 8, 1, true},
    {"08b42b43", "font", paint_font, 1024, 1024, 1, false},
    {"ad56fba9", "picture", paint_stone, 512, 512, 1, true},
    {"27012b4e", "volume of noise", paint_noise, 32, 32, 32, true},
};

static const Stock BY_KIND[] = {
    [SHADERTOY_NOTHING] = {"", "colour noise", paint_noise, 256, 256, 1, false},
    [SHADERTOY_TEXTURE] = {"", "picture", paint_stone, 512, 512, 1, false},
    [SHADERTOY_CUBE] = {"", "sky", paint_sky, 128, 128, 6, false},
    [SHADERTOY_VOLUME] = {"", "volume of noise", paint_noise, 32, 32, 32, false},
    [SHADERTOY_VIDEO] = {"", "picture", paint_stone, 512, 512, 1, false},
    [SHADERTOY_SOUND] = {"", "steady tone", paint_sound, 512, 2, 1, true},
};

static const Stock *find_stock(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (const Stock *stock = STOCK; stock < STOCK + COUNT_OF(STOCK); stock++)
        if (!strncmp(name, stock->name, strlen(stock->name))) return stock;
    return nullptr;
}

bool stand_in_is_red_only(const char *path) { return find_stock(path) && find_stock(path)->red_only; }

Texture stand_in_create(Arena *arena, const ShadertoyInput *input, const char **description) {
    const Stock *stock = find_stock(input->path);
    if (!stock || stock->layers != BY_KIND[input->kind].layers)
        stock = &BY_KIND[input->kind == SHADERTOY_TEXTURE && !*input->path ? SHADERTOY_NOTHING : input->kind];
    *description = stock->description;
    Texture texture = {stock->width, stock->height, stock->layers,
                       ARENA_NEW(arena, uint32_t, stock->width * stock->height * stock->layers)};
    Texel at = {.side = stock->width};
    for (const char *character = input->path; *character; character++)
        at.seed = hash(at.seed + (unsigned char)*character);
    uint32_t *texel = texture.texels;
    for (at.layer = 0; at.layer < texture.layers; at.layer++)
        for (at.y = 0; at.y < texture.height; at.y++)
            for (at.x = 0; at.x < texture.width; at.x++) *texel++ = stock->paint(at);
    return texture;
}
