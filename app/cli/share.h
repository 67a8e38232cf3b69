// What --shard and --assemble mean to the commands that take them.

#pragma once

#include "cli/options.h"
#include "cli/status.h"
#include "isomarch/sequence.h"

Status share_from_arguments(const Arguments *arguments, IsomarchShare *share);
// Says what became of an earlier job's parts, if there were any. `noun` is "frame" or "tile".
void share_report(const IsomarchTally *tally, const char *noun);
