// Seeded damage to a file, for fuzzing what parses it.

#pragma once

#include "base/arena.h"

#include <stdint.h>

// The bytes after a few edits. Most act on whole words, so that the result often gets past the first checks.
Text mutate(Arena *arena, const char *bytes, size_t size, uint32_t seed);
