// How a picture looks: the choices that a frame makes, and the scene's optional functions. Both reach the
// renderer as constants wherever they can, so that what is not used folds away.

#pragma once

#include "front/front.h"

typedef struct Planner Planner;

// The parts of a frame that are compiled into its kernels. Set it before planning a picture.
typedef struct LookStyle {
    IsomarchShading shading;
    IsomarchProjection projection;
    bool transparent;
} LookStyle;

typedef struct Look {
    LookStyle style;
} Look;

// What shading asks of the stages before it.
typedef struct LookNeeds {
    bool plain_march; // it reads Hit.steps or Hit.closest, which only the plain loop defines
    bool visibility;  // it reads what find_visibility gives, which a path-traced look does not
} LookNeeds;

// Finds the scene's optional functions.
bool look_extract(Planner *planner, IsomarchError *error);
// As a FrontHook, for the look's part of shaders/renderer/links.glsl.
bool look_link_call(Planner *planner, IrBuilder *builder, const char *name, const IrValue *arguments,
                    IrValue *results);
// For the present style. It lowers the shading, so ask once a plan.
LookNeeds look_needs(Planner *planner);
// Of the colour image: 3, or 4 with alpha.
static inline uint32_t look_channels(const Look *look) { return look->style.transparent ? 4 : 3; }
