// Names as text that is safe wherever an export puts it.

#pragma once

#include "base/arena.h"

// The file's name without its folders, which are private. Controls, and bytes that are not UTF-8, become '?'.
const char *encoding_file_name(Arena *arena, const char *path);
// GLSL, CSS or JavaScript without its indentation, blank lines, and the comments that have lines to
// themselves.
const char *encoding_trim_code(Arena *arena, const char *code);
