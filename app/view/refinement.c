// Two sweeps go down the picture in bands: one with a single sample, to make it sharp soon, and one with them
// all. A scene adds samples only to the region that it drew last, so each band is finished before the next.
// When the scene is quick, one band is the whole picture.

#include "view/refinement.h"

#include "live/support.h"

static void start_band(Refinement *refinement, int top) {
    IsomarchFrame *slice = &refinement->slice;
    int rows = (int)fmin(refinement->band_height, slice->height - top);
    slice->region = (IsomarchRegion){0, top, slice->width, rows};
    slice->first_sample = 0;
    slice->samples = 1;
}

static void finish_sweep(Refinement *refinement) {
    refinement->done = refinement->sweep_samples == refinement->final_samples;
    refinement->sweep_samples = refinement->final_samples;
    start_band(refinement, 0);
}

Refinement refinement_start(const IsomarchFrame *frame, const Resolution *resolution, bool sharp) {
    Refinement refinement = {.slice = *frame,
                             .budget = resolution->budget,
                             .band_height = resolution_band_height(resolution, frame->width, frame->height),
                             .sweep_samples = 1,
                             .final_samples = frame->pass == ISOMARCH_PASS_COLOR ? frame->samples : 1};
    start_band(&refinement, 0);
    if (sharp) finish_sweep(&refinement);
    refinement.progress = refinement.done;
    return refinement;
}

void refinement_advance(Refinement *refinement, double milliseconds) {
    IsomarchFrame *slice = &refinement->slice;
    double band_share = (double)slice->samples / refinement->sweep_samples;
    if (refinement->sweep_samples == refinement->final_samples)
        refinement->progress = (slice->region.y + band_share * slice->region.height) / slice->height;

    int bottom = slice->region.y + slice->region.height;
    if (slice->samples < refinement->sweep_samples) {
        // The first sample says little about later ones, so a slice at most doubles what the band has.
        double affordable = (slice->samples - slice->first_sample) * refinement->budget / milliseconds;
        int more =
            (int)clamp(affordable, 1, fmin(slice->samples, refinement->sweep_samples - slice->samples));
        slice->first_sample = slice->samples;
        slice->samples += more;
    } else if (bottom < slice->height) {
        start_band(refinement, bottom);
    } else {
        finish_sweep(refinement);
    }
}
