// Encodes bytes and names.

#include "export/encoding.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

const char *encoding_base64(Arena *arena, const void *bytes, size_t size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = ARENA_NEW(arena, char, (size + 2) / 3 * 4 + 1), *next = text;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? ((const uint8_t *)bytes)[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(at + i <= size ? DIGITS[group >> (18 - 6 * i) & 63] : '=');
    }
    return text;
}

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
