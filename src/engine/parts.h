// The numbered files of a job: what they are called, and which of them remain to be made.

#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "isomarch/sequence.h"

typedef struct Parts {
    const char *folder;          // empty, or ends in a slash
    const char *prefix, *suffix; // of a file's name
    int digits;                  // the least that its number has
    int count;
    // Gives the key of everything that a part's bytes depend on. The number may be past the count.
    bool (*find_key)(void *context, int number, uint64_t *key, IsomarchError *error);
    void *context;
} Parts;

typedef ARRAY(int) PartList;

// Names the files as a pattern such as "frames/f%04d.png" does. Returns false unless it has just one number.
bool parts_name_by_pattern(Parts *parts, Arena *arena, const char *pattern);
// Names the files that shards make for one output.
void parts_name_for_output(Parts *parts, Arena *arena, const char *output, const char *extension);
const char *parts_path(const Parts *parts, Arena *arena, int number);

bool parts_validate_share(const IsomarchShare *share, IsomarchError *error);
// Makes the folder, removes the shard's stale parts, and lists those that it must draw.
bool parts_survey(const Parts *parts, Arena *arena, const IsomarchShare *share, PartList *wanted,
                  IsomarchTally *tally, IsomarchError *error);
// Fails unless every part is whole and up to date.
bool parts_require_all(const Parts *parts, IsomarchError *error);

// The key of a picture of the scene, with its parameters as they are now.
uint64_t parts_frame_key(const IsomarchScene *scene, const IsomarchFrame *frame);
