// Turns shapes and text, placed in points, into the list of rectangles that the window draws.

#pragma once

#include "view/atlas.h"

typedef uint32_t Color; // 0xRRGGBBAA, in sRGB

// In points from the top left.
typedef struct Box {
    float x, y, width, height;
} Box;

// A tinted part of a layer, or a plain fill.
typedef struct Quad {
    LayerName layer;
    IsomarchRegion source, place;
    Color color;
} Quad;

typedef struct Canvas {
    Atlas *atlas;
    float scale; // pixels in a point
    Box bounds;
    Box clip; // fills and text show only within it
    Quad *quads;
    size_t count, capacity;
} Canvas;

typedef enum Alignment { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Alignment;

typedef struct TextStyle {
    Font font;
    Color color;
    Alignment alignment;
} TextStyle;

Canvas canvas_create(void);
void canvas_destroy(Canvas *canvas);
// Empties it, for a window of this size in pixels.
void canvas_begin(Canvas *canvas, int width, int height, float scale);

// Stretches the top rows of a layer of this size over their share of the canvas.
void canvas_picture(Canvas *canvas, LayerName layer, int width, int height, int rows);
// Stretches the whole of such a layer over the box.
void canvas_image(Canvas *canvas, LayerName layer, int width, int height, Box box);
void canvas_fill(Canvas *canvas, Box box, Color color);
// The radius shrinks to fit.
void canvas_rounded(Canvas *canvas, Box box, float radius, Color color);
void canvas_disc(Canvas *canvas, float x, float y, float radius, Color color);
// Fills the box a column at a time from the left, or a row at a time from the top, as `along` goes 0 to 1.
void canvas_gradient(Canvas *canvas, Box box, bool downward, Color (*shade)(double along, const void *user),
                     const void *user);

// One line of UTF-8, midway down the box, and ended with an ellipsis if it is too wide.
void canvas_text(Canvas *canvas, Box box, TextStyle style, const char *text);
float canvas_text_width(const Canvas *canvas, Font font, const char *text);
// Copies the first line of the text when wrapped to this width, and returns where the next starts.
const char *canvas_wrap(const Canvas *canvas, Font font, float width, const char *text, char *line,
                        size_t size);

bool box_contains(Box box, float x, float y);
Box box_inset(Box box, float horizontal, float vertical);
// Remove a strip from one side of the box, and return it.
Box box_cut_left(Box *box, float width);
Box box_cut_right(Box *box, float width);
Box box_cut_top(Box *box, float height);
