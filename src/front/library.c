// The GLSL files that scenes include as <isomarch/...>.

#include "front/library.h"

#include "base/arena.h"

#include <string.h>

static const struct {
    const char *name, *text;
} FILES[] = {
#include "library.inc"
};

const char *library_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (!strcmp(FILES[i].name, name)) return FILES[i].text;
    return NULL;
}
