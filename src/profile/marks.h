// A ray's march as a few kinds of shape, which can be painted over a slice or written as SVG.

#pragma once

#include "base/arena.h"
#include "isomarch/profile.h"

typedef enum MarkKind { MARK_CIRCLE, MARK_WAY, MARK_POINT, MARK_NORMAL } MarkKind;

// In pixels. A circle or a point has one place, and a line two.
typedef struct Mark {
    MarkKind kind;
    double x, y, end_x, end_y;
    double radius; // of a line, half its width
    int step;      // of a circle
} Mark;

typedef ARRAY(Mark) Marks;

// The march after `steps` steps, or part of the way through one, on the slice that a complete frame shows.
Marks marks_of_ray(Arena *arena, const IsomarchRay *ray, const IsomarchFrame *frame, double steps);
void marks_paint(const Marks *marks, uint8_t *pixels, int width, int height);
void marks_write_svg(const Marks *marks, const IsomarchRay *ray, Text *text);
