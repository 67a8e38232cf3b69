// Text and bytes as they can stand in HTML or SVG.

#pragma once

#include "base/arena.h"

// So that it stays text, in an element or in a quoted attribute.
const char *markup_escape(Arena *arena, const char *raw);
const char *markup_base64(Arena *arena, const void *bytes, size_t size);
