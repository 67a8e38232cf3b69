// Text and bytes as they can stand in HTML or SVG.

#pragma once

#include "base/arena.h"

// Appends characters so that they stay text, in an element or in a quoted attribute.
void markup_escape(Text *text, const char *chars, size_t length);
const char *markup_base64(Arena *arena, const void *bytes, size_t size);
