// A profile as one HTML page. It has no script, and its policy forbids any, as well as every request.

#include "base/file.h"
#include "base/markup.h"
#include "profile/charts.h"
#include "profile/profile.h"

#include <string.h>

enum { TOP_ROWS = 12 };

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
    "'unsafe-inline'\">\n<style>\n"
    ":root{color-scheme:light "
    "dark;--paper:#fff;--ink:#1c2027;--muted:#5d6675;--rule:#dfe3ea;--accent:#2f68bd;"
    "--heat:#f2732666;--well:#f3f5f8}\n"
    "@media(prefers-color-scheme:dark){:root{--paper:#14171c;--ink:#e9ecf1;--muted:#9ba3b2;--rule:#30353f;"
    "--accent:#5ea3ff;--well:#1d2128}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;background:var(--paper);color:var(--ink);max-width:1100px;"
    "margin:2em auto;padding:0 1em}\n"
    "h1{margin:0;overflow-wrap:anywhere}h2{margin:2em 0 .4em}a{color:var(--accent);text-decoration:none}\n"
    "small{font:12px system-ui,sans-serif;color:var(--muted);border:1px solid var(--rule);border-radius:1em;"
    "padding:1px 8px;vertical-align:middle}\n"
    ".note,figcaption,th,.legend{color:var(--muted);font-size:13px}.big{font-size:26px;margin:.5em 0}\n"
    "table{border-collapse:collapse;width:100%}th{text-align:left;font-weight:400}\n"
    "td,th{padding:3px 10px;border-bottom:1px solid var(--rule);vertical-align:top}\n"
    ".number{text-align:right;white-space:nowrap;width:7em;font-variant-numeric:tabular-nums;"
    "background:linear-gradient(90deg,var(--heat) var(--share,0),transparent 0)}\n"
    "code{font:13px/1.5 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere;tab-size:4}\n"
    ".source td{border:0;padding:0 10px;font-size:13px}.source "
    ".number{width:4em}tr:target{background:var(--rule)}\n"
    ".source{background:var(--well)}.source .line{color:var(--muted);text-align:right;width:3em}\n"
    ".flaw{border-left:3px solid #e5484d;padding-left:8px}\n"
    ".row{display:grid;gap:1em "
    "1.5em;grid-template-columns:repeat(auto-fit,minmax(min(var(--cell),100%),1fr))}\n"
    "figure{margin:0}img,svg{display:block;width:100%;height:auto}\n"
    ".legend{display:flex;flex-wrap:wrap;justify-content:space-between}.legend div{width:100%;height:10px;"
    "margin-top:6px}\n"
    "text{font-size:11px;fill:var(--muted)}rect,circle{fill:var(--accent)}.kept{opacity:.12}\n"
    ".grid{stroke:var(--rule)}polyline{fill:none;stroke:var(--accent)}\n"
    "</style>\n";

#define TIMED " <small>timed</small>"
#define COUNTED " <small>counted</small>"

static const char *escaped(Text *page, const char *text) { return markup_escape(page->arena, text); }

static void add_share(Text *page, double share) {
    if (share <= 0)
        text_format(page, "<td class=\"number\"></td>");
    else
        text_format(page, "<td class=\"number\" style=\"--share:%.1f%%\">%s%.1f%%</td>", 100 * share,
                    share < 0.0005 ? "&lt;" : "", share < 0.0005 ? 0.1 : 100 * share);
}

static void add_link(Text *page, const IsomarchProfile *profile, const char *file, int line) {
    size_t index = 0;
    while (index < profile->file_count && strcmp(profile->files[index].name, file) != 0) index++;
    const char *slash = strrchr(file, '/');
    text_format(page, "<a href=\"#f%zu-%d\">%s:%d</a>", index, line, escaped(page, slash ? slash + 1 : file),
                line);
}

static void add_summary(Text *page, const IsomarchProfile *profile) {
    const IsomarchFrame *frame = &profile->frame;
    const char *name = escaped(page, profile->scene.file);
    text_format(page, "%s<title>%s: profile</title></head><body>\n<h1>%s</h1>\n", HEAD, name, name);
    text_format(page, "<p class=\"note\">%s · %d×%d · %d sample%s · %s</p>\n",
                escaped(page, profile->scene.entry), frame->width, frame->height, frame->samples,
                frame->samples == 1 ? "" : "s", escaped(page, profile->device));
    if (!profile->frames) return;
    text_format(page, "<p class=\"big\">%.4g ms a frame" TIMED "</p>\n", profile->milliseconds);
    text_format(page, "<p class=\"note\">The median of %d, from %.4g to %.4g ms.</p>\n<ul>\n",
                profile->frames, profile->fastest, profile->slowest);
    for (size_t i = 0; i < profile->advice_count; i++) text_format(page, "<li>%s</li>\n", profile->advice[i]);
    text_format(page, "</ul>\n");
}

static void add_stages(Text *page, const IsomarchProfile *profile) {
    text_format(
        page,
        "<h2>Stages" COUNTED "</h2>\n<p class=\"note\">Work is the operations that really ran, each weighted "
        "by its usual cost: a sum is 1 and a square root 9. A pixel takes %.0f. A stage's time is its share "
        "of the timed frame.</p>\n<table id=\"stages\"><tr><th>Stage<th class=\"number\">%s a pixel"
        "<th class=\"number\">Work<th class=\"number\">Time\n",
        profile->work, profile->scene.is_shader ? "Loop rounds" : "Calls");
    for (const IsomarchStageCost *stage = profile->stages; stage < profile->stages + profile->stage_count;
         stage++) {
        text_format(page, "<tr><td>%s<td class=\"number\">%.2f", stage->name, stage->calls);
        add_share(page, stage->share);
        text_format(page, "<td class=\"number\">%.2f ms\n", stage->milliseconds);
    }
    text_format(page, "</table>\n");
}

static void add_maps(Text *page, const IsomarchProfile *profile) {
    const IsomarchStepCounts *steps = &profile->steps;
    const char *unit = profile->scene.is_shader ? "loop rounds" : "steps";
    text_format(page, "<h2>Where in the picture" COUNTED
                      "</h2>\n<div id=\"maps\" class=\"row\" style=\"--cell:420px\">\n");
    charts_add_picture(page, profile);
    charts_add_heat_map(page, profile, profile->work_map,
                        "Work a pixel, with what pixels share spread over them");
    if (steps->most)
        charts_add_heat_map(page, profile, steps->map,
                            profile->scene.is_shader ? "Loop rounds a pixel"
                                                     : "Steps of each ray in the textbook loop");
    if (steps->most && !profile->scene.is_shader) charts_add_exhausted(page, profile);
    text_format(page, "</div>\n");
    if (!steps->most) return;
    text_format(page,
                "<h2>Histogram of %s" COUNTED
                "</h2>\n<p>The mean is %.1f and the median %d; 99%% take up to %d, and the most is %d.</p>\n",
                unit, steps->mean, steps->median, steps->percentile_99, steps->most);
    charts_add_histogram(page, steps, unit);
}

static void add_sweep(Text *page, const IsomarchSweep *sweep) {
    if (!sweep->width) return;
    text_format(page,
                "<h2>Time against error" TIMED
                "</h2>\n<p class=\"note\">One setting at a time, at %d×%d. Those in "
                "the shaded part keep the picture.</p>\n<div class=\"row\" style=\"--cell:280px\">\n",
                sweep->width, sweep->height);
    for (IsomarchSetting setting = 0; setting < ISOMARCH_SETTING_COUNT; setting++)
        charts_add_sweep(page, sweep, setting);
    text_format(page, "</div>\n");
}

static void add_flaws(Text *page, const IsomarchProfile *profile) {
    if (profile->scene.is_shader || !profile->frames) return;
    text_format(page, "<h2>The field <small>sampled</small></h2>\n");
    if (!profile->flaws.count) text_format(page, "<p>No overestimate, jump or NaN was found.</p>\n");
    for (size_t i = 0; i < profile->flaws.count; i++) {
        text_format(page, "<p class=\"flaw\">");
        add_link(page, profile, profile->flaws.items[i].file, profile->flaws.items[i].line);
        text_format(page, ": %s</p>\n", profile->flaws.items[i].message);
    }
}

static void add_lines(Text *page, const IsomarchProfile *profile) {
    enum { LONGEST_CHAIN = 8 };
    text_format(
        page,
        "<h2>Costliest lines" COUNTED
        "</h2>\n<p class=\"note\">Self is a line's own share of the frame's work, "
        "with the built-in library that it calls; total adds all its other calls. The renderer itself has "
        "%.1f%%.</p>\n<table id=\"lines\"><tr><th class=\"number\">Self<th class=\"number\">Total<th>Line, "
        "and "
        "its costliest chain of callers\n",
        100 * profile->renderer_share);
    for (size_t i = 0; i < profile->line_count && i < TOP_ROWS; i++) {
        const IsomarchLineCost *line = &profile->lines[i];
        text_format(page, "<tr>");
        add_share(page, line->self);
        add_share(page, line->total);
        text_format(page, "<td><code>%s</code><div class=\"note\">", escaped(page, line->text));
        for (int depth = 0; line && depth < LONGEST_CHAIN; line = line->caller) {
            text_format(page, "%s%s ", depth++ ? " ← " : "", escaped(page, line->function));
            add_link(page, profile, line->file, line->line);
        }
        text_format(page, "</div>\n");
    }
    text_format(page, "</table>\n");
}

static void add_functions(Text *page, const IsomarchProfile *profile) {
    text_format(page, "<h2>Functions" COUNTED "</h2>\n<table id=\"functions\"><tr><th class=\"number\">Self"
                      "<th class=\"number\">Total<th>Function<th>File\n");
    for (size_t i = 0; i < profile->function_count; i++) {
        const IsomarchFunctionCost *function = &profile->functions[i];
        text_format(page, "<tr>");
        add_share(page, function->self);
        add_share(page, function->total);
        text_format(page, "<td><code>%s</code><td class=\"note\">%s\n", escaped(page, function->name),
                    escaped(page, function->file));
    }
    text_format(page, "</table>\n");
}

static void add_source_line(Text *page, const IsomarchProfile *profile, size_t file, int number,
                            const char *text) {
    const char *name = profile->files[file].name;
    IsomarchLineCost cost = {};
    for (size_t i = 0; i < profile->line_count; i++)
        if (profile->lines[i].line == number && !strcmp(profile->lines[i].file, name))
            cost = profile->lines[i];
    text_format(page, "<tr id=\"f%zu-%d\">", file, number);
    add_share(page, cost.self);
    add_share(page, cost.total);
    text_format(page, "<td class=\"line\">%d<td><code>%s</code>", number,
                escaped(page, arena_string(page->arena, text, strcspn(text, "\n"))));
    for (const IsomarchFlaw *flaw = profile->flaws.items; flaw < profile->flaws.items + profile->flaws.count;
         flaw++)
        if (flaw->line == number && !strcmp(flaw->file, name))
            text_format(page, "<div class=\"flaw\">%s</div>", flaw->message);
    text_format(page, "\n");
}

static void add_source(Text *page, const IsomarchProfile *profile, size_t file) {
    text_format(page,
                "<h2>%s" COUNTED
                "</h2>\n<table class=\"source\"><tr><th class=\"number\">Self<th class=\"number\">"
                "Total<th><th>\n",
                escaped(page, profile->files[file].name));
    int number = 1;
    for (const char *text = profile->files[file].text; *text; text += *text == '\n') {
        add_source_line(page, profile, file, number++, text);
        text += strcspn(text, "\n");
    }
    text_format(page, "</table>\n");
}

bool isomarch_profile_save_report(const IsomarchProfile *profile, const char *path, IsomarchError *error) {
    Arena arena = {};
    Text page = {.arena = &arena};
    add_summary(&page, profile);
    add_stages(&page, profile);
    add_lines(&page, profile);
    add_maps(&page, profile);
    add_sweep(&page, &profile->sweep);
    add_flaws(&page, profile);
    add_functions(&page, profile);
    for (size_t i = 0; i < profile->file_count; i++) add_source(&page, profile, i);
    text_format(&page, "</body></html>\n");
    bool saved = file_write(path, page.chars, page.length, error);
    arena_free(&arena);
    return saved;
}
