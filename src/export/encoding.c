// Cleans names.

#include "export/encoding.h"

#include <jansson.h>
#include <string.h>

const char *encoding_file_name(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    char *name = arena_format(arena, "%s", slash ? slash + 1 : path);
    json_t *as_utf8 = json_string(name);
    for (unsigned char *at = (unsigned char *)name; *at; at++)
        if (*at < ' ' || (*at > '~' && !as_utf8)) *at = '?';
    json_decref(as_utf8);
    return name;
}

const char *encoding_trim_code(Arena *arena, const char *code) {
    Text text = {.arena = arena};
    while (*(code += strspn(code, " \n"))) {
        bool is_block = !strncmp(code, "/*", 2);
        const char *end = is_block ? strstr(code, "*/") + 2 : strchrnul(code, '\n');
        if (!is_block && strncmp(code, "//", 2) != 0) text_format(&text, "%.*s\n", (int)(end - code), code);
        code = end;
    }
    return text.chars;
}
