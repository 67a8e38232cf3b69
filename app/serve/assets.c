// Looks up the embedded files.

#include "serve/assets.h"

#include "embedded.inc"
#include "live/support.h"

#include <string.h>

const char *serve_find_asset(const char *name) {
    for (size_t i = 0; i < COUNT_OF(EMBEDDED); i++)
        if (!strcmp(EMBEDDED[i].name, name)) return EMBEDDED[i].text;
    return nullptr;
}

json_t *serve_list_examples(void) {
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(EMBEDDED); i++)
        if (!strncmp(EMBEDDED[i].name, "examples/", strlen("examples/")))
            json_array_append_new(names, json_string(file_name(EMBEDDED[i].name)));
    return names;
}
