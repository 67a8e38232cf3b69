// A frame's time is taken to be proportional to its pixels. A fixed cost breaks that, but then each choice
// still lands nearer to the budget than the last.

#include "view/resolution.h"

#include "live/support.h"

static const double smallest_scale = 0.25;
// Frames aim at this share of the budget, and the size holds while they take between `slack` and all of it.
// A size that changes with every frame makes edges crawl.
static const double aim = 0.85, slack = 0.7;

void resolution_choose(Resolution *resolution, int *width, int *height) {
    double full_load = resolution->pixel_cost * *width * *height / resolution->budget;
    double load = full_load * resolution->scale * resolution->scale;
    if (full_load == 0)
        resolution->scale = smallest_scale;
    else if (load > 1 || load < slack)
        resolution->scale = clamp(sqrt(aim / full_load), smallest_scale, 1);
    *width = (int)ceil(*width * resolution->scale);
    *height = (int)ceil(*height * resolution->scale);
}

void resolution_record(Resolution *resolution, int width, int height, double milliseconds) {
    double cost = fmax(milliseconds, 1e-3) / ((double)width * height);
    // A late frame is felt more than a soft one, so bad news is believed sooner.
    double weight = cost > resolution->pixel_cost ? 0.7 : 0.3;
    if (resolution->pixel_cost == 0) weight = 1;
    resolution->pixel_cost += weight * (cost - resolution->pixel_cost);
}

int resolution_band_height(const Resolution *resolution, int width, int height) {
    enum { FEWEST_ROWS = 8 }; // rays are marched in tiles, so a thinner band is no quicker
    double rows = resolution->budget / (resolution->pixel_cost * width);
    if (rows >= height) return height;
    return (int)fmin(fmax(floor(rows / FEWEST_ROWS), 1) * FEWEST_ROWS, height);
}
