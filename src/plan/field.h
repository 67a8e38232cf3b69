// A scene's distance function in the one form that the renderer knows: from x, y and z to a distance.

#pragma once

#include "front/front.h"
#include "passes/passes.h"

typedef struct Field {
    const IrFunction *function; // simplified
    IrSite site;                // whose function name says which part of the result is used, as in "map.x"
    const IrFunction *indexed;  // by pass_index_unions, once it is needed
    GroundSplit split;          // once it is needed
    bool is_flat;               // it was written for a vec2, so z is ignored
} Field;

// `uniforms` holds the scene's defaults from links->first_slot on.
bool field_extract(const FrontProgram *scene, const char *entry, const FrontLinks *links,
                   const IrWord *uniforms, Field *field, IsomarchError *error);
