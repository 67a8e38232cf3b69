// Makes a profile: draws the frame, counts its work, times it, and tries it with cheaper settings.

#include "profile/profile.h"

#include "engine/bands.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PIXELS = 1 << 25, MOST_FRAMES = 15, TIMING_MILLISECONDS = 300 };

typedef bool Part(Profile *profile, IsomarchScene *scene, IsomarchError *error);

static bool draw(Profile *profile, IsomarchScene *scene, IsomarchError *error) {
    uint8_t *picture = ARENA_NEW(&profile->arena, uint8_t, 4 * profile_pixels(&profile->figures.frame));
    profile->figures.picture = picture;
    return meter_draw(profile->meter, error) && isomarch_scene_read_rgba8(scene, picture, error);
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// A shader's buffers run only when time passes.
static bool time_frames(Profile *profile, IsomarchScene *scene, IsomarchError *error) {
    IsomarchProfile *figures = &profile->figures;
    IsomarchFrame frame = figures->frame;
    int most = figures->frames ? figures->frames : MOST_FRAMES, count = 0;
    double *times = ARENA_NEW(&profile->arena, double, most);
    double spent = 0;
    while (count < most && (figures->frames || spent < TIMING_MILLISECONDS)) {
        if (scene->player) frame.time = figures->frame.time + (float)(count + 1) / 60;
        if (!isomarch_scene_draw(scene, &frame, &times[count], error)) return false;
        spent += times[count++];
    }
    qsort(times, (size_t)count, sizeof *times, compare_times);
    figures->frames = count;
    figures->milliseconds = (times[(count - 1) / 2] + times[count / 2]) / 2;
    figures->fastest = times[0];
    figures->slowest = times[count - 1];
    for (size_t i = 0; i < figures->stage_count; i++)
        profile->stages[i].milliseconds = profile->stages[i].share * figures->milliseconds;
    return true;
}

static void summarise_steps(IsomarchStepCounts *steps, size_t pixels, int limit) {
    enum { MOST = 1 << 20 };
    for (size_t i = 0; i < pixels; i++) steps->most = (int)fmax(steps->most, fmin(steps->map[i], MOST));
    Arena arena = {};
    size_t *rays = ARENA_NEW(&arena, size_t, steps->most + 1), seen = 0;
    for (size_t i = 0; i < pixels; i++) rays[(int)fmin(steps->map[i], MOST)]++;
    steps->bin_width = steps->most / ISOMARCH_STEP_BINS + 1;
    for (int count = 0; count <= steps->most; seen += rays[count++]) {
        if (2 * seen < pixels) steps->median = count;
        if (100 * seen < 99 * pixels) steps->percentile_99 = count;
        steps->bins[count / steps->bin_width] += rays[count];
        steps->mean += (double)rays[count] * count / (double)pixels;
    }
    steps->exhausted = steps->most == limit ? rays[limit] : 0;
    arena_free(&arena);
}

static bool count_steps(Profile *profile, IsomarchScene *scene, IsomarchError *error) {
    IsomarchProfile *figures = &profile->figures;
    IsomarchFrame frame = figures->frame;
    if (profile_has_rays(figures)) {
        float *map = ARENA_NEW(&profile->arena, float, profile_pixels(&frame));
        frame.pass = ISOMARCH_PASS_STEPS;
        if (!isomarch_scene_draw(scene, &frame, nullptr, error) ||
            !isomarch_scene_read_floats(scene, map, error))
            return false;
        figures->steps.map = map;
    }
    if (figures->steps.map)
        summarise_steps(&figures->steps, profile_pixels(&frame), scene->player ? -1 : frame.steps);
    return true;
}

static bool find_flaws(Profile *profile, IsomarchScene *scene, IsomarchError *error) {
    IsomarchFlaws *flaws = &profile->figures.flaws;
    if (!isomarch_scene_find_flaws(scene, &profile->figures.frame, flaws, error)) return false;
    for (IsomarchFlaw *flaw = flaws->items; flaw < flaws->items + flaws->count; flaw++) {
        flaw->file = arena_format(&profile->arena, "%s", flaw->file);
        flaw->function = arena_format(&profile->arena, "%s", flaw->function);
    }
    return true;
}

static bool run_parts(Profile *profile, IsomarchScene *scene, const IsomarchProfileOptions *options,
                      IsomarchError *error) {
    static Part *const PARTS[] = {draw, time_frames, sweep_settings, count_steps, find_flaws};
    size_t count = options->counts_only ? 1 : COUNT_OF(PARTS);
    for (size_t i = 0; i < count; i++)
        if (!PARTS[i](profile, scene, error) ||
            !progress_report(&options->progress, (double)(i + 1) / (double)count, error))
            return false;
    if (!options->counts_only) advice_write(profile);
    return true;
}

bool profile_validate_frame(const IsomarchFrame *complete, IsomarchError *error) {
    return frame_validate(complete, error) &&
           (profile_pixels(complete) <= MOST_PIXELS ||
            error_set(error, "a profile or a slice can have up to 33 million pixels"));
}

static bool validate(const IsomarchFrame *frame, const IsomarchProfileOptions *options,
                     IsomarchError *error) {
    if (!profile_validate_frame(frame, error)) return false;
    return (options->frames >= 0 && options->frames <= 1000000) ||
           error_set(error, "a profile times from 1 to a million frames");
}

IsomarchProfile *isomarch_profile_create(IsomarchScene *scene, const IsomarchFrame *frame,
                                         const IsomarchProfileOptions *options, IsomarchError *error) {
    static const IsomarchProfileOptions DEFAULTS = {};
    if (!options) options = &DEFAULTS;
    IsomarchFrame whole = *frame;
    whole.region = (IsomarchRegion){};
    whole.first_sample = 0;
    if (!whole.samples) whole.samples = 1;
    whole = isomarch_scene_complete_frame(scene, &whole);
    if (!validate(&whole, options, error)) return nullptr;

    Profile *profile = calloc(1, sizeof *profile);
    if (!profile) abort();
    IsomarchProfile *figures = &profile->figures;
    *figures = (IsomarchProfile){whole, isomarch_scene_info(scene),
                                 arena_format(&profile->arena, "%s", scene->device->name),
                                 .frames = options->frames, .budget = options->budget};
    figures->scene.entry = arena_format(&profile->arena, "%s", figures->scene.entry);
    figures->scene.file = arena_format(&profile->arena, "%s", figures->scene.file);
    profile->meter = meter_create(profile, scene);
    bool is_made = run_parts(profile, scene, options, error);
    meter_destroy(profile->meter);
    if (is_made) return figures;
    isomarch_profile_destroy(figures);
    return nullptr;
}

void isomarch_profile_destroy(IsomarchProfile *profile) {
    if (!profile) return;
    arena_free(&((Profile *)profile)->arena);
    free(profile);
}
