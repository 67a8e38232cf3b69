// A bump allocator over a list of blocks.

#include "base/arena.h"

#include "base/locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer each allocation is its own block, so that overruns are caught.
#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 1 << 14 };
#endif

struct ArenaBlock {
    ArenaBlock *previous;
    alignas(max_align_t) char bytes[];
};

static char *add_block(Arena *arena, size_t size) {
    ArenaBlock *block = calloc(1, sizeof *block + size);
    if (!block) abort();
    block->previous = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size >= BLOCK_SIZE / 4 + 1 || BLOCK_SIZE == 0) return add_block(arena, size);
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size >= arena->left) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->left = BLOCK_SIZE;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), text, length);
}

void arena_free(Arena *arena) {
    for (ArenaBlock *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *arena = (Arena){};
}

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (items && wanted <= *capacity) return items;
    size_t larger = wanted > 2 * *capacity ? wanted + 8 : 2 * *capacity;
    void *moved = arena_allocate(arena, larger * item_size);
    if (items) memcpy(moved, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}

// Lengthens the text, and returns where the new characters go.
static char *text_extend(Text *text, size_t length) {
    text->chars = arena_grow(text->arena, text->chars, &text->capacity, text->length + length + 1, 1);
    text->length += length;
    text->chars[text->length] = '\0';
    return text->chars + text->length - length;
}

void text_append(Text *text, const char *chars, size_t length) {
    memcpy(text_extend(text, length), chars, length);
}

[[gnu::format(printf, 2, 0)]] static void text_format_list(Text *text, const char *format,
                                                           va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    locale_t own = locale_enter_plain();
    size_t length = (size_t)vsnprintf(nullptr, 0, format, arguments);
    vsnprintf(text_extend(text, length), length + 1, format, again);
    locale_leave_plain(own);
    va_end(again);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}
