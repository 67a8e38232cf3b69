// Chooses how many pixels to draw, so that a frame fits its time.

#pragma once

// Start from (Resolution){.budget = ...}.
typedef struct Resolution {
    double budget;     // milliseconds a frame
    double pixel_cost; // milliseconds, smoothed; 0 before the first frame
    double scale;      // the share of the window's width last chosen
} Resolution;

// Turns the window's size into the size to draw: never more, and never below a quarter on either side.
void resolution_choose(Resolution *resolution, int *width, int *height);
void resolution_record(Resolution *resolution, int width, int height, double milliseconds);
// How many rows of this width take about one frame's time, at one sample a pixel. Follows a record.
int resolution_band_height(const Resolution *resolution, int width, int height);
