// The profile's summary, which fits on one screen.

#include "cli/profile_output.h"

#include <string.h>

enum { TOP_LINES = 6, TOP_FUNCTIONS = 4, EXCERPT_BYTES = 64 };

void profile_print_flaws(const IsomarchFlaws *flaws, FILE *stream) {
    for (const IsomarchFlaw *flaw = flaws->items; flaw < flaws->items + flaws->count; flaw++)
        fprintf(stream, "%s:%d: warning: %s\n", flaw->file, flaw->line, flaw->message);
}

static void print_stages(const IsomarchProfile *profile) {
    printf("\nStages: counted, with the timed frame shared out by work\n  %-10s %20s %7s %9s\n", "",
           profile->scene.is_shader ? "loop rounds a pixel" : "calls a pixel", "work", "ms");
    for (const IsomarchStageCost *stage = profile->stages; stage < profile->stages + profile->stage_count;
         stage++)
        printf("  %-10s %20.2f %6.1f%% %9.2f\n", stage->name, stage->calls, 100 * stage->share,
               stage->milliseconds);
    const IsomarchStepCounts *steps = &profile->steps;
    if (steps->most)
        printf("  %s: mean %.1f, median %d, 99%% up to %d, most %d\n",
               profile->scene.is_shader ? "Loop rounds" : "Steps in the textbook loop", steps->mean,
               steps->median, steps->percentile_99, steps->most);
}

// Source text must not command the terminal.
static void print_excerpt(const char *text) {
    for (int i = 0; text[i] && i < EXCERPT_BYTES; i++)
        putchar(text[i] >= ' ' && text[i] <= '~' ? text[i] : text[i] == '\t' ? ' ' : '?');
    puts(strlen(text) > EXCERPT_BYTES ? "..." : "");
}

static void print_places(const IsomarchProfile *profile) {
    printf("\nShares of the work: counted; the renderer's own is %.1f%%\n     self   total\n",
           100 * profile->renderer_share);
    for (size_t i = 0; i < profile->line_count && i < TOP_LINES; i++) {
        const IsomarchLineCost *line = &profile->lines[i];
        printf("  %6.1f%% %6.1f%%  %s:%-4d ", 100 * line->self, 100 * line->total, line->file, line->line);
        print_excerpt(line->text);
    }
    if (profile->function_count > 1) putchar('\n');
    for (size_t i = 0; profile->function_count > 1 && i < profile->function_count && i < TOP_FUNCTIONS; i++) {
        const IsomarchFunctionCost *function = &profile->functions[i];
        printf("  %6.1f%% %6.1f%%  %s()\n", 100 * function->self, 100 * function->total, function->name);
    }
}

void profile_print_summary(const IsomarchProfile *profile) {
    const IsomarchFrame *frame = &profile->frame;
    IsomarchFrame eye = isomarch_frame_of_eye(frame);
    printf("%s at %dx%d%s, %d sample%s, on %s\n", profile->scene.file, eye.width, eye.height,
           frame->stereo.layout ? " for each eye" : "", frame->samples, frame->samples == 1 ? "" : "s",
           profile->device);
    printf("%.4g ms a frame: timed, the median of %d, from %.4g to %.4g\n", profile->milliseconds,
           profile->frames, profile->fastest, profile->slowest);
    print_stages(profile);
    print_places(profile);
    putchar('\n');
    if (profile->scene.is_shader)
        puts("This is the whole shader. --lift profiles and checks its distance function alone.");
    else if (!profile->flaws.count)
        puts("The field shows no overestimate, jump or NaN.");
    profile_print_flaws(&profile->flaws, stdout);
    for (size_t i = 0; i < profile->advice_count; i++) puts(profile->advice[i]);
}
