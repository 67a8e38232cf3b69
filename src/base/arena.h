// Memory that is freed all at once, and the growing arrays and strings that live in it.

#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

// Zero is an empty arena.
typedef struct Arena {
    ArenaBlock *blocks;
    char *next;
    size_t left;
} Arena;

// Zeroed memory. Callers bound what they ask for, so exhaustion is fatal; images do not live here.
[[gnu::returns_nonnull]] void *arena_allocate(Arena *arena, size_t size);
[[gnu::returns_nonnull]] void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
[[gnu::format(printf, 2, 3)]] char *arena_format(Arena *arena, const char *format, ...);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A growing array. Zero is an empty one.
#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

// Returns `items`, moved if need be so that `wanted` of them fit.
[[gnu::returns_nonnull]] void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t wanted,
                                          size_t item_size);

#define ARRAY_RESERVE(arena, array, wanted)                                                                  \
    ((array)->items = arena_grow(arena, (array)->items, &(array)->capacity, wanted, sizeof *(array)->items))
// The value must not itself push to the array.
#define ARRAY_PUSH(arena, array, ...)                                                                        \
    (ARRAY_RESERVE(arena, array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),        \
     (void)(array)->count++)

// A growing string, terminated once anything has been added. Start from (Text){.arena = arena}.
typedef struct Text {
    Arena *arena;
    char *chars;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t length);
// Like arena_format, it ignores the host program's locale.
[[gnu::format(printf, 2, 3)]] void text_format(Text *text, const char *format, ...);
