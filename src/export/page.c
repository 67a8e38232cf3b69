// One HTML file: the player's style and scripts, and the plan. Scripts and plan are compressed and in
// base 64, so nothing in a scene can be taken for markup.

#include "base/markup.h"
#include "export/assets.h"
#include "export/encoding.h"
#include "export/export.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char *pack(Arena *arena, const char *text) {
    uLongf size = compressBound(strlen(text));
    Bytef *bytes = ARENA_NEW(arena, Bytef, size);
    if (compress(bytes, &size, (const Bytef *)text, strlen(text)) != Z_OK) abort(); // out of memory
    return markup_base64(arena, bytes, size);
}

const char *export_page(const ExportSubject *subject, const char *manifest) {
    Arena *arena = subject->arena;
    const AssetBlank blanks[] = {
        {"{{title}}", markup_escape(arena, encoding_file_name(arena, subject->path))},
        {"/* {{style}} */", encoding_trim_code(arena, assets_find("player/player.css"))},
        {"{{plan}}", pack(arena, manifest)},
        {"{{player}}", pack(arena, encoding_trim_code(arena, assets_join_scripts(arena)))},
        {"/* {{loader}} */", encoding_trim_code(arena, assets_find(ASSETS_LOADER))},
    };
    return assets_fill(arena, "page/page.html", blanks, COUNT_OF(blanks));
}
