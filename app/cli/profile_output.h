// A profile as text: for people, and for scripts.

#pragma once

#include "cli/status.h"
#include "isomarch/profile.h"

#include <stdio.h>

void profile_print_summary(const IsomarchProfile *profile);
Status profile_print_json(const IsomarchProfile *profile);
// A line "file:line: warning: ..." for each.
void profile_print_flaws(const IsomarchFlaws *flaws, FILE *stream);
