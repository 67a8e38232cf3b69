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

typedef struct Source {
    const char *text;
    ARRAY(const char *) files; // `#line` directives in the text name each by its index here; the scene is 0
    ARRAY(SourceAnnotation) annotations;
} Source;

// Joins the parts, and puts each included file in place of its #include.
bool source_gather(Arena *arena, const FrontInput *input, Source *source, IsomarchError *error);

// The first whole `word` in the text at or after `from`, or NULL.
const char *source_find_word(const char *text, const char *from, const char *word);

static inline bool source_is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}
