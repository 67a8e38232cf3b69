// A line is a time and then options, written as on the command line. Each option has a curve of its own,
// through the lines that name it.

#include "cli/keyframes.h"

#include "cli/curve.h"
#include "cli/stage.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { MAX_FILE_BYTES = 64 << 20 };

typedef struct CameraPart {
    const char *option;
    size_t field; // an offset in IsomarchCamera
    int components;
} CameraPart;

static const CameraPart CAMERA_PARTS[] = {
    {"--eye", offsetof(IsomarchCamera, eye), 3},     {"--target", offsetof(IsomarchCamera, target), 3},
    {"--up", offsetof(IsomarchCamera, up), 3},       {"--fov", offsetof(IsomarchCamera, fov), 1},
    {"--far", offsetof(IsomarchCamera, far), 1},     {"--aperture", offsetof(IsomarchCamera, aperture), 1},
    {"--focus", offsetof(IsomarchCamera, focus), 1},
};

// One of a camera's parts, or else a parameter.
struct Track {
    const CameraPart *part;
    const IsomarchParameter *parameter;
    CurvePoint *points;
    int count, capacity;
};

typedef struct Reader {
    Keyframes *keyframes;
    IsomarchScene *scene;
    const char *path;
    int line;
    char *rest; // of the line
    double time;
    CurveStyle style;
} Reader;

[[gnu::format(printf, 2, 3)]] static bool refuse(const Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, reader->line ? "%s:%d: error: " : "%s: error: ", reader->path, reader->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

// ---- Tracks ----

static float *field_of(IsomarchCamera *camera, const CameraPart *part) {
    return (float *)((char *)camera + part->field);
}

static Track *find_track(Keyframes *keyframes, const CameraPart *part, const IsomarchParameter *parameter) {
    for (int i = 0; i < keyframes->track_count; i++)
        if (keyframes->tracks[i].part == part && keyframes->tracks[i].parameter == parameter)
            return &keyframes->tracks[i];
    Track *track = &keyframes->tracks[keyframes->track_count++];
    *track = (Track){.part = part, .parameter = parameter};
    return track;
}

static bool add_point(const Reader *reader, Track *track, const double *values) {
    if (track->count && track->points[track->count - 1].time == reader->time)
        return refuse(reader, "%s is given twice for this time",
                      track->part ? track->part->option : track->parameter->name);
    if (track->count == track->capacity) {
        track->capacity = 2 * track->capacity + 1;
        CurvePoint *points = realloc(track->points, track->capacity * sizeof *points);
        if (!points) return refuse(reader, "out of memory");
        track->points = points;
    }
    bool is_switch = track->parameter && track->parameter->type == ISOMARCH_PARAMETER_BOOL;
    CurvePoint *point = &track->points[track->count++];
    *point = (CurvePoint){.time = reader->time, .style = is_switch ? CURVE_HOLD : reader->style};
    memcpy(point->values, values, sizeof point->values);
    return true;
}

// ---- Lines ----

static bool parse_value(const Reader *reader, const Option *option, const char *text, void *field) {
    return option->type->parse(option->type, text, field) ||
           refuse(reader, "%s takes %s, not '%s'", option->name, option->type->expected, text);
}

static bool read_camera_part(const Reader *reader, const Option *option, const CameraPart *part,
                             const char *text) {
    Arguments given = {};
    if (!parse_value(reader, option, text, (char *)&given + option->field)) return false;
    IsomarchCamera camera = stage_requested_frame(&given).camera;
    double values[CURVE_COMPONENTS] = {};
    for (int i = 0; i < part->components; i++) values[i] = field_of(&camera, part)[i];
    return add_point(reader, find_track(reader->keyframes, part, nullptr), values);
}

static bool read_setting(const Reader *reader, const Option *option, const char *text) {
    Setting setting;
    IsomarchError error;
    if (!parse_value(reader, option, text, &(SettingList){.items = &setting})) return false;
    if (!isomarch_scene_set(reader->scene, setting.name, setting.values, setting.count, &error))
        return refuse(reader, "%s", error.message + strlen("error: "));
    const IsomarchParameter *parameter = isomarch_scene_parameters(reader->scene, &(size_t){});
    while (strcmp(parameter->name, setting.name) != 0) parameter++;
    return add_point(reader, find_track(reader->keyframes, nullptr, parameter), parameter->value);
}

// "" at the end of the line. Blanks after a comma are within a word.
static char *next_word(Reader *reader) {
    char *word = reader->rest + strspn(reader->rest, BLANKS), *end = word + strcspn(word, BLANKS);
    while (*end && end[-1] == ',') end += strspn(end, BLANKS), end += strcspn(end, BLANKS);
    reader->rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static bool read_option(Reader *reader, char *word) {
    const char *name = strsep(&word, "="), *text = word ? word : next_word(reader);
    const Option *option = options;
    while (option->name && strcmp(option->name, name) != 0) option++;
    if (strcmp(name, "--set") == 0) return read_setting(reader, option, text);
    for (size_t i = 0; option->name && i < sizeof CAMERA_PARTS / sizeof *CAMERA_PARTS; i++)
        if (strcmp(name, CAMERA_PARTS[i].option) == 0)
            return read_camera_part(reader, option, &CAMERA_PARTS[i], text);
    return refuse(reader,
                  "a keyframe takes --eye, --target, --up, --fov, --far, --aperture, --focus and --set, "
                  "not '%s'",
                  name);
}

static bool read_line(Reader *reader) {
    static const ValueType seconds = {value_parse_double, .minimum = -INFINITY, .maximum = INFINITY};
    char *word = next_word(reader);
    if (!*word) return true;
    if (!seconds.parse(&seconds, word, &reader->time))
        return refuse(reader, "a keyframe starts with a time in seconds, not '%s'", word);
    if (reader->time < reader->keyframes->end)
        return refuse(reader, "%s seconds is earlier than the keyframe before", word);
    reader->keyframes->end = reader->time;
    word = next_word(reader);
    reader->style = !strcmp(word, "linear") ? CURVE_LINEAR
                    : !strcmp(word, "hold") ? CURVE_HOLD
                                            : CURVE_SMOOTH;
    if (reader->style != CURVE_SMOOTH || !strcmp(word, "smooth")) word = next_word(reader);
    for (; *word; word = next_word(reader))
        if (!read_option(reader, word)) return false;
    return true;
}

static bool read_text(Reader *reader, char *text, size_t size) {
    if (size > MAX_FILE_BYTES) return refuse(reader, "it is over %d MB", MAX_FILE_BYTES >> 20);
    if (strlen(text) != size) return refuse(reader, "not UTF-8 text: it is binary, or was saved as UTF-16");
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
    while (*text) {
        reader->line++;
        reader->rest = text;
        text += strcspn(text, "\r\n");
        size_t ending = strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
        reader->rest[strcspn(reader->rest, "#\r\n")] = '\0';
        text += ending;
        if (!read_line(reader)) return false;
    }
    reader->line = 0;
    return reader->keyframes->track_count || refuse(reader, "it has no keyframes");
}

Status keyframes_read(Keyframes *keyframes, const char *path, IsomarchScene *scene) {
    size_t parameter_count;
    isomarch_scene_parameters(scene, &parameter_count);
    size_t most_tracks = parameter_count + sizeof CAMERA_PARTS / sizeof *CAMERA_PARTS;
    *keyframes = (Keyframes){.tracks = calloc(most_tracks, sizeof(Track)), .end = -INFINITY};
    Reader reader = {.keyframes = keyframes, .scene = scene, .path = path};
    char *text = calloc(MAX_FILE_BYTES + 2, 1);
    FILE *stream = text && keyframes->tracks ? fopen(path, "rbe") : nullptr;
    size_t size = stream ? fread(text, 1, MAX_FILE_BYTES + 1, stream) : 0;
    bool read = stream && !ferror(stream) ? read_text(&reader, text, size)
                                          : refuse(&reader, "cannot read: %s", strerror(errno));
    if (stream) fclose(stream);
    free(text);
    return read ? STATUS_DONE : STATUS_FAILED;
}

void keyframes_free(Keyframes *keyframes) {
    for (int i = 0; i < keyframes->track_count; i++) free(keyframes->tracks[i].points);
    free(keyframes->tracks);
}

// ---- Values ----

bool keyframes_set_parameters(const Keyframes *keyframes, double time, IsomarchScene *scene,
                              IsomarchError *error) {
    for (int index = 0; index < keyframes->track_count; index++) {
        const Track *track = &keyframes->tracks[index];
        const IsomarchParameter *parameter = track->parameter;
        if (!parameter) continue;
        double values[CURVE_COMPONENTS];
        curve_evaluate(track->points, track->count, time, values);
        for (int i = 0; parameter->type == ISOMARCH_PARAMETER_INT && i < parameter->components; i++)
            values[i] = round(values[i]);
        if (!isomarch_scene_set(scene, parameter->name, values, parameter->components, error)) return false;
    }
    return true;
}

void keyframes_move_camera(const Keyframes *keyframes, double time, IsomarchCamera *camera) {
    for (int index = 0; index < keyframes->track_count; index++) {
        const Track *track = &keyframes->tracks[index];
        if (!track->part) continue;
        double values[CURVE_COMPONENTS];
        curve_evaluate(track->points, track->count, time, values);
        float *field = field_of(camera, track->part);
        for (int i = 0; i < track->part->components; i++) field[i] = (float)values[i];
    }
}
