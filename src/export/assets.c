// The scripts are joined by dropping their imports, so their top-level names must all differ.

#include "export/assets.h"

#include "embedded.inc"

#include <assert.h>
#include <string.h>

const char *assets_find(const char *name) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(EMBEDDED) && strcmp(EMBEDDED[index].name, name) != 0) index++;
    assert(!strcmp(EMBEDDED[index].name, name));
    return EMBEDDED[index].text;
}

static void append_without_imports(Text *text, const char *script) {
    for (const char *import; (import = strstr(script, "\nimport ")); script = strchr(import, ';') + 1)
        text_append(text, script, (size_t)(import - script));
    text_append(text, script, strlen(script));
}

const char *assets_join_scripts(Arena *arena) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(EMBEDDED); i++)
        if (!strcmp(strrchr(EMBEDDED[i].name, '.'), ".js") && strcmp(EMBEDDED[i].name, ASSETS_LOADER) != 0)
            append_without_imports(&text, EMBEDDED[i].text);
    return text.chars;
}

const char *assets_fill(Arena *arena, const char *name, const AssetBlank *blanks, size_t count) {
    Text text = {.arena = arena};
    const char *rest = assets_find(name);
    for (size_t i = 0; i < count; i++) {
        const char *mark = strstr(rest, blanks[i].mark);
        assert(mark);
        text_append(&text, rest, (size_t)(mark - rest));
        text_append(&text, blanks[i].text, strlen(blanks[i].text));
        rest = mark + strlen(blanks[i].mark);
    }
    text_append(&text, rest, strlen(rest));
    return text.chars;
}
