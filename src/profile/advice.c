// What the figures mean, in sentences.

#include "profile/profile.h"

#include <math.h>

static const char *const OPTIONS[ISOMARCH_SETTING_COUNT] = {"--steps", "--far", "--tolerance"};

static void say(Profile *profile, const char *sentence) {
    profile->figures.advice[profile->figures.advice_count++] = sentence;
}

static void judge_budget(Profile *profile) {
    const IsomarchProfile *figures = &profile->figures;
    Text text = {.arena = &profile->arena};
    double time = figures->milliseconds, budget = figures->budget, scale = sqrt(budget / time);
    if (time <= budget)
        text_format(&text, "The frame fits the budget of %.4g ms, with %.3g ms to spare.", budget,
                    budget - time);
    else
        text_format(&text, "The frame is over the budget of %.4g ms, by %.3g ms.", budget, time - budget);
    IsomarchFrame eye = isomarch_frame_of_eye(&figures->frame);
    if (time > budget && fmin(eye.width, eye.height) * scale >= 1)
        text_format(&text, " If time goes by area, --size %.0fx%.0f would fit.", floor(eye.width * scale),
                    floor(eye.height * scale));
    say(profile, text.chars);
}

static void name_cheapest(Profile *profile) {
    const IsomarchProfile *figures = &profile->figures;
    const IsomarchTrial *cheapest = &figures->sweep.cheapest;
    if (!figures->sweep.has_cheaper) {
        say(profile,
            "No step limit, far distance or tolerance that was tried is both quicker and keeps the picture.");
        return;
    }
    Text text = {.arena = &profile->arena};
    text_format(&text, "The cheapest setting that keeps the picture is");
    for (int i = 0; i < ISOMARCH_SETTING_COUNT; i++)
        if (cheapest->settings[i] != figures->sweep.trials[i][0].settings[i])
            text_format(&text, " %s %g", OPTIONS[i], cheapest->settings[i]);
    text_format(&text, ": %.3g ms in place of %.3g, and %.2f%% of the pixels change.", cheapest->milliseconds,
                figures->fastest, 100 * cheapest->error);
    if (figures->milliseconds > figures->budget && cheapest->milliseconds <= figures->budget)
        text_format(&text, " That fits the budget.");
    say(profile, text.chars);
}

void advice_write(Profile *profile) {
    const IsomarchProfile *figures = &profile->figures;
    if (figures->budget > 0) judge_budget(profile);
    if (figures->sweep.width) name_cheapest(profile);
    if (figures->steps.exhausted)
        say(profile, arena_format(&profile->arena,
                                  "%zu ray%s ran out of steps at %d, and stopped short of any surface; "
                                  "--steps raises the limit.",
                                  figures->steps.exhausted, figures->steps.exhausted == 1 ? "" : "s",
                                  figures->frame.steps));
}
