// The report's pictures and plots, as markup.

#pragma once

#include "base/arena.h"
#include "isomarch/profile.h"

// Each of these is one <figure>.
void charts_add_picture(Text *page, const IsomarchProfile *profile);
// On a logarithmic scale, with its legend.
void charts_add_heat_map(Text *page, const IsomarchProfile *profile, const float *map, const char *caption);
void charts_add_exhausted(Text *page, const IsomarchProfile *profile);
void charts_add_histogram(Text *page, const IsomarchStepCounts *steps, const char *unit);
void charts_add_sweep(Text *page, const IsomarchSweep *sweep, IsomarchSetting setting);
