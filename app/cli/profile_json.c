// The profile as one JSON object, in which what is timed and what is counted stand apart.

#include "cli/profile_output.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char *const SETTINGS[ISOMARCH_SETTING_COUNT] = {"steps", "far", "tolerance"};

// In a name or a comment that is not UTF-8, each byte outside ASCII becomes a question mark.
static json_t *users_text(const char *text) {
    json_t *value = json_string(text);
    char *plain = value ? nullptr : strdup(text);
    for (char *at = plain; at && *at; at++)
        if ((unsigned char)*at > 127) *at = '?';
    if (plain) value = json_string(plain);
    free(plain);
    return value;
}

static json_t *describe_stages(const IsomarchProfile *profile) {
    json_t *list = json_array();
    for (const IsomarchStageCost *stage = profile->stages; stage < profile->stages + profile->stage_count;
         stage++)
        json_array_append_new(list, json_pack("{ss sf sf sf}", "name", stage->name,
                                              profile->scene.is_shader ? "rounds" : "calls", stage->calls,
                                              "share", stage->share, "estimated_ms", stage->milliseconds));
    return list;
}

static json_t *describe_lines(const IsomarchProfile *profile) {
    json_t *list = json_array();
    for (const IsomarchLineCost *line = profile->lines; line < profile->lines + profile->line_count; line++)
        json_array_append_new(
            list, json_pack("{so si ss so sf sf so}", "file", users_text(line->file), "line", line->line,
                            "function", line->function, "text", users_text(line->text), "self", line->self,
                            "total", line->total, "caller",
                            line->caller ? json_integer(line->caller - profile->lines) : json_null()));
    return list;
}

static json_t *describe_functions(const IsomarchProfile *profile) {
    json_t *list = json_array();
    for (size_t i = 0; i < profile->function_count; i++) {
        const IsomarchFunctionCost *function = &profile->functions[i];
        json_array_append_new(list,
                              json_pack("{so ss sf sf}", "file", users_text(function->file), "name",
                                        function->name, "self", function->self, "total", function->total));
    }
    return list;
}

static json_t *describe_steps(const IsomarchStepCounts *steps) {
    if (!steps->map) return json_null();
    json_t *bins = json_array();
    for (int i = 0; i <= steps->most / steps->bin_width; i++)
        json_array_append_new(bins, json_integer((json_int_t)steps->bins[i]));
    return json_pack("{sf si si si sI si so}", "mean", steps->mean, "median", steps->median, "percentile_99",
                     steps->percentile_99, "most", steps->most, "exhausted", (json_int_t)steps->exhausted,
                     "bin_width", steps->bin_width, "histogram", bins);
}

static json_t *describe_trial(const IsomarchTrial *trial) {
    return json_pack("{si sf sf sf sf}", "steps", (int)trial->settings[ISOMARCH_SETTING_STEPS], "far",
                     trial->settings[ISOMARCH_SETTING_FAR], "tolerance",
                     trial->settings[ISOMARCH_SETTING_TOLERANCE], "ms", trial->milliseconds, "error",
                     trial->error);
}

static json_t *describe_sweep(const IsomarchSweep *sweep) {
    if (!sweep->width) return json_null();
    json_t *object = json_pack("{si si so}", "width", sweep->width, "height", sweep->height, "cheapest",
                               sweep->has_cheaper ? describe_trial(&sweep->cheapest) : json_null());
    for (int setting = 0; setting < ISOMARCH_SETTING_COUNT; setting++) {
        json_t *list = json_array();
        for (int i = 0; i < ISOMARCH_TRIALS; i++)
            json_array_append_new(list, describe_trial(&sweep->trials[setting][i]));
        json_object_set_new(object, SETTINGS[setting], list);
    }
    return object;
}

static json_t *describe_flaws(const IsomarchFlaws *flaws) {
    static const char *const KINDS[] = {
        [ISOMARCH_FLAW_NAN] = "nan", [ISOMARCH_FLAW_SLOPE] = "slope", [ISOMARCH_FLAW_JUMP] = "jump"};
    json_t *list = json_array();
    for (const IsomarchFlaw *flaw = flaws->items; flaw < flaws->items + flaws->count; flaw++)
        json_array_append_new(list, json_pack("{ss so si ss sf s[fff] sf}", "kind", KINDS[flaw->kind], "file",
                                              users_text(flaw->file), "line", flaw->line, "function",
                                              flaw->function, "size", flaw->size, "point", flaw->point[0],
                                              flaw->point[1], flaw->point[2], "share", flaw->share));
    return list;
}

static json_t *describe_timed(const IsomarchProfile *profile) {
    json_t *budget = profile->budget > 0 ? json_pack("{sf sb}", "ms", profile->budget, "fits",
                                                     profile->milliseconds <= profile->budget)
                                         : json_null();
    return json_pack("{sf sf sf si so so}", "ms", profile->milliseconds, "fastest_ms", profile->fastest,
                     "slowest_ms", profile->slowest, "frames", profile->frames, "budget", budget, "sweep",
                     describe_sweep(&profile->sweep));
}

static json_t *describe_counted(const IsomarchProfile *profile) {
    return json_pack("{sf sf so so so so}", "work", profile->work, "renderer_share", profile->renderer_share,
                     "stages", describe_stages(profile), "steps", describe_steps(&profile->steps), "lines",
                     describe_lines(profile), "functions", describe_functions(profile));
}

Status profile_print_json(const IsomarchProfile *profile) {
    json_t *advice = json_array();
    for (size_t i = 0; i < profile->advice_count; i++)
        json_array_append_new(advice, json_string(profile->advice[i]));
    json_error_t error;
    json_t *object = json_pack_ex(
        &error, 0, "{so ss ss si si si so so so so}", "scene", users_text(profile->scene.file), "entry",
        profile->scene.entry, "device", profile->device, "width", profile->frame.width, "height",
        profile->frame.height, "samples", profile->frame.samples, "timed", describe_timed(profile), "counted",
        describe_counted(profile), "flaws", describe_flaws(&profile->flaws), "advice", advice);
    if (!object) return status_report(STATUS_FAILED, "cannot make JSON: %s", error.text);
    json_dumpf(object, stdout, JSON_REAL_PRECISION(7));
    putchar('\n');
    json_decref(object);
    return STATUS_DONE;
}
