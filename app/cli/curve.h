// Values that change over time, through given points.

#pragma once

enum { CURVE_COMPONENTS = 4 };

typedef enum CurveStyle { CURVE_SMOOTH, CURVE_LINEAR, CURVE_HOLD } CurveStyle;

typedef struct CurvePoint {
    double time;
    double values[CURVE_COMPONENTS];
    CurveStyle style; // of the way to the next point
} CurvePoint;

// The points are in order of time. Before the first and after the last, the values stand still.
void curve_evaluate(const CurvePoint *points, int count, double time, double *values);
