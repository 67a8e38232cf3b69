// The files of web/ and shaders/export/ that exports are made from.

#pragma once

#include "base/arena.h"

#define ASSETS_LOADER "page/loader.js" // which unpacks the other scripts

// By its name under either folder.
const char *assets_find(const char *name);
// Every other script as one module, with the page's own last.
const char *assets_join_scripts(Arena *arena);

typedef struct AssetBlank {
    const char *mark, *text;
} AssetBlank;

// The asset with a text in place of each mark. The blanks are in the asset's order.
const char *assets_fill(Arena *arena, const char *name, const AssetBlank *blanks, size_t count);
