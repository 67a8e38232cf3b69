// The forms of a field that has many parts, or a ground. docs/large-scenes.md and performance.md explain
// them.

#pragma once

#include "ir/ir.h"

typedef struct Planner Planner;

typedef enum FieldForm {
    FIELD_WHOLE,  // as it is written
    FIELD_EXACT,  // the same values, from the parts near the point
    FIELD_NEAR,   // the same as far out as the look can tell, and a safe step beyond that
    FIELD_FIGURE, // without its ground, which kernels compute themselves
    FIELD_FORM_COUNT
} FieldForm;

// The form that will be used if `wanted` is asked for: FIELD_WHOLE, unless the field has many parts or a
// ground.
FieldForm parts_choose_form(Planner *planner, FieldForm wanted);
// The field, in a form that parts_choose_form has given.
const IrFunction *parts_field(Planner *planner, FieldForm form);
