// Names screenshots, and writes the `render` command for a view.

#include "view/screenshot.h"

#include "live/support.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool screenshot_reserve(const char *scene_path, char name[NAME_MAX + 1], IsomarchError *error) {
    enum { LONGEST_STEM = 200 };
    const char *stem = file_name(scene_path), *extension = strrchr(stem, '.');
    int length = (int)(extension ? (size_t)(extension - stem) : strlen(stem));
    for (int number = 1;; number++) {
        snprintf(name, NAME_MAX + 1, "%.*s-%03d.png", length < LONGEST_STEM ? length : LONGEST_STEM, stem,
                 number);
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            close(file);
            return true;
        }
        if (errno != EEXIST) return report_error(error, "cannot create %s: %s", name, strerror(errno));
    }
}

// ---- The command ----

static bool needs_quotes(const char *word) {
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_-+=,./:@", *at)) return true;
    return !*word || *word == '='; // zsh expands a leading =
}

static void write_word(FILE *line, const char *word) {
    if (!needs_quotes(word)) {
        fputs(word, line);
        return;
    }
    fputc('\'', line);
    for (const char *at = word; *at; at++) {
        if (*at == '\'') fputs("'\\'", line);
        fputc(*at, line);
    }
    fputc('\'', line);
}

static void write_path(FILE *line, const char *before, const char *path) {
    fprintf(line, "%s %s", before, *path == '-' ? "./" : "");
    write_word(line, path);
}

static void write_text(FILE *line, const char *option, const char *text) {
    if (!text) return;
    fprintf(line, " %s ", option);
    write_word(line, text);
}

// With the fewest digits that give the same float back.
static void write_float(FILE *line, float value) {
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value == 0 ? 0.0 : value);
        if ((float)strtod(text, nullptr) == value) break;
    }
    fputs(text, line);
}

static void write_floats(FILE *line, const char *option, const float *values, int count) {
    fprintf(line, " %s", option);
    for (int i = 0; i < count; i++) {
        fputc(i == 0 ? ' ' : ',', line);
        write_float(line, values[i]);
    }
}

static void write_parameter(FILE *line, const IsomarchParameter *parameter) {
    write_text(line, "--set", parameter->name);
    for (int i = 0; i < parameter->components; i++) {
        double value = parameter->value[i];
        fputc(i == 0 ? '=' : ',', line);
        switch (parameter->type) {
        case ISOMARCH_PARAMETER_FLOAT: write_float(line, (float)value); break;
        case ISOMARCH_PARAMETER_INT: fprintf(line, "%.0f", value); break;
        case ISOMARCH_PARAMETER_BOOL: fputs(value != 0 ? "true" : "false", line); break;
        }
    }
}

static void write_camera(FILE *line, const IsomarchCamera *camera, bool overrides_scene) {
    static const char *const projection_names[] = {[ISOMARCH_PROJECTION_PERSPECTIVE] = "perspective",
                                                   [ISOMARCH_PROJECTION_ORTHOGRAPHIC] = "orthographic",
                                                   [ISOMARCH_PROJECTION_PANORAMA] = "panorama"};
    write_floats(line, "--eye", camera->eye, 3);
    write_floats(line, "--target", camera->target, 3);
    if (camera->up[0] != 0 || camera->up[1] != 0 || camera->up[2] != 0)
        write_floats(line, "--up", camera->up, 3);
    write_floats(line, "--fov", &camera->fov, 1);
    if (camera->far != 0) write_floats(line, "--far", &camera->far, 1);
    write_text(line, "--projection", projection_names[camera->projection]);
    if (camera->aperture != 0 || overrides_scene) write_floats(line, "--aperture", &camera->aperture, 1);
    if (camera->focus != 0) write_floats(line, "--focus", &camera->focus, 1);
    if (camera->shutter != 0 || overrides_scene) write_floats(line, "--shutter", &camera->shutter, 1);
}

static void write_size(FILE *line, const IsomarchFrame *frame) {
    static const char *const layout_names[] = {[ISOMARCH_STEREO_SIDE_BY_SIDE] = "side-by-side",
                                               [ISOMARCH_STEREO_OVER_UNDER] = "over-under",
                                               [ISOMARCH_STEREO_ANAGLYPH] = "anaglyph"};
    const IsomarchStereo *stereo = &frame->stereo;
    IsomarchFrame eye = isomarch_frame_of_eye(frame);
    fprintf(line, " --size %dx%d", eye.width, eye.height);
    write_text(line, "--stereo", layout_names[stereo->layout]);
    if (stereo->ipd != 0) write_floats(line, "--ipd", &stereo->ipd, 1);
    if (stereo->foveation != 0) write_floats(line, "--foveate", &stereo->foveation, 1);
}

static void write_picture(FILE *line, const IsomarchFrame *frame) {
    static const char *const shading_names[] = {[ISOMARCH_SHADING_DIRECT] = "direct",
                                                [ISOMARCH_SHADING_PATH] = "path",
                                                [ISOMARCH_SHADING_CLAY] = "clay",
                                                [ISOMARCH_SHADING_NORMALS] = "normals",
                                                [ISOMARCH_SHADING_GLOW] = "glow"};
    static const char *const pass_names[] = {[ISOMARCH_PASS_COLOR] = nullptr,
                                             [ISOMARCH_PASS_DEPTH] = "depth",
                                             [ISOMARCH_PASS_NORMAL] = "normal",
                                             [ISOMARCH_PASS_STEPS] = "steps",
                                             [ISOMARCH_PASS_SLICE] = "slice"};
    if (frame->time != 0) write_floats(line, "--time", &frame->time, 1);
    write_text(line, "--pass", pass_names[frame->pass]);
    if (frame->pass == ISOMARCH_PASS_COLOR) fprintf(line, " --samples %d", frame->samples);
    write_text(line, "--shading", shading_names[frame->shading]);
    if (frame->transparent) fputs(" --transparent", line);
    if (frame->steps != 0) fprintf(line, " --steps %d", frame->steps);
    if (frame->tolerance != 0) write_floats(line, "--tolerance", &frame->tolerance, 1);
    if (frame->plain) fputs(" --plain", line);
}

static void write_compiler_options(FILE *line, const LiveOptions *options) {
    static const char *const device_names[] = {
        [ISOMARCH_DEVICE_AUTO] = nullptr, [ISOMARCH_DEVICE_CPU] = "cpu", [ISOMARCH_DEVICE_GPU] = "gpu"};
    write_text(line, "--entry", options->scene.entry);
    write_text(line, "--preset", options->scene.preset);
    write_text(line, "--media", options->scene.media_directory);
    static const char *const channel_options[] = {"--channel0", "--channel1", "--channel2", "--channel3"};
    for (int i = 0; i < 4; i++) write_text(line, channel_options[i], options->scene.channels[i]);
    if (options->scene.lift) fputs(" --lift", line);
    for (const char *const *folder = options->scene.include_directories; folder && *folder; folder++)
        write_path(line, " -I", *folder);
    for (const char *const *definition = options->scene.definitions; definition && *definition; definition++)
        write_text(line, "-D", *definition);
    write_text(line, "--device", device_names[options->device.kind]);
    write_text(line, "--cpu", options->device.cpu);
}

char *screenshot_command(const LiveOptions *options, const IsomarchFrame *frame, bool scene_has_camera,
                         const Parameters *parameters, const char *output) {
    char *text = nullptr;
    size_t size = 0;
    FILE *line = allocated(open_memstream(&text, &size));
    write_path(line, "isomarch render", options->scene.path);
    write_path(line, " -o", output);
    write_size(line, frame);
    write_camera(line, &frame->camera, scene_has_camera);
    write_picture(line, frame);
    for (size_t i = 0; i < parameters->count; i++)
        if (parameter_is_changed(&parameters->items[i])) write_parameter(line, &parameters->items[i]);
    write_compiler_options(line, options);
    fclose(line);
    return allocated(text);
}
