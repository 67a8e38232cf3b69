// A scene's files, gathered into one text that glslang can read.

#pragma once

#include "front/front.h"

#include <ctype.h>

// A line that declares uniforms and ends in a comment that holds [...].
typedef struct SourceAnnotation {
    const char *declaration, *bracketed;
    const char *file;
    int line;
} SourceAnnotation;

typedef struct Fragmentarium Fragmentarium;

typedef struct Source {
    const char *text;
    ARRAY(const char *) files; // `#line` directives in the text name each by its index here; the scene is 0
    ARRAY(const char *) texts; // of those files, with tidy blanks and line ends; null for one with no part
    ARRAY(SourceAnnotation) annotations;
    Fragmentarium *fragmentarium; // Null for any other file
} Source;

// Joins the parts, and puts each included file in place of its #include.
bool source_gather(Arena *arena, const FrontInput *input, Source *source, IsomarchError *error);

// What follows `word` and blanks at the start of the text, or null.
const char *source_after_word(const char *text, const char *word);
// Whether the test holds for some line, without its comments.
bool source_any_line(const char *text, bool (*test)(const char *line, const void *context),
                     const void *context);
// The first whole `word` in the text at or after `from`, or null.
const char *source_find_word(const char *text, const char *from, const char *word);

static inline bool source_is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}
