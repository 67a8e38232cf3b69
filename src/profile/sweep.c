// Tries each setting at cheaper and cheaper values. A slow frame is tried at a smaller size, with the
// tolerance scaled so that its rays stop where the full frame's do. Times are too noisy to choose by, so a
// setting is advised only if it cuts the counted work, and then proves quicker at full size.

#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VISIBLE_CHANGE = 16 }; // of a channel, out of 255
enum { TRIAL_MILLISECONDS = 16, MOST_REPEATS = 3, FEWEST_PIXELS = 160 * 90 };
static const double WORTH_SAYING = 0.95; // the share of the time that advice must get below
static const double DISTURBED = 1.15;    // a cheaper setting that takes this much longer is timed again
static const double WORTH_TRYING = 0.98; // likewise of the work, which hides the wait for the slowest rays

static const double FACTORS[ISOMARCH_SETTING_COUNT][ISOMARCH_TRIALS] = {
    [ISOMARCH_SETTING_STEPS] = {1, 0.5, 0.25, 0.125, 0.0625, 0.03125},
    [ISOMARCH_SETTING_FAR] = {1, 0.8, 0.6, 0.5, 0.4, 0.25},
    [ISOMARCH_SETTING_TOLERANCE] = {1, 1.5, 2, 3, 4, 8},
};

typedef struct Bench {
    IsomarchScene *scene;
    Meter *meter;
    IsomarchFrame frame;
    double scale; // of its size, against the profile's
    const uint8_t *reference;
    uint8_t *picture;
    double own_time; // of the frame's own settings
} Bench;

static double changed_share(const uint8_t *a, const uint8_t *b, size_t pixels) {
    size_t changed = 0;
    for (size_t i = 0; i < pixels; i++, a += 4, b += 4)
        changed += abs(a[0] - b[0]) > VISIBLE_CHANGE || abs(a[1] - b[1]) > VISIBLE_CHANGE ||
                   abs(a[2] - b[2]) > VISIBLE_CHANGE;
    return (double)changed / (double)pixels;
}

static IsomarchFrame frame_of_trial(const Bench *bench, const IsomarchTrial *trial) {
    IsomarchFrame frame = bench->frame;
    frame.steps = (int)trial->settings[ISOMARCH_SETTING_STEPS];
    frame.camera.far = (float)trial->settings[ISOMARCH_SETTING_FAR];
    frame.tolerance = (float)(trial->settings[ISOMARCH_SETTING_TOLERANCE] * bench->scale);
    return frame;
}

// Other programs only ever slow a frame down, so the quickest of a few is the steadiest figure.
static bool run_trial(const Bench *bench, IsomarchTrial *trial, IsomarchError *error) {
    IsomarchFrame frame = frame_of_trial(bench, trial);
    trial->milliseconds = INFINITY;
    double spent = 0, time = 0;
    for (int i = 0; i < MOST_REPEATS &&
                    (spent < TRIAL_MILLISECONDS || trial->milliseconds > DISTURBED * bench->own_time);
         i++) {
        if (!isomarch_scene_draw(bench->scene, &frame, &time, error)) return false;
        trial->milliseconds = fmin(trial->milliseconds, time);
        spent += time;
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

static bool run_trials(Bench *bench, IsomarchSweep *sweep, uint8_t *reference, IsomarchError *error) {
    const IsomarchFrame *frame = &bench->frame;
    IsomarchTrial own = {.settings = {frame->steps, frame->camera.far, frame->tolerance}};
    IsomarchFrame first = frame_of_trial(bench, &own);
    bench->reference = reference;
    if (!isomarch_scene_draw(bench->scene, &first, &bench->own_time, error) ||
        !isomarch_scene_read_rgba8(bench->scene, reference, error) || !run_trial(bench, &own, error))
        return false;
    bench->own_time = own.milliseconds;
    for (IsomarchSetting setting = 0; setting < ISOMARCH_SETTING_COUNT; setting++) {
        IsomarchTrial *trials = sweep->trials[setting];
        for (int i = 0; i < ISOMARCH_TRIALS; i++) {
            trials[i] = own;
            if (!i) continue;
            trials[i].settings[setting] = round_setting(setting, own.settings[setting] * FACTORS[setting][i]);
            if (!run_trial(bench, &trials[i], error)) return false;
        }
    }
    return true;
}

static bool weigh(const Bench *bench, const IsomarchTrial *trial, double *work, IsomarchError *error) {
    IsomarchFrame frame = frame_of_trial(bench, trial);
    return meter_weigh(bench->meter, &frame, work, error);
}

// What to try at full size: all the savings together, and if that spoils the picture, the largest alone.
typedef struct Shortlist {
    IsomarchTrial together, alone;
    int savings;
} Shortlist;

static bool make_shortlist(const Bench *bench, const IsomarchSweep *sweep, Shortlist *list,
                           IsomarchError *error) {
    *list = (Shortlist){.together = sweep->trials[0][0]};
    double own_work = 0, least = INFINITY, work;
    for (IsomarchSetting setting = 0; setting < ISOMARCH_SETTING_COUNT; setting++) {
        const IsomarchTrial *own = sweep->trials[setting], *last = own;
        while (last + 1 < own + ISOMARCH_TRIALS && last[1].error <= ISOMARCH_KEPT_ERROR) last++;
        if (last == own) continue;
        if ((!own_work && !weigh(bench, own, &own_work, error)) || !weigh(bench, last, &work, error))
            return false;
        if (work > WORTH_TRYING * own_work) continue;
        list->savings++;
        list->together.settings[setting] = last->settings[setting];
        if (work < least) list->alone = *last;
        least = fmin(least, work);
    }
    return true;
}

static bool confirm(const Bench *bench, const Shortlist *list, IsomarchSweep *sweep, IsomarchError *error) {
    for (int i = 0; i < list->savings && i < 2 && !sweep->has_cheaper; i++) {
        IsomarchTrial trial = i ? list->alone : list->together;
        if (!run_trial(bench, &trial, error)) return false;
        sweep->has_cheaper =
            trial.error <= ISOMARCH_KEPT_ERROR && trial.milliseconds < WORTH_SAYING * bench->own_time;
        if (sweep->has_cheaper) sweep->cheapest = trial;
    }
    return true;
}

// An even side can be shared between two eyes.
static int shrink(int side, double area) { return (int)fmin(side, 2 * ceil(side * sqrt(area) / 2)); }

bool sweep_settings(Profile *profile, IsomarchScene *scene, IsomarchError *error) {
    IsomarchProfile *figures = &profile->figures;
    IsomarchSweep *sweep = &figures->sweep;
    if (!profile_has_rays(figures)) return true;
    size_t pixels = profile_pixels(&figures->frame);
    double area = fmin(1, fmax(0.5 * TRIAL_MILLISECONDS / figures->fastest, FEWEST_PIXELS / (double)pixels));
    Arena arena = {};
    Bench full = {scene,
                  profile->meter,
                  figures->frame,
                  1,
                  figures->picture,
                  ARENA_NEW(&arena, uint8_t, 4 * pixels),
                  figures->fastest},
          small = full;
    small.frame.width = sweep->width = shrink(figures->frame.width, area);
    small.frame.height = sweep->height = shrink(figures->frame.height, area);
    small.frame.region = (IsomarchRegion){};
    small.scale = (double)sweep->height / figures->frame.height;
    Shortlist list;
    bool swept = run_trials(&small, sweep, ARENA_NEW(&arena, uint8_t, 4 * pixels), error) &&
                 make_shortlist(&small, sweep, &list, error) && confirm(&full, &list, sweep, error);
    arena_free(&arena);
    return swept;
}
