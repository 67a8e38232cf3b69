// Every edge is rounded to a whole pixel and no sprite is stretched, so the result is sharp at any scale, and
// the same from each of SDL's renderers.

#include "view/canvas.h"

#include "live/support.h"

#include <stdlib.h>
#include <string.h>

// ---- Boxes ----

bool box_contains(Box box, float x, float y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

Box box_inset(Box box, float horizontal, float vertical) {
    return (Box){box.x + horizontal, box.y + vertical, box.width - 2 * horizontal, box.height - 2 * vertical};
}

Box box_cut_left(Box *box, float width) {
    box->x += width;
    box->width -= width;
    return (Box){box->x - width, box->y, width, box->height};
}

Box box_cut_right(Box *box, float width) {
    box->width -= width;
    return (Box){box->x + box->width, box->y, width, box->height};
}

Box box_cut_top(Box *box, float height) {
    box->y += height;
    box->height -= height;
    return (Box){box->x, box->y - height, box->width, height};
}

// ---- Quads ----

Canvas canvas_create(void) { return (Canvas){.atlas = atlas_create()}; }

void canvas_destroy(Canvas *canvas) {
    atlas_destroy(canvas->atlas);
    free(canvas->quads);
}

void canvas_begin(Canvas *canvas, int width, int height, float scale) {
    atlas_begin(canvas->atlas, scale);
    canvas->scale = scale;
    canvas->bounds = canvas->clip = (Box){0, 0, (float)width / scale, (float)height / scale};
    canvas->count = 0;
}

static int pixels(const Canvas *canvas, float points) { return (int)lroundf(points * canvas->scale); }

static IsomarchRegion region_of(const Canvas *canvas, Box box) {
    int x = pixels(canvas, box.x), y = pixels(canvas, box.y);
    return (IsomarchRegion){x, y, pixels(canvas, box.x + box.width) - x,
                            pixels(canvas, box.y + box.height) - y};
}

static void append(Canvas *canvas, Quad quad) {
    if (canvas->count == canvas->capacity) {
        canvas->capacity = 2 * canvas->capacity + 256;
        canvas->quads = reallocate(canvas->quads, canvas->capacity * sizeof quad);
    }
    canvas->quads[canvas->count++] = quad;
}

// The quad's source is as large as its place.
static void append_clipped(Canvas *canvas, Quad quad) {
    IsomarchRegion clip = region_of(canvas, canvas->clip), place = quad.place;
    int x = (int)fmax(place.x, clip.x), y = (int)fmax(place.y, clip.y);
    int width = (int)fmin(place.x + place.width, clip.x + clip.width) - x;
    int height = (int)fmin(place.y + place.height, clip.y + clip.height) - y;
    if (width <= 0 || height <= 0) return;
    quad.place = (IsomarchRegion){x, y, width, height};
    quad.source = (IsomarchRegion){quad.source.x + x - place.x, quad.source.y + y - place.y, width, height};
    append(canvas, quad);
}

static void fill_region(Canvas *canvas, IsomarchRegion place, Color color) {
    append_clipped(canvas, (Quad){LAYER_NONE, {0}, place, color});
}

static void stamp(Canvas *canvas, IsomarchRegion source, int x, int y, Color color) {
    append_clipped(canvas, (Quad){LAYER_ATLAS, source, {x, y, source.width, source.height}, color});
}

// ---- Shapes ----

void canvas_image(Canvas *canvas, LayerName layer, int width, int height, Box box) {
    append(canvas, (Quad){layer, {0, 0, width, height}, region_of(canvas, box), 0xffffffff});
}

void canvas_picture(Canvas *canvas, LayerName layer, int width, int height, int rows) {
    Box box = canvas->bounds;
    box.height *= (float)rows / (float)height;
    canvas_image(canvas, layer, width, rows, box);
}

void canvas_fill(Canvas *canvas, Box box, Color color) { fill_region(canvas, region_of(canvas, box), color); }

void canvas_rounded(Canvas *canvas, Box box, float radius, Color color) {
    IsomarchRegion whole = region_of(canvas, box);
    if (whole.width <= 0 || whole.height <= 0) return;
    int corner = (int)fmin(pixels(canvas, radius), fmin(whole.width, whole.height) / 2);
    IsomarchRegion disc = atlas_disc(canvas->atlas, corner).source;
    int right = whole.x + whole.width - corner, bottom = whole.y + whole.height - corner;
    for (int lower = 0; lower < 2; lower++) {
        int y = lower ? bottom : whole.y;
        IsomarchRegion quarter = {disc.x, disc.y + lower * corner, disc.width / 2, disc.height / 2};
        stamp(canvas, quarter, whole.x, y, color);
        quarter.x += corner;
        stamp(canvas, quarter, right, y, color);
        fill_region(canvas, (IsomarchRegion){whole.x + corner, y, whole.width - 2 * corner, corner}, color);
    }
    fill_region(canvas, (IsomarchRegion){whole.x, whole.y + corner, whole.width, whole.height - 2 * corner},
                color);
}

void canvas_disc(Canvas *canvas, float x, float y, float radius, Color color) {
    int reach = pixels(canvas, radius);
    Sprite disc = atlas_disc(canvas->atlas, reach);
    stamp(canvas, disc.source, pixels(canvas, x) - reach, pixels(canvas, y) - reach, color);
}

void canvas_gradient(Canvas *canvas, Box box, bool downward, Color (*shade)(double along, const void *user),
                     const void *user) {
    IsomarchRegion whole = region_of(canvas, box);
    int count = downward ? whole.height : whole.width;
    for (int i = 0; i < count; i++) {
        IsomarchRegion row = {whole.x, whole.y + i, whole.width, 1};
        IsomarchRegion column = {whole.x + i, whole.y, 1, whole.height};
        fill_region(canvas, downward ? row : column, shade((i + 0.5) / count, user));
    }
}

// ---- Text ----

enum { REPLACEMENT_CHARACTER = 0xfffd, ELLIPSIS = 0x2026 };

// Moves past one character of UTF-8, or past what there is of a damaged one.
static int decode(const char **text) {
    unsigned char first = (unsigned char)*(*text)++;
    if (first < 0x80) return first == '\t' ? ' ' : first;
    int following = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    int character = first & (0x3f >> following);
    for (int i = 0; i < following; i++) {
        if ((**text & 0xc0) != 0x80) return REPLACEMENT_CHARACTER;
        character = character << 6 | (*(*text)++ & 0x3f);
    }
    return following > 0 ? character : REPLACEMENT_CHARACTER;
}

// Moves past one character, and returns its width in pixels.
static float step(const Canvas *canvas, Font font, const char **text) {
    int character = decode(text);
    const char *next = *text;
    return atlas_advance(canvas->atlas, font, character, decode(&next));
}

// The end of the longest start of the text that fits in `room`, and its width, both in pixels.
static const char *fit(const Canvas *canvas, Font font, const char *text, float room, float *width) {
    *width = 0;
    while (*text) {
        const char *next = text;
        float advance = step(canvas, font, &next);
        if (*width + advance > room) break;
        *width += advance;
        text = next;
    }
    return text;
}

float canvas_text_width(const Canvas *canvas, Font font, const char *text) {
    float width = 0;
    fit(canvas, font, text, INFINITY, &width);
    return width / canvas->scale;
}

static void draw_letter(Canvas *canvas, TextStyle style, int character, float pen, int baseline) {
    Sprite sprite = atlas_letter(canvas->atlas, style.font, character, pen - floorf(pen));
    stamp(canvas, sprite.source, (int)floorf(pen) + sprite.left, baseline + sprite.top, style.color);
}

void canvas_text(Canvas *canvas, Box box, TextStyle style, const char *text) {
    if (box.y > canvas->clip.y + canvas->clip.height || box.y + box.height < canvas->clip.y) return;
    float room = box.width * canvas->scale + 0.5F, width = 0;
    const char *end = fit(canvas, style.font, text, room, &width);
    bool shortened = *end != '\0';
    if (shortened) {
        float ellipsis = atlas_advance(canvas->atlas, style.font, ELLIPSIS, 0);
        end = fit(canvas, style.font, text, room - ellipsis, &width);
        width += ellipsis;
    }
    float pen = floorf(box.x * canvas->scale + (room - width) * (float)style.alignment / 2);
    float middle = (box.y + box.height / 2) * canvas->scale;
    int baseline = (int)lroundf(middle + atlas_capital_height(canvas->atlas, style.font) / 2);
    while (text < end) {
        const char *letter = text;
        draw_letter(canvas, style, decode(&letter), pen, baseline);
        pen += step(canvas, style.font, &text);
    }
    if (shortened) draw_letter(canvas, style, ELLIPSIS, pen, baseline);
}

const char *canvas_wrap(const Canvas *canvas, Font font, float width, const char *text, char *line,
                        size_t size) {
    size_t length = strcspn(text, "\n");
    if (length >= size) length = size - 1;
    memcpy(line, text, length);
    line[length] = '\0';
    float used = 0;
    const char *end = fit(canvas, font, line, width * canvas->scale, &used);
    if (*end) {
        const char *space = memrchr(line, ' ', (size_t)(end - line) + 1);
        if (space && space > line) end = space;
        if (end == line) decode(&end); // however narrow the line, the text must advance
    }
    length = (size_t)(end - line);
    line[length] = '\0';
    return text + length + (text[length] == '\n' || text[length] == ' ');
}
