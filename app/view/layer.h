// The images that the window shows parts of.

#pragma once

#include "isomarch/isomarch.h"

typedef enum LayerName {
    LAYER_PREVIEW, // the whole view, often smaller than the window
    LAYER_SHARP,   // the view at the window's size, filled in from the top
    LAYER_RAY,     // a slice along the ray that was clicked
    LAYER_ATLAS,   // letters and discs, white on clear
    LAYER_COUNT,
    LAYER_NONE = LAYER_COUNT,
} LayerName;

typedef struct Layer {
    uint8_t *pixels; // RGBA, top row first
    int width, height;
    int changed_top, changed_bottom; // the rows that the window has yet to see, the bottom one excluded
} Layer;

// A change of size leaves the pixels undefined.
void layer_resize(Layer *layer, int width, int height);
void layer_free(Layer *layer);
// Gives the first of these rows, to write to.
uint8_t *layer_change(Layer *layer, int top, int rows);
