// What --shard and --assemble mean to the commands that take them.

#include "cli/share.h"

#include <stdio.h>

Status share_from_arguments(const Arguments *arguments, IsomarchShare *share) {
    *share = (IsomarchShare){arguments->shard.numerator, arguments->shard.denominator, arguments->assemble};
    if (!share->assemble || !share->shard_count) return STATUS_DONE;
    return status_report(STATUS_BAD_USAGE, "--assemble comes after every shard, so it takes no --shard");
}

void share_report(const IsomarchTally *tally, const char *noun) {
    if (tally->removed)
        fprintf(stderr, "note: removed %d out-of-date %s%s\n", tally->removed, noun,
                tally->removed > 1 ? "s" : "");
    if (tally->kept)
        fprintf(stderr, "note: kept %d finished %s%s\n", tally->kept, noun, tally->kept > 1 ? "s" : "");
}
