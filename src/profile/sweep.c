// Tries each setting at cheaper and cheaper values. A slow frame is tried at a smaller size, with the
// tolerance scaled so that its rays stop where the full frame's do. Advice is given only once it has held at
// full size.

#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VISIBLE_CHANGE = 16 }; // of a channel, out of 255
enum { TRIAL_MILLISECONDS = 16, MOST_REPEATS = 3, FEWEST_PIXELS = 160 * 90 };
static const double WORTH_SAYING = 0.95; // the share of the time that advice must get below

static const double FACTORS[ISOMARCH_SETTING_COUNT][ISOMARCH_TRIALS] = {
    [ISOMARCH_SETTING_STEPS] = {1, 0.5, 0.25, 0.125, 0.0625, 0.03125},
    [ISOMARCH_SETTING_FAR] = {1, 0.8, 0.6, 0.5, 0.4, 0.25},
    [ISOMARCH_SETTING_TOLERANCE] = {1, 1.5, 2, 3, 4, 8},
};

typedef struct Bench {
    IsomarchScene *scene;
    IsomarchFrame frame;
    double scale; // of its size, against the profile's
    const uint8_t *reference;
    uint8_t *picture;
} Bench;

static double changed_share(const uint8_t *a, const uint8_t *b, size_t pixels) {
    size_t changed = 0;
    for (size_t i = 0; i < pixels; i++, a += 4, b += 4)
        changed += abs(a[0] - b[0]) > VISIBLE_CHANGE || abs(a[1] - b[1]) > VISIBLE_CHANGE ||
                   abs(a[2] - b[2]) > VISIBLE_CHANGE;
    return (double)changed / (double)pixels;
}

// Other programs only ever slow a frame down, so the quickest of a few is the steadiest figure.
static bool run_trial(const Bench *bench, IsomarchTrial *trial, IsomarchError *error) {
    IsomarchFrame frame = bench->frame;
    frame.steps = (int)trial->settings[ISOMARCH_SETTING_STEPS];
    frame.camera.far = (float)trial->settings[ISOMARCH_SETTING_FAR];
    frame.tolerance = (float)(trial->settings[ISOMARCH_SETTING_TOLERANCE] * bench->scale);
    trial->milliseconds = INFINITY;
    double spent = 0, time = 0;
    for (int i = 0; i < MOST_REPEATS && spent < TRIAL_MILLISECONDS; i++, spent += time) {
        if (!isomarch_scene_draw(bench->scene, &frame, &time, error)) return false;
        trial->milliseconds = fmin(trial->milliseconds, time);
    }
    if (!isomarch_scene_read_rgba8(bench->scene, bench->picture, error)) return false;
    trial->error = changed_share(bench->picture, bench->reference, profile_pixels(&frame));
    return true;
}

// Three digits are enough to type.
static double round_setting(IsomarchSetting setting, double value) {
    if (setting == ISOMARCH_SETTING_STEPS) return ceil(value);
    double unit = pow(10, floor(log10(value)) - 2);
    return round(value / unit) * unit;
}

static bool run_trials(Bench bench, IsomarchSweep *sweep, uint8_t *reference, IsomarchError *error) {
    IsomarchTrial own = {.settings = {bench.frame.steps, bench.frame.camera.far, bench.frame.tolerance}};
    bench.frame.width = sweep->width;
    bench.frame.height = sweep->height;
    bench.frame.region = (IsomarchRegion){0};
    bench.reference = reference;
    if (!run_trial(&bench, &own, error)) return false;
    memcpy(reference, bench.picture, 4 * profile_pixels(&bench.frame));
    if (!run_trial(&bench, &own, error)) return false;
    for (IsomarchSetting setting = 0; setting < ISOMARCH_SETTING_COUNT; setting++) {
        IsomarchTrial *trials = sweep->trials[setting];
        for (int i = 0; i < ISOMARCH_TRIALS; i++) {
            trials[i] = own;
            if (!i) continue;
            trials[i].settings[setting] = round_setting(setting, own.settings[setting] * FACTORS[setting][i]);
            if (!run_trial(&bench, &trials[i], error)) return false;
        }
    }
    return true;
}

// The mildest value that saves about as much as any that keeps the picture.
static const IsomarchTrial *choose_trial(const IsomarchTrial *trials) {
    const IsomarchTrial *best = trials;
    for (int i = 1; i < ISOMARCH_TRIALS && trials[i].error <= ISOMARCH_KEPT_ERROR; i++)
        if (trials[i].milliseconds < WORTH_SAYING * best->milliseconds) best = &trials[i];
    return best;
}

// Tries all the savings together, and if that spoils the picture, the largest alone.
static bool advise(const Bench *bench, IsomarchProfile *figures, IsomarchError *error) {
    IsomarchSweep *sweep = &figures->sweep;
    IsomarchTrial together = sweep->trials[0][0], alone = together;
    int savings = 0;
    for (IsomarchSetting setting = 0; setting < ISOMARCH_SETTING_COUNT; setting++) {
        const IsomarchTrial *chosen = choose_trial(sweep->trials[setting]);
        savings += chosen != sweep->trials[setting];
        together.settings[setting] = chosen->settings[setting];
        if (chosen->milliseconds < alone.milliseconds) alone = *chosen;
    }
    for (int i = 0; i < savings && i < 2 && !sweep->has_cheaper; i++) {
        IsomarchTrial trial = i ? alone : together;
        if (!run_trial(bench, &trial, error)) return false;
        sweep->has_cheaper =
            trial.error <= ISOMARCH_KEPT_ERROR && trial.milliseconds < WORTH_SAYING * figures->fastest;
        if (sweep->has_cheaper) sweep->cheapest = trial;
    }
    return true;
}

// An even side can be shared between two eyes.
static int shrink(int side, double area) { return (int)fmin(side, 2 * ceil(side * sqrt(area) / 2)); }

bool sweep_settings(Profile *profile, IsomarchScene *scene, IsomarchError *error) {
    IsomarchProfile *figures = &profile->figures;
    if (!profile_has_rays(figures)) return true;
    size_t pixels = profile_pixels(&figures->frame);
    double area = fmin(1, fmax(0.5 * TRIAL_MILLISECONDS / figures->fastest, FEWEST_PIXELS / (double)pixels));
    figures->sweep.width = shrink(figures->frame.width, area);
    figures->sweep.height = shrink(figures->frame.height, area);
    Arena arena = {0};
    Bench full = {scene, figures->frame, 1, figures->picture, ARENA_NEW(&arena, uint8_t, 4 * pixels)},
          small = full;
    small.scale = (double)figures->sweep.height / figures->frame.height;
    bool swept = run_trials(small, &figures->sweep, ARENA_NEW(&arena, uint8_t, 4 * pixels), error) &&
                 advise(&full, figures, error);
    arena_free(&arena);
    return swept;
}
