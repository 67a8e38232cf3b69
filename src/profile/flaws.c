// Checks the field along lines that cross the space in view. The device finds the suspect places, and the
// interpreter traces a sample of them to their lines.
//
// Every slope that is reported is a plain difference between two points, so a true distance cannot raise an
// alarm, even at its creases. Slopes and jumps count only outside, where rays go.

#include "front/library.h"
#include "passes/passes.h"
#include "plan/inputs.h"
#include "profile/blame.h"
#include "profile/profile.h"

#include "base/locale.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 256, POINTS_A_LINE = 128, POINTS = LINES * POINTS_A_LINE, HALVINGS = 12 };
enum { MOST_TRACED = 48, FLAWS_A_KIND = ISOMARCH_MAX_FLAWS / 3 };
static const double STEEP = 1.05; // rounding stays well below this
static const double NUDGE = 5e-4; // the width of a difference, as a share of the coordinates' size

// A place where the field is wrong. For NaN both points are the same.
typedef struct Suspect {
    Vector from, to;
    double size;
    int line;
} Suspect;

typedef ARRAY(Suspect) Suspects;

typedef struct Survey {
    IsomarchScene *scene;
    IsomarchFrame frame;
    Arena arena;
    double reach; // from the target to the eye
    Vector *points;
    float *values;
    Witness witness;
    IsomarchFlaws *flaws;
    IsomarchError *error;
} Survey;

// The values, or null with an error.
static float *evaluate(Survey *survey, const Vector *points, size_t count) {
    float *coordinates = ARENA_NEW(&survey->arena, float, 3 * count);
    float *values = ARENA_NEW(&survey->arena, float, count);
    for (size_t i = 0; i < count; i++) vector_store(points[i], &coordinates[3 * i]);
    return scene_evaluate(survey->scene, &survey->frame, false, coordinates, count, values, survey->error)
               ? values
               : nullptr;
}

static Vector scatter(double u, double v, double radius, bool is_flat) {
    double z = is_flat ? 0 : 2 * fmod(u, 1) - 1, angle = 2 * M_PI * v, ring = sqrt(1 - z * z);
    return vector_scale((Vector){ring * cos(angle), ring * sin(angle), z}, radius);
}

// Each line passes the target at its own distance, most of them closely, since that is where the detail is.
static void lay_out_lines(Survey *survey) {
    bool is_flat = survey->scene->planner.field.is_flat;
    Vector target = vector_from(survey->frame.camera.target);
    survey->points = ARENA_NEW(&survey->arena, Vector, POINTS);
    for (int line = 0; line < LINES; line++) {
        double distance = 0.7 * survey->reach * pow((line + 0.5) / LINES, 1.5);
        Vector middle =
            vector_add(target, scatter(line * 0.8812714616, line * 0.7766393891, distance, is_flat));
        Vector span = scatter(0.5 + line * 0.6844301296, 0.3 + line * 0.6031687407, survey->reach, is_flat);
        for (int i = 0; i < POINTS_A_LINE; i++)
            survey->points[line * POINTS_A_LINE + i] =
                vector_add(middle, vector_scale(span, (i + 0.5) / POINTS_A_LINE - 0.5));
    }
}

static double nudge_at(const Survey *survey, Vector point) {
    return NUDGE * fmax(0.25 * survey->reach, vector_length(point));
}

// ---- Suspects ----

static bool find_nans(Survey *survey, Suspects *suspects) {
    for (int i = 0; i < POINTS; i++)
        if (isnan(survey->values[i]))
            ARRAY_PUSH(&survey->arena, suspects, (Suspect){survey->points[i], survey->points[i], 0, i});
    return true;
}

// Differences along the axes give the direction. Beside a jump only one side is steep, so the gentler counts.
static bool find_slopes(Survey *survey, Suspects *suspects) {
    Vector *taps = ARENA_NEW(&survey->arena, Vector, 3 * POINTS);
    for (int i = 0; i < 3 * POINTS; i++) {
        Vector point = survey->points[i / 3], axis = {i % 3 == 0, i % 3 == 1, i % 3 == 2};
        taps[i] = vector_add(point, vector_scale(axis, nudge_at(survey, point)));
    }
    const float *values = evaluate(survey, taps, (size_t)3 * POINTS);
    Suspects likely = {};
    for (size_t i = 0; values && i < POINTS; i++) {
        double here = survey->values[i], nudge = nudge_at(survey, survey->points[i]);
        Vector rise = {values[3 * i] - here, values[3 * i + 1] - here, values[3 * i + 2] - here};
        if (!(here > 0 && vector_length(rise) > STEEP * nudge && isfinite(vector_length(rise)))) continue;
        Vector step = vector_scale(vector_unit(rise), nudge);
        taps[2 * likely.count] = vector_add(survey->points[i], step);
        taps[2 * likely.count + 1] = vector_subtract(survey->points[i], step);
        ARRAY_PUSH(&survey->arena, &likely,
                   (Suspect){survey->points[i], taps[2 * likely.count], .line = (int)i});
    }
    if (values) values = evaluate(survey, taps, 2 * likely.count);
    for (size_t i = 0; values && i < likely.count; i++) {
        Suspect suspect = likely.items[i];
        double here = survey->values[suspect.line], ahead = values[2 * i] - here,
               behind = here - values[2 * i + 1];
        suspect.size = fmin(ahead, behind) / nudge_at(survey, suspect.from);
        if (suspect.size > STEEP && isfinite(ahead + behind)) ARRAY_PUSH(&survey->arena, suspects, suspect);
    }
    return values;
}

// Halving a stretch halves the change along a slope, and leaves a jump as it is.
static bool find_jumps(Survey *survey, Suspects *suspects) {
    const double stride = survey->reach / POINTS_A_LINE;
    Suspects likely = {};
    float (*ends)[2] = arena_allocate(&survey->arena, POINTS * sizeof *ends);
    for (int i = 0; i + 1 < POINTS; i++) {
        const float *value = &survey->values[i];
        double change = fabsf(value[1] - value[0]);
        if ((i + 1) % POINTS_A_LINE == 0 || !(change > STEEP * stride) || !isfinite(change)) continue;
        memcpy(ends[likely.count], value, sizeof *ends);
        ARRAY_PUSH(&survey->arena, &likely,
                   (Suspect){survey->points[i], survey->points[i + 1], .line = i / POINTS_A_LINE});
    }
    Vector *middles = ARENA_NEW(&survey->arena, Vector, likely.count);
    for (int round = 0; round < HALVINGS; round++) {
        for (size_t i = 0; i < likely.count; i++)
            middles[i] = vector_scale(vector_add(likely.items[i].from, likely.items[i].to), 0.5);
        const float *values = evaluate(survey, middles, likely.count);
        if (!values) return false;
        for (size_t i = 0; i < likely.count; i++) {
            bool is_before = fabsf(values[i] - ends[i][0]) > fabsf(ends[i][1] - values[i]);
            *(is_before ? &likely.items[i].to : &likely.items[i].from) = middles[i];
            ends[i][is_before] = values[i];
        }
    }
    for (size_t i = 0; i < likely.count; i++) {
        Suspect suspect = likely.items[i];
        suspect.size = fabsf(ends[i][1] - ends[i][0]);
        // The interpreter rounds in its own way, so it gets some room to find the place again.
        Vector room = vector_scale(vector_subtract(suspect.to, suspect.from), 8);
        suspect.from = vector_subtract(suspect.from, room);
        suspect.to = vector_add(suspect.to, room);
        if (suspect.size > 0.25 * stride + 1e-4 * vector_length(suspect.from) &&
            fmaxf(ends[i][0], ends[i][1]) > 0)
            ARRAY_PUSH(&survey->arena, suspects, suspect);
    }
    return true;
}

// ---- Culprits ----

// What the library does wrong, the user has asked for.
static const IrSite *trace(const Survey *survey, IsomarchFlawKind kind, const Suspect *suspect) {
    const Witness *witness = &survey->witness;
    IrSiteId id = kind == ISOMARCH_FLAW_NAN ? blame_nan(witness, suspect->from)
                  : kind == ISOMARCH_FLAW_JUMP
                      ? blame_jump(witness, suspect->from, suspect->to)
                      : blame_slope(witness, suspect->from, vector_subtract(suspect->to, suspect->from));
    const IrSite *sites = witness->field->module->sites.items;
    while (id && (!sites[id].file || library_find(sites[id].file))) id = sites[id].caller;
    return id ? &sites[id] : nullptr;
}

static void describe(IsomarchFlaw *flaw) {
    char place[96], size[96];
    locale_t own = locale_enter_plain();
    snprintf(place, sizeof place, "%.3g,%.3g,%.3g", flaw->point[0], flaw->point[1], flaw->point[2]);
    if (flaw->kind == ISOMARCH_FLAW_NAN)
        snprintf(size, sizeof size, "is NaN");
    else if (flaw->kind == ISOMARCH_FLAW_JUMP)
        snprintf(size, sizeof size, "jumps by up to %.2g", flaw->size);
    else
        snprintf(size, sizeof size, "overestimates, with a slope of up to %.3g", flaw->size);
    snprintf(flaw->message, sizeof flaw->message, "the field %s, %s %.*g%% of the %s tried, as at %s", size,
             flaw->kind == ISOMARCH_FLAW_JUMP ? "on" : "at",
             flaw->share < 0.01   ? 1
             : flaw->share < 0.99 ? 2
                                  : 3,
             100 * flaw->share, flaw->kind == ISOMARCH_FLAW_JUMP ? "lines" : "points", place);
    locale_leave_plain(own);
}

static int by_size(const void *left, const void *right) {
    const Suspect *a = left, *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : a->line - b->line;
}

static int by_share(const void *left, const void *right) {
    const IsomarchFlaw *a = left, *b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share) : a->line - b->line;
}

static double share_of(IsomarchFlawKind kind, const Suspects *suspects) {
    if (kind != ISOMARCH_FLAW_JUMP) return (double)suspects->count / POINTS;
    int lines = 0;
    for (size_t i = 0; i < suspects->count; i++)
        lines += !i || suspects->items[i].line != suspects->items[i - 1].line;
    return (double)lines / LINES;
}

// Traces suspects of every size, from the largest down. If none can be traced, the field as a whole is named.
static void report(Survey *survey, IsomarchFlawKind kind, Suspects *suspects) {
    if (!suspects->count) return;
    double share = share_of(kind, suspects);
    qsort(suspects->items, suspects->count, sizeof(Suspect), by_size);
    IsomarchFlaw found[MOST_TRACED];
    size_t tried = suspects->count < MOST_TRACED ? suspects->count : MOST_TRACED, traced = 0, count = 0;
    for (size_t i = 0; i < tried; i++) {
        const Suspect *suspect = &suspects->items[i * suspects->count / tried];
        const IrSite *site = trace(survey, kind, suspect);
        if (!site && (count || i + 1 < tried)) continue;
        if (!site) site = &survey->scene->planner.field.site, suspect = suspects->items;
        IsomarchFlaw *flaw = found;
        while (flaw < found + count && (flaw->line != site->line || strcmp(flaw->file, site->file) != 0))
            flaw++;
        if (flaw == found + count) {
            found[count++] =
                (IsomarchFlaw){kind, site->line, site->file, site->function, .size = suspect->size};
            vector_store(suspect->from, flaw->point);
        }
        flaw->share++;
        traced++;
    }
    qsort(found, count, sizeof *found, by_share);
    for (size_t i = 0; i < count && i < FLAWS_A_KIND; i++) {
        found[i].share *= share / (double)traced;
        describe(&found[i]);
        survey->flaws->items[survey->flaws->count++] = found[i];
    }
}

bool isomarch_scene_find_flaws(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchFlaws *flaws,
                               IsomarchError *error) {
    static bool (*const FINDERS[])(Survey *, Suspects *) = {[ISOMARCH_FLAW_NAN] = find_nans,
                                                            [ISOMARCH_FLAW_SLOPE] = find_slopes,
                                                            [ISOMARCH_FLAW_JUMP] = find_jumps};
    flaws->count = 0;
    if (scene->player) return true;
    Survey survey = {scene, isomarch_frame_complete(frame), .flaws = flaws, .error = error};
    if (!frame_validate(&survey.frame, error)) return false;
    survey.reach = plan_viewing_distance(&frame->camera);
    lay_out_lines(&survey);
    bool surveyed = (survey.values = evaluate(&survey, survey.points, POINTS));
    survey.witness = (Witness){pass_add_fuel(scene->planner.field.function), scene->planner.uniforms.items};
    for (IsomarchFlawKind kind = 0; surveyed && kind < COUNT_OF(FINDERS); kind++) {
        Suspects suspects = {};
        surveyed = FINDERS[kind](&survey, &suspects);
        if (surveyed) report(&survey, kind, &suspects);
    }
    arena_free(&survey.arena);
    return surveyed;
}
