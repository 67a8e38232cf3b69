// The order in which a picture at rest is drawn, in slices short enough to abandon when the view changes.

#pragma once

#include "view/resolution.h"

#include "isomarch/isomarch.h"

typedef struct Refinement {
    IsomarchFrame slice; // what to draw next
    bool done;
    double progress; // from 0 to 1

    double budget; // milliseconds a slice
    int band_height;
    int sweep_samples, final_samples;
} Refinement;

// `frame.samples` is where it ends. `sharp` says that the full size is already on show, at one sample.
Refinement refinement_start(const IsomarchFrame *frame, const Resolution *resolution, bool sharp);
// Moves on from a slice that took this long.
void refinement_advance(Refinement *refinement, double milliseconds);
