// How a picture looks: the choices that a frame makes, and the scene's optional functions. Both reach the
// renderer as constants wherever they can, so that what is not used folds away.

#pragma once

#include "front/front.h"

typedef struct Planner Planner;

// The parts of a frame that are compiled into its kernels. Set it before planning a picture.
typedef struct LookStyle {
    IsomarchShading shading;
    IsomarchProjection projection;
    bool transparent, plain;
    bool stereo, foveated;
} LookStyle;

// In the order of linking: the look's defaults come from the background.
typedef enum LookHookKind {
    LOOK_BACKGROUND,
    LOOK_SETTINGS,
    LOOK_LIGHTS,
    LOOK_MATERIAL,
    LOOK_SHADE,
    LOOK_CAMERA,
    LOOK_HOOK_COUNT
} LookHookKind;

// One of the scene's optional functions.
typedef struct LookHook {
    const IrFunction *whole;  // with its defaults filled in; null if the scene leaves it out
    const IrFunction *linked; // what kernels inline in its place: constants, and a call or uniforms
} LookHook;

typedef struct Look {
    LookStyle style;
    LookHook hooks[LOOK_HOOK_COUNT];
    const IrFunction *choices; // the renderer's probe_choices, if the scene sets its look
} Look;

// What shading asks of the stages before it.
typedef struct LookNeeds {
    bool plain_march;   // it reads Hit.steps or Hit.closest, which only the plain loop defines
    bool visibility[4]; // which parts of find_visibility it reads; none in a path-traced look
} LookNeeds;

// Finds the scene's optional functions.
bool look_extract(Planner *planner, IsomarchError *error);
// As a FrontHook, for the look's part of the renderer's links.
bool look_link_call(Planner *planner, IrBuilder *builder, const char *name, const IrValue *arguments,
                    IrValue *results);
// For the present style. It lowers the shading, so ask once a plan.
LookNeeds look_needs(Planner *planner);
// Of the colour image: 3, or 4 with alpha or else with an eye's inverse depth.
static inline uint32_t look_channels(const Look *look) {
    return look->style.transparent || look->style.stereo ? 4 : 3;
}
// Whether colour is drawn as shaders/renderer/patches.glsl says.
static inline bool look_has_patches(const Look *look) {
    return (look->style.stereo || look->style.foveated) && !look->style.plain;
}

// What the scene asks of a frame. These three read the planner's uniforms, so they follow plan_set_time.
typedef struct LookChoices {
    bool path_traced, transparent;
} LookChoices;

LookChoices look_read_choices(const Planner *planner);
// Fails if a function that the host runs has a loop that does not end.
bool look_check(const Planner *planner, const IsomarchCamera *camera, IsomarchError *error);
// Passes the camera through the scene's camera function, if it has one.
void look_adjust_camera(const Planner *planner, IsomarchCamera *camera);
