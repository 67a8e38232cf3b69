// Escapes and base64.

#include "base/markup.h"

#include <stdint.h>
#include <string.h>

void markup_escape(Text *text, const char *chars, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", chars[i]))
            text_format(text, "&#%d;", chars[i]);
        else
            text_append(text, &chars[i], 1);
    }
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
