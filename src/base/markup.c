// Escapes and base64.

#include "base/markup.h"

#include <stdint.h>
#include <string.h>

const char *markup_escape(Arena *arena, const char *raw) {
    Text text = {.arena = arena};
    for (; *raw; raw++) {
        if (strchr("<>&\"'", *raw))
            text_format(&text, "&#%d;", *raw);
        else
            text_append(&text, raw, 1);
    }
    return text.chars ? text.chars : "";
}

const char *markup_base64(Arena *arena, const void *bytes, size_t size) {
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
