// The table of options, which drives both parsing and the help, and the arguments that it fills in.

#pragma once

#include "cli/values.h"

enum { MAX_OPERANDS = 2 };

// What --stereo says. After the first come the library's layouts, at their own numbers.
typedef enum StereoChoice { STEREO_OFF, STEREO_AUTO = ISOMARCH_STEREO_ANAGLYPH + 1 } StereoChoice;

// What the command line says. As in the library, zero means the default.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, and it is grouped by meaning
typedef struct Arguments {
    const char *operands[MAX_OPERANDS]; // the scene comes first
    const char *output;
    bool help, dump_ir, gradient;
    int frames, port;

    bool json;
    double budget; // in milliseconds
    Plane plane;
    float span;
    RayChoice ray;

    double duration;
    Ratio rate, shard;
    const char *keyframes;
    bool turntable, assemble;

    const char *entry, *preset, *media, *channels[4];
    bool lift;
    bool plays_shaders; // as the command does

    TextList include_directories, definitions;
    SettingList settings;
    float time;

    int resolution, triangles;
    IsomarchBox bounds;
    float cell, offset, error, scale;
    int unit; // an IsomarchUnit
    bool z_up, no_thickening;
    int uniform, near, surface, seed;
    float spread;

    Point eye, target, up;
    float fov, far, focus;
    int projection; // an IsomarchProjection
    Amount aperture, shutter;

    Size size;
    int pass;    // an IsomarchPass
    int shading; // an IsomarchShading
    bool transparent;
    int samples, steps;
    float tolerance;
    bool plain;

    int stereo; // a StereoChoice
    float ipd, foveation;

    int device; // an IsomarchDeviceKind
    int threads;
    const char *cpu;
    bool no_cache;
} Arguments;

typedef enum OptionGroup {
    OPTIONS_GENERAL = 1 << 0, // every command has these
    OPTIONS_OUTPUT = 1 << 1,
    OPTIONS_CHECK = 1 << 2,
    OPTIONS_EVAL = 1 << 3,
    OPTIONS_BENCH = 1 << 4,
    OPTIONS_SCENE = 1 << 5,
    OPTIONS_CAMERA = 1 << 6,
    OPTIONS_PICTURE = 1 << 7,
    OPTIONS_DEVICE = 1 << 8,
    OPTIONS_STEREO = 1 << 12,
    OPTIONS_PROFILE = 1 << 20,
    OPTIONS_SLICE = 1 << 21,
    OPTIONS_VIDEO = 1 << 16,
    OPTIONS_FARM = 1 << 17,
    OPTIONS_SERVE = 1 << 18,
    OPTIONS_GRID = 1 << 24,
    OPTIONS_MESH = 1 << 25,
    OPTIONS_SAMPLE = 1 << 26,
    // Every command that reads a scene accepts these, so that a script can give them all the same.
    OPTIONS_SHARED = OPTIONS_SCENE | OPTIONS_CAMERA | OPTIONS_PICTURE | OPTIONS_DEVICE,
} OptionGroup;

typedef struct Option {
    OptionGroup group;
    const char *letter;      // "-o", or null
    const char *name;        // "--output"
    const char *placeholder; // the value's name in the help
    const ValueType *type;   // Null for a flag, whose field is a bool
    size_t field;            // an offset in Arguments
    const char *help;
} Option;

// In the order of the help. Ends with a row that has no name.
extern const Option options[];

const char *option_group_title(OptionGroup group);
