// isomarch: compiles a signed distance function written in GLSL, and draws or evaluates it. mesh.h makes
// meshes, sequence.h video, and export.h web pages.
//
//     IsomarchError error;
//     IsomarchSceneOptions options = {.path = "scene.glsl"};
//     IsomarchFrame frame = {0};
//     IsomarchDevice *device = isomarch_device_create(&(IsomarchDeviceOptions){0}, &error);
//     IsomarchScene *scene = isomarch_scene_create(device, &options, &error);
//     isomarch_scene_find_camera(scene, &frame, &frame.camera, &error);
//     isomarch_scene_save_image(scene, &frame, "scene.png", NULL, &error);
//     isomarch_scene_destroy(scene);
//     isomarch_device_destroy(device);
//
// Options. In every options struct, zero means the default. No pointer in one is kept after the call.
//
// Errors. A call that can fail returns false or NULL and fills in its IsomarchError. The library never
// prints, and installs no signal handler.
//
// Threads. A device may be shared between threads, and must outlive its scenes. A scene is used by one
// thread at a time, which need not be the one that created it. Callbacks run on the caller's thread.
//
// Processes. Compiling a scene forks a short-lived child, so that no text can crash the caller, who may
// therefore see a SIGCHLD.

#ifndef ISOMARCH_H
#define ISOMARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOMARCH_VERSION "0.1.0"

// One or more lines, each "file:line: error: ...", "file: error: ..." or "error: ...", with no final newline.
typedef struct IsomarchError {
    char message[4096];
} IsomarchError;

// Hears how much of a long job is done, from 0 to 1, on the caller's thread. Returning false cancels the job.
typedef struct IsomarchProgress {
    bool (*report)(void *user, double fraction);
    void *user;
} IsomarchProgress;

// ---- Devices ----

typedef struct IsomarchDevice IsomarchDevice;

typedef enum IsomarchDeviceKind {
    ISOMARCH_DEVICE_AUTO, // a real GPU, else the CPU; never a software Vulkan driver
    ISOMARCH_DEVICE_CPU,
    ISOMARCH_DEVICE_GPU, // any Vulkan device
} IsomarchDeviceKind;

typedef struct IsomarchDeviceOptions {
    IsomarchDeviceKind kind;
    int threads;     // default: every core that the process may use
    const char *cpu; // a processor as LLVM names it, such as "haswell"; default: the host
    bool no_cache;   // neither read nor write compiled code under $XDG_CACHE_HOME/isomarch
} IsomarchDeviceOptions;

IsomarchDevice *isomarch_device_create(const IsomarchDeviceOptions *options, IsomarchError *error);
void isomarch_device_destroy(IsomarchDevice *device);
const char *isomarch_device_name(const IsomarchDevice *device);
// ISOMARCH_DEVICE_CPU or ISOMARCH_DEVICE_GPU.
IsomarchDeviceKind isomarch_device_kind(const IsomarchDevice *device);

typedef struct IsomarchDeviceInfo {
    char name[320];
    IsomarchDeviceKind kind; // ISOMARCH_DEVICE_CPU or ISOMARCH_DEVICE_GPU
    bool is_software;        // a Vulkan driver that runs on the CPU
} IsomarchDeviceInfo;

// Describes up to `capacity` devices, and returns how many: the CPU, then Vulkan's in order of preference.
size_t isomarch_device_list(IsomarchDeviceInfo *devices, size_t capacity);

// ---- Scenes ----

typedef struct IsomarchScene IsomarchScene;

typedef struct IsomarchSceneOptions {
    const char *path;                       // the file to read; with `source`, just its name in messages
    const char *source;                     // GLSL text, in place of the file's
    const char *entry;                      // the distance function; default: found by name or by its calls
    const char *const *include_directories; // ends with NULL
    const char *const *definitions;         // each "NAME" or "NAME=VALUE"; ends with NULL
    bool lift;                   // use a Shadertoy shader's distance function, in place of its own picture
    bool stereo;                 // draw a Shadertoy shader's mainVR, or lift if it has none
    const char *channels[4];     // PNG or JPEG files for iChannel0 to iChannel3
    const char *media_directory; // where to look for the files that a Shadertoy shader names
    const char *preset;          // of a Fragmentarium file; default: the one called Default
    bool no_cache;               // as a device's, which also implies it
    // Hears a line "file: note: ..." about anything that is replaced or left out.
    void (*on_note)(void *user, const char *message);
    // Hears the path of each file that the compile reads, even if it then fails.
    void (*on_file)(void *user, const char *path);
    void *user;
} IsomarchSceneOptions;

IsomarchScene *isomarch_scene_create(IsomarchDevice *device, const IsomarchSceneOptions *options,
                                     IsomarchError *error);
void isomarch_scene_destroy(IsomarchScene *scene);

typedef struct IsomarchSceneInfo {
    const char *entry; // the distance function, with the part of its result in use: "sdf", "map.x"
    const char *file;  // where it is defined
    int line;
    int operations;     // scalar operations in it, with calls inlined
    bool is_flat;       // it takes a vec2: z is ignored, and its picture is the slice pass
    bool uses_time;     // its shape or its look does
    bool has_camera;    // it has a camera function
    bool moves_camera;  // its camera function uses time
    bool is_shader;     // a Shadertoy shader, drawn as it is: it has only a colour pass, and no field
    bool has_memory;    // its buffers feed back, so a change of size starts it again
    bool uses_keyboard; // it has the keyboard for a channel
    bool has_vr;        // it has mainVR, which the entry "mainVR" draws through the frame's camera
} IsomarchSceneInfo;

IsomarchSceneInfo isomarch_scene_info(const IsomarchScene *scene);
// The distance function as IR text (docs/ir.md). The scene owns the string.
const char *isomarch_scene_ir(IsomarchScene *scene);

// ---- Parameters: the scene's own uniforms ----

typedef enum IsomarchParameterType {
    ISOMARCH_PARAMETER_FLOAT,
    ISOMARCH_PARAMETER_INT,
    ISOMARCH_PARAMETER_BOOL,
} IsomarchParameterType;

typedef struct IsomarchParameter {
    const char *name;
    IsomarchParameterType type;
    int components;    // 1 to 4
    double value[4];   // now
    double initial[4]; // as the source gives it
    bool has_range;    // from a comment such as // [0.1, 2]
    double minimum, maximum;
    bool is_color; // from the comment // [color]
} IsomarchParameter;

// The table stays valid, and follows isomarch_scene_set, until the scene is destroyed.
const IsomarchParameter *isomarch_scene_parameters(const IsomarchScene *scene, size_t *count);
// Takes one value for each component, or one for all of them.
bool isomarch_scene_set(IsomarchScene *scene, const char *name, const double *values, int count,
                        IsomarchError *error);

// ---- Pictures ----

enum { ISOMARCH_MAX_IMAGE_SIDE = 65536, ISOMARCH_MAX_SAMPLES = 65536, ISOMARCH_MAX_STEPS = 65536 };

typedef enum IsomarchProjection {
    ISOMARCH_PROJECTION_DEFAULT, // perspective
    ISOMARCH_PROJECTION_PERSPECTIVE,
    ISOMARCH_PROJECTION_ORTHOGRAPHIC, // parallel rays; the target is as large as in perspective
    ISOMARCH_PROJECTION_PANORAMA,     // 360 by 180 degrees, equirectangular, with the target in the middle
} IsomarchProjection;

// Space is right-handed.
typedef struct IsomarchCamera {
    float eye[3], target[3];
    float fov; // vertical, in degrees; default 45
    float far; // where rays give up; default: 20, or more for an eye far from its target

    float up[3]; // default +y; it need not be square to the line of sight
    IsomarchProjection projection;
    float aperture; // the radius of the lens, for depth of field
    float focus;    // the distance that is sharp; default: the target's
    float shutter;  // how many seconds the picture spans, centred on its time, for motion blur
} IsomarchCamera;

typedef enum IsomarchShading {
    ISOMARCH_SHADING_DEFAULT, // the scene's choice of the next two
    ISOMARCH_SHADING_DIRECT,  // the scene's look, in real time
    ISOMARCH_SHADING_PATH,    // the scene's look, path traced
    ISOMARCH_SHADING_CLAY,    // the look of a scene that sets none
    ISOMARCH_SHADING_NORMALS, // normals as colours
    ISOMARCH_SHADING_GLOW,    // brighter for each step that a ray takes
} IsomarchShading;

typedef enum IsomarchPass {
    ISOMARCH_PASS_COLOR,  // 3 channels of linear light
    ISOMARCH_PASS_DEPTH,  // 1: the distance along the pixel's centre ray, infinity on a miss
    ISOMARCH_PASS_NORMAL, // 3: a unit vector in world space, zero on a miss
    ISOMARCH_PASS_STEPS,  // 1: steps of the plain loop along the pixel's centre ray
    ISOMARCH_PASS_SLICE,  // 3: the field, in bands of colour, on the plane that faces the eye through its
                          // target
} IsomarchPass;

// In pixels from the top left.
typedef struct IsomarchRegion {
    int x, y, width, height;
} IsomarchRegion;

// The mouse and the keyboard, for a Shadertoy shader. Each count goes up at every press and every release,
// and wraps, so it is odd while the button is held, and no tap is lost between frames.
typedef struct IsomarchInput {
    float pointer[2],
        click[2];             // the last drag's end and start, in shares of the picture from its bottom left
    uint8_t key_changes[256]; // by JavaScript's keyCode
    uint8_t button_changes;
    // Buffers advance one frame at each change of time or input. Otherwise they are run 60 times a second
    // from 0.
    bool is_live;
    uint8_t reserved[2]; // zero
} IsomarchInput;

// How a picture holds two eyes (docs/vr.md). Its width and height are those of the whole.
typedef enum IsomarchStereoLayout {
    ISOMARCH_STEREO_OFF,
    ISOMARCH_STEREO_SIDE_BY_SIDE, // the left eye on the left
    ISOMARCH_STEREO_OVER_UNDER,   // the left eye above
    ISOMARCH_STEREO_ANAGLYPH,     // the left eye in red, and the right in green and blue
} IsomarchStereoLayout;

// A view as a headset gives it. Unturned, it looks along -z with +y up.
typedef struct IsomarchEye {
    float position[3];
    float orientation[4];        // a quaternion, with its real part last
    float left, right, down, up; // the picture's edges, in radians; left and down are usually negative
} IsomarchEye;

typedef struct IsomarchStereo {
    IsomarchStereoLayout layout;
    float ipd; // between the eyes, which sit either side of the camera's; default: 0.064 times the scene's
               // scale
    float
        foveation;  // how much detail to give up away from the gaze, with one eye or two: 1 is hard to notice
    float gaze[3];  // a direction; default: to the camera's target
    int is_tracked; // the next takes the place of the camera's position, direction and field of view
    IsomarchEye eyes[2];
} IsomarchStereo;

typedef struct IsomarchFrame {
    int width, height;     // default 1280 by 720
    IsomarchRegion region; // the part to draw, equal to that part of the whole; default: all
    IsomarchCamera camera;
    float time;       // iTime, in seconds
    float frame_rate; // gives iFrame, iTimeDelta and iFrameRate; default 60
    IsomarchPass pass;
    IsomarchShading shading;
    bool transparent; // the colour pass gets alpha in place of the background
    int samples;      // rays a pixel in the colour pass; default 5, 64 with blur, 128 path traced; 1 is the
                      // pixel's centre
    int first_sample; // above 0, refines the last picture, drawn alike with this many samples, to `samples`
    int steps;        // a ray's limit; default 512
    float tolerance;  // how near the surface is a hit, in pixels; default 0.5
    bool plain;       // the textbook loop, with every acceleration off
    IsomarchInput input;
    IsomarchStereo stereo;
} IsomarchFrame;

// How many of the scene's units a viewer takes for a metre: 1, unless the target is under 1 or over 8 away.
float isomarch_camera_scale(const IsomarchCamera *camera);

// The frame with each default written out.
IsomarchFrame isomarch_frame_complete(const IsomarchFrame *frame);
// The same, with the samples that suit the scene's own choice of shading.
IsomarchFrame isomarch_scene_complete_frame(IsomarchScene *scene, const IsomarchFrame *frame);
// The whole frame without stereo, at the size of one eye's picture. One that has no stereo stays as it is.
IsomarchFrame isomarch_frame_of_eye(const IsomarchFrame *frame);
// The pass's channels, and alpha if the picture has it.
int isomarch_frame_channels(const IsomarchFrame *frame);

// Probes the field at the frame's time. Fails if it is NaN everywhere, or a loop in it never ends.
bool isomarch_scene_check(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error);
// Passes the frame's camera through the scene's isomarch_camera function, if it has one, at the frame's time.
IsomarchCamera isomarch_scene_adjust_camera(IsomarchScene *scene, const IsomarchFrame *frame);
// The scene's own camera. Unless that sets the eye, it shows the scene whole, for the frame's size, lens and
// time.
bool isomarch_scene_find_camera(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchCamera *camera,
                                IsomarchError *error);
// The camera that isomarch_scene_find_camera passes to isomarch_scene_adjust_camera, for a caller who adjusts
// it at many times. Its eye is NaN if the scene sets that.
bool isomarch_scene_find_viewpoint(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchCamera *camera,
                                   IsomarchError *error);

// Compiles now what drawing such a frame would compile on first use.
bool isomarch_scene_prepare(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error);
// Draws the frame's region into the device's memory. `milliseconds`, unless NULL, gets the device's time for
// it.
bool isomarch_scene_draw(IsomarchScene *scene, const IsomarchFrame *frame, double *milliseconds,
                         IsomarchError *error);
// Copy out the region last drawn, top row first: the pass's channels, or sRGB bytes as a screen shows them.
bool isomarch_scene_read_floats(IsomarchScene *scene, float *pixels, IsomarchError *error);
bool isomarch_scene_read_rgba8(IsomarchScene *scene, uint8_t *pixels, IsomarchError *error);

// Draws a whole frame into a PNG, EXR or PFM file, as the extension says, a band at a time. On failure an
// existing file is left as it was. `progress` may be NULL.
bool isomarch_scene_save_image(IsomarchScene *scene, const IsomarchFrame *frame, const char *path,
                               const IsomarchProgress *progress, IsomarchError *error);

// ---- Numbers ----

typedef struct IsomarchEvaluation {
    float time;
    bool gradient; // four results a point, the distance and then its exact gradient, in place of one
} IsomarchEvaluation;

// `points` holds x, y and z of `count` points. The picture last drawn is not disturbed.
bool isomarch_scene_evaluate(IsomarchScene *scene, const IsomarchEvaluation *evaluation, const float *points,
                             size_t count, float *results, IsomarchError *error);
// The same, streamed from a NumPy file of shape (N, 3) to a float32 one of shape (N) or (N, 4).
bool isomarch_scene_evaluate_file(IsomarchScene *scene, const IsomarchEvaluation *evaluation,
                                  const char *points_path, const char *results_path,
                                  const IsomarchProgress *progress, IsomarchError *error);

#ifdef __cplusplus
}
#endif

#endif
