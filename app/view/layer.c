// An image that remembers which of its rows have changed.

#include "view/layer.h"

#include "live/support.h"

#include <stdlib.h>

void layer_resize(Layer *layer, int width, int height) {
    if (layer->width == width && layer->height == height) return;
    free(layer->pixels);
    *layer = (Layer){.pixels = allocate((size_t)4 * width * height), .width = width, .height = height};
}

void layer_free(Layer *layer) {
    free(layer->pixels);
    *layer = (Layer){};
}

uint8_t *layer_change(Layer *layer, int top, int rows) {
    if (layer->changed_bottom == 0 || top < layer->changed_top) layer->changed_top = top;
    if (top + rows > layer->changed_bottom) layer->changed_bottom = top + rows;
    return layer->pixels + (size_t)4 * layer->width * top;
}
