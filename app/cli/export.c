// isomarch export: one web page, or one shader.

#include "cli/command.h"
#include "cli/live.h"
#include "cli/stage.h"
#include "live/exporting.h"

#include <string.h>
#include <strings.h>

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool names_a_shader(const char *path) {
    return has_extension(path, ".glsl") || has_extension(path, ".frag");
}

static Status export(const Stage *stage) {
    const Arguments *arguments = stage->arguments;
    stage_announce_entry(stage);
    IsomarchError error;
    LiveOptions live = live_options(arguments);
    IsomarchExport request = {.format = names_a_shader(arguments->output) ? ISOMARCH_EXPORT_SHADER
                                                                          : ISOMARCH_EXPORT_PAGE};
    bool saved = exporting_prepare(&live, stage->scene, &request, &error) &&
                 isomarch_export_file(&request, arguments->output, &error);
    return saved ? STATUS_DONE : status_from_error(&error);
}

static Status run(const Arguments *arguments) {
    const char *output = arguments->output;
    if (has_extension(output, ".html") || has_extension(output, ".htm") || names_a_shader(output))
        return stage_run(arguments, export);
    return status_report(STATUS_BAD_USAGE, "the output '%s' must end in .html or .glsl", output);
}

const Command command_export = {
    .name = "export",
    .summary = "write a scene as one web page, or as one shader",
    .operands = {"SCENE"},
    .output = "FILE",
    .groups = OPTIONS_OUTPUT | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "The extension of FILE picks the format. .html is a page that needs no other file\n"
                   "and no network, with a camera, sliders and WebXR; the options say how it opens.\n"
                   ".glsl is a shader to paste into Shadertoy or another engine.",
    .examples = "isomarch export scene.glsl -o page.html\n"
                "isomarch export scene.glsl -o shader.glsl --set radius=0.8",
    .run = run,
};
