// Which seeds a fuzz test tries. fuzz.py is the same for Python.

#pragma once

#include <stdint.h>
#include <stdlib.h>

typedef struct FuzzSeeds {
    uint32_t first, end;
} FuzzSeeds;

// The first `quick` seeds, or with ISOMARCH_FUZZ=N, the N times as many that follow them.
static inline FuzzSeeds fuzz_seeds(uint32_t quick) {
    const char *text = getenv("ISOMARCH_FUZZ");
    uint32_t times = text ? (uint32_t)strtoul(text, nullptr, 10) : 0;
    return times ? (FuzzSeeds){quick, quick * (1 + times)} : (FuzzSeeds){0, quick};
}
