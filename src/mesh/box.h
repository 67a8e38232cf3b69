// Boxes that are square to the axes.

#pragma once

#include "isomarch/mesh.h"

#include <math.h>

static inline IsomarchBox box_nowhere(void) {
    return (IsomarchBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void box_include(IsomarchBox *box, const float *point) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = point[axis] < box->low[axis] ? point[axis] : box->low[axis];
        box->high[axis] = point[axis] > box->high[axis] ? point[axis] : box->high[axis];
    }
}

static inline void box_join(IsomarchBox *box, IsomarchBox other) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = other.low[axis] < box->low[axis] ? other.low[axis] : box->low[axis];
        box->high[axis] = other.high[axis] > box->high[axis] ? other.high[axis] : box->high[axis];
    }
}

static inline IsomarchBox box_grown(IsomarchBox box, float margin) {
    for (int axis = 0; axis < 3; axis++) box.low[axis] -= margin, box.high[axis] += margin;
    return box;
}

// 0 for the box of zeros that stands for a default.
static inline float box_longest_side(const IsomarchBox *box) {
    return fmaxf(fmaxf(box->high[0] - box->low[0], box->high[1] - box->low[1]), box->high[2] - box->low[2]);
}

// How far a point is beyond the box's furthest face; negative inside.
static inline float box_excess(const IsomarchBox *box, const float *point) {
    float excess = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        float below = box->low[axis] - point[axis], above = point[axis] - box->high[axis];
        excess = below > excess ? below : excess;
        excess = above > excess ? above : excess;
    }
    return excess;
}
