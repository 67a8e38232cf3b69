// Each edit replaces a span of the text with something else.

#include "support/mutate.h"

#include "support/random_kernel.h"

#include <ctype.h>
#include <string.h>

enum { MOST_EDITS = 3, LONGEST_SPAN = 60 };

static const char *const NUMBERS[] = {"0",          "-1",          "3",          "1e39",
                                      "1e-45",      "nan",         "65537",      "0x7f",
                                      "2147483647", "-2147483648", "4294967296", "99999999999999999999"};
static const char *const MARKS[] = {"\n", "\r", "\\\n", "/*", "*/",   "//",          "#", "\"",
                                    "(",  ")",  "[",    "]",  "{",    "}",           ",", ";",
                                    "=",  "-",  "%s",   "()", "\xA0", "\xEF\xBB\xBF"};

typedef struct Span {
    const char *chars;
    size_t length;
} Span;

static size_t below(uint32_t *random, size_t count) { return count ? random_next(random) % count : 0; }
static bool is_in_word(char character) { return isalnum((unsigned char)character) || character == '_'; }
static Span span_of(const char *text) { return (Span){text, strlen(text)}; }

static Span any_span(uint32_t *random, Text text, size_t longest) {
    size_t start = below(random, text.length), length = below(random, longest + 1);
    return (Span){text.chars + start, length < text.length - start ? length : text.length - start};
}

// A word, or a number, from anywhere in the text.
static Span any_word(uint32_t *random, Text text, bool is_number) {
    const char *start = text.chars + below(random, text.length), *end = text.chars + text.length;
    while (start < end && !(is_number ? isdigit((unsigned char)*start) : is_in_word(*start))) start++;
    while (start > text.chars && is_in_word(start[-1])) start--;
    size_t length = 0;
    while (is_in_word(start[length])) length++;
    return (Span){start, length};
}

static Span any_line(uint32_t *random, Text text) {
    const char *start = text.chars + below(random, text.length);
    while (start > text.chars && start[-1] != '\n') start--;
    return (Span){start, strcspn(start, "\n")};
}

static Text replace(Text text, Span old, Span new) {
    Text edited = {.arena = text.arena};
    size_t before = (size_t)(old.chars - text.chars);
    text_append(&edited, text.chars, before);
    text_append(&edited, new.chars, new.length);
    text_append(&edited, old.chars + old.length, text.length - before - old.length);
    return edited;
}

static Text edit(uint32_t *random, Text text) {
    Span place = any_span(random, text, 1), word = any_word(random, text, false),
         number = any_word(random, text, true), line = any_line(random, text);
    switch (below(random, 10)) {
    case 0: return replace(text, place, (Span){&(char){(char)random_next(random)}, 1});
    case 1: return replace(text, place, span_of(MARKS[below(random, COUNT_OF(MARKS))]));
    case 2: return replace(text, place, any_span(random, text, LONGEST_SPAN));
    case 3:
        return replace(text, any_span(random, text, below(random, 4) ? LONGEST_SPAN : text.length),
                       span_of(""));
    case 4: return replace(text, line, below(random, 2) ? any_line(random, text) : span_of(""));
    case 5:
    case 6: return replace(text, number, span_of(NUMBERS[below(random, COUNT_OF(NUMBERS))]));
    default: return replace(text, word, any_word(random, text, false));
    }
}

Text mutate(Arena *arena, const char *bytes, size_t size, uint32_t seed) {
    uint32_t random = seed * 1000003U;
    Text text = {.arena = arena};
    text_append(&text, bytes, size);
    for (size_t edits = 1 + below(&random, 1 + below(&random, MOST_EDITS + 1)); edits--;)
        text = edit(&random, text);
    return text;
}
