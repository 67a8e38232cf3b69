// The files that are compiled in: the studio, CodeMirror and the examples.

#pragma once

#include <jansson.h>

// The text, or null.
const char *serve_find_asset(const char *name);
// The examples' file names.
json_t *serve_list_examples(void);
