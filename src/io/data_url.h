// A picture as text, for a file that must hold everything that it shows.

#pragma once

#include "base/arena.h"

#include <stdint.h>

// A PNG of RGBA bytes, top row first.
const char *data_url_of_picture(Arena *arena, const uint8_t *pixels, int width, int height);
