// The GLSL files that scenes include as <isomarch/...>.

#include "front/library.h"

#include "base/arena.h"

#include <string.h>

#include "embedded.inc"

const char *library_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(EMBEDDED); i++)
        if (!strcmp(EMBEDDED[i].name, name)) return EMBEDDED[i].text;
    return nullptr;
}
