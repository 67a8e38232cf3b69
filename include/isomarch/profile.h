// Where a scene's time goes, what is wrong with its field, and how a ray finds its surface (docs/profile.md).
//
// Figures are counted unless they are said to be timed. Work is the operations that really ran, each weighted
// by its usual cost: a sum is 1, a division 6 and a square root 9, and on the CPU waits add to that. A share
// is a part of the whole frame's work, from 0 to 1. Every call here replaces the picture that the scene last
// drew.

#ifndef ISOMARCH_PROFILE_H
#define ISOMARCH_PROFILE_H

#include "isomarch/isomarch.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Flaws of the field ----

typedef enum IsomarchFlawKind {
    ISOMARCH_FLAW_NAN,
    ISOMARCH_FLAW_SLOPE, // it changes faster than a distance can, so it may overestimate by that factor
    ISOMARCH_FLAW_JUMP,
} IsomarchFlawKind;

// What one line does wrong. The scene owns the strings.
typedef struct IsomarchFlaw {
    IsomarchFlawKind kind;
    int line;
    const char *file, *function;
    double size;    // the steepest slope, or the largest jump
    float point[3]; // where that is
    double share;   // of the points tried, or for a jump, of the lines of sight
    char message[256];
} IsomarchFlaw;

enum { ISOMARCH_MAX_FLAWS = 9 };

typedef struct IsomarchFlaws {
    IsomarchFlaw items[ISOMARCH_MAX_FLAWS]; // by kind, and then the most widespread first
    size_t count;
} IsomarchFlaws;

// Samples the field round the frame's target, as far out as its eye. A shader that is drawn as it is has
// none.
bool isomarch_scene_find_flaws(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchFlaws *flaws,
                               IsomarchError *error);

// ---- Profiles ----

// Primary rays, normals, shadows, occlusion and shading; or the passes of a Shadertoy shader.
typedef struct IsomarchStageCost {
    const char *name;
    double calls; // of the distance function, a pixel; for a shader, rounds of loops
    double share;
    double milliseconds; // that share of the timed frame
} IsomarchStageCost;

typedef struct IsomarchLineCost {
    const char *file, *function;
    int line;
    const char *text;
    double self;  // the share of the line itself, with the built-in code that it calls
    double total; // with all that it calls
    const struct IsomarchLineCost *caller; // the line through which most of that is reached, or NULL
} IsomarchLineCost;

typedef struct IsomarchFunctionCost {
    const char *file, *name;
    double self, total;
} IsomarchFunctionCost;

typedef struct IsomarchSourceFile {
    const char *name, *text;
} IsomarchSourceFile;

enum { ISOMARCH_STEP_BINS = 32 };

// Of the textbook loop along each pixel's centre ray; for a shader, rounds of loops.
typedef struct IsomarchStepCounts {
    const float *map; // NULL if the picture has no rays
    double mean;
    int median, percentile_99, most;
    size_t exhausted;                // rays that used every step allowed
    size_t bins[ISOMARCH_STEP_BINS]; // pixels; bin i has from i * bin_width steps
    int bin_width;
} IsomarchStepCounts;

typedef enum IsomarchSetting {
    ISOMARCH_SETTING_STEPS,
    ISOMARCH_SETTING_FAR,
    ISOMARCH_SETTING_TOLERANCE,
    ISOMARCH_SETTING_COUNT
} IsomarchSetting;

// The frame drawn with other settings.
typedef struct IsomarchTrial {
    double settings[ISOMARCH_SETTING_COUNT];
    double milliseconds; // timed
    double error;        // the share of the pixels that change visibly
} IsomarchTrial;

enum { ISOMARCH_TRIALS = 6 };
#define ISOMARCH_KEPT_ERROR 0.001 // a trial with no more error than this keeps the picture

typedef struct IsomarchSweep {
    int width, height; // of the trials, which are smaller than a slow frame; 0 if there was no sweep
    IsomarchTrial trials[ISOMARCH_SETTING_COUNT][ISOMARCH_TRIALS]; // each row starts with the frame's own
    bool has_cheaper;
    IsomarchTrial cheapest; // that keeps the picture, at full size
} IsomarchSweep;

// Maps and the picture have the top row first. It does not depend on the scene, once made.
typedef struct IsomarchProfile {
    IsomarchFrame frame; // with each default written out
    IsomarchSceneInfo scene;
    const char *device;
    const uint8_t *picture; // RGBA

    double work;           // a pixel
    const float *work_map; // what pixels share is spread over them
    double renderer_share; // of the work that belongs to no line of the scene
    const IsomarchStageCost *stages;
    const IsomarchLineCost *lines;         // those that do any work, the highest `self` first
    const IsomarchFunctionCost *functions; // likewise
    const IsomarchSourceFile *files;       // that hold the lines
    size_t stage_count, line_count, function_count, file_count;

    // The rest is zero with `counts_only`.
    double milliseconds, fastest, slowest; // timed: the median frame, and the range
    int frames;                            // that were timed
    double budget;
    IsomarchStepCounts steps;
    IsomarchSweep sweep;
    IsomarchFlaws flaws;
    const char *advice[3]; // sentences
    size_t advice_count;
} IsomarchProfile;

typedef struct IsomarchProfileOptions {
    bool counts_only; // stages, lines and functions alone, as an editor wants them
    int frames;       // to time; default: as many as take 0.3 s, up to 15
    double budget;    // the milliseconds that a frame may take, for the report; default: none
    IsomarchProgress progress;
} IsomarchProfileOptions;

// Profiles a whole frame of up to 2^25 pixels, which by default has one sample. `options` may be NULL.
IsomarchProfile *isomarch_profile_create(IsomarchScene *scene, const IsomarchFrame *frame,
                                         const IsomarchProfileOptions *options, IsomarchError *error);
void isomarch_profile_destroy(IsomarchProfile *profile);
// One HTML page that needs nothing else.
bool isomarch_profile_save_report(const IsomarchProfile *profile, const char *path, IsomarchError *error);
// The scale of the heat maps and of the steps pass, from 0 to 1. It only gets lighter, so it reads without
// colour vision.
void isomarch_heat_color(double heat, uint8_t rgb[3]);

// ---- Rays and slices ----

typedef enum IsomarchRayEnd { ISOMARCH_RAY_HIT, ISOMARCH_RAY_MISSED, ISOMARCH_RAY_EXHAUSTED } IsomarchRayEnd;

enum { ISOMARCH_KEPT_STEPS = 1024 };

typedef struct IsomarchRay {
    float origin[3], direction[3];

    // What the textbook loop finds.
    IsomarchRayEnd end;
    float travelled;
    float normal[3]; // zero unless it hits
    int step_count;
    float distances[ISOMARCH_KEPT_STEPS]; // the field at each of the first steps
} IsomarchRay;

// Sets the origin and direction of a pixel's ray. In a slice, it goes from that pixel towards the target.
bool isomarch_scene_aim_ray(IsomarchScene *scene, const IsomarchFrame *frame, int x, int y, IsomarchRay *ray,
                            IsomarchError *error);
// Fills in the rest, with the frame's time, tolerance and limits.
bool isomarch_scene_march_ray(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchRay *ray,
                              IsomarchError *error);
// A camera whose slice holds a marched ray. It faces as nearly along `facing` as it can; with NULL, its plane
// is upright.
IsomarchCamera isomarch_ray_camera(const IsomarchRay *ray, const IsomarchFrame *frame, const float facing[3]);

// The distance between the contours of the frame's slice.
double isomarch_slice_band_width(const IsomarchFrame *frame);
// The frame's slice pass as RGBA bytes, with the march drawn over it. `ray` may be NULL.
bool isomarch_scene_draw_slice(IsomarchScene *scene, const IsomarchFrame *frame, const IsomarchRay *ray,
                               uint8_t *pixels, IsomarchError *error);
// Whether the path names a PNG or SVG file, or for a ray, a GIF, MP4 or WebM animation.
bool isomarch_slice_validate_path(const char *path, bool has_ray, IsomarchError *error);
// The same picture, of up to 2^25 pixels, as such a file. `progress` may be NULL.
bool isomarch_scene_save_slice(IsomarchScene *scene, const IsomarchFrame *frame, const IsomarchRay *ray,
                               const char *path, const IsomarchProgress *progress, IsomarchError *error);

#ifdef __cplusplus
}
#endif

#endif
