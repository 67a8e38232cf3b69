// A smooth curve is a monotone cubic (Fritsch and Butland 1984). It has no jumps in speed, and never
// overshoots, so a radius stays positive and a camera that has two equal keyframes stands still between them.

#include "cli/curve.h"

static double slope_after(const CurvePoint *point, int component) {
    return (point[1].values[component] - point->values[component]) / (point[1].time - point->time);
}

static double slope_at(const CurvePoint *points, int count, int index, int component) {
    if (index == 0 || index == count - 1) return 0;
    const CurvePoint *point = &points[index];
    double before = slope_after(point - 1, component), after = slope_after(point, component);
    if (before * after <= 0 || point[-1].style == CURVE_HOLD || point->style == CURVE_HOLD) return 0;
    // Next to a straight stretch it takes that speed, as far as it can without overshooting.
    if (point[-1].style == CURVE_LINEAR) return before / after < 3 ? before : 3 * after;
    if (point->style == CURVE_LINEAR) return after / before < 3 ? after : 3 * before;
    double weight = (1 + (point[1].time - point->time) / (point[1].time - point[-1].time)) / 3;
    return 1 / (weight / before + (1 - weight) / after);
}

static double interpolate(const CurvePoint *points, int count, int index, int component, double time) {
    const CurvePoint *from = &points[index];
    if (time <= from->time || index == count - 1 || from->style == CURVE_HOLD) return from->values[component];
    double span = from[1].time - from->time, along = (time - from->time) / span;
    double slope = slope_after(from, component);
    if (from->style == CURVE_SMOOTH)
        slope += (1 - along) * ((1 - along) * (slope_at(points, count, index, component) - slope) -
                                along * (slope_at(points, count, index + 1, component) - slope));
    return from->values[component] + slope * (time - from->time);
}

void curve_evaluate(const CurvePoint *points, int count, double time, double *values) {
    int index = 0;
    for (int end = count; end - index > 1;) {
        int middle = index + (end - index) / 2;
        *(points[middle].time <= time ? &index : &end) = middle;
    }
    for (int i = 0; i < CURVE_COMPONENTS; i++) values[i] = interpolate(points, count, index, i, time);
}
