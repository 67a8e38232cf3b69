// Letters and discs, drawn on first use at the size that the display needs, and kept in one image.

#pragma once

#include "view/layer.h"

typedef struct Atlas Atlas;

typedef enum Font { FONT_TEXT, FONT_SMALL, FONT_BOLD, FONT_CODE, FONT_COUNT } Font;

// In pixels.
typedef struct Sprite {
    IsomarchRegion source;
    int left, top; // from the pen, which is on the baseline
} Sprite;

Atlas *atlas_create(void);
void atlas_destroy(Atlas *atlas);
// Starts a frame, with this many pixels in a point. Earlier sprites may be forgotten.
void atlas_begin(Atlas *atlas, float scale);
Layer *atlas_layer(Atlas *atlas);

// `fraction` is how far the pen is past a whole pixel.
Sprite atlas_letter(Atlas *atlas, Font font, int character, float fraction);
// How far the pen moves from a character to the next one, which may be 0.
float atlas_advance(const Atlas *atlas, Font font, int character, int next);
float atlas_capital_height(const Atlas *atlas, Font font);
Sprite atlas_disc(Atlas *atlas, int radius);
