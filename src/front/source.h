// A scene's files, gathered into one text that glslang can read.

#pragma once

#include "base/arena.h"
#include "base/error.h"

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

// Reads the scene, and puts each included file in place of its #include.
bool source_gather(Arena *arena, const IsomarchSceneOptions *options, Source *source, IsomarchError *error);

static inline bool source_is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}
