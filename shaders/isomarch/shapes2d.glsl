// Shapes in the plane, centred on the origin. `field_extrude` and `space_revolve` make solids of them.

#pragma once

#include <isomarch/space.glsl>

// From the nearest point of a segment to `p`.
vec2 isomarch_from_segment(vec2 p, vec2 start, vec2 end) {
    vec2 along = end - start;
    return p - start - along * clamp(dot(p - start, along) / max(dot(along, along), 1e-30), 0.0, 1.0);
}

// Positive if `p` is to the right of the line from `start` to `end`.
float isomarch_side(vec2 p, vec2 start, vec2 end) {
    return dot(p - start, vec2(end.y - start.y, start.x - end.x));
}

// For a shape that symmetry has reduced to one edge, with the inside on its left.
float isomarch_edge(vec2 p, vec2 start, vec2 end) {
    float gap = length(isomarch_from_segment(p, start, end));
    return isomarch_side(p, start, end) < 0.0 ? -gap : gap;
}

// Folds the plane into the wedge that runs clockwise from +y through half of one of `count` sectors.
vec2 isomarch_wedge(vec2 p, int count) { return abs(space_repeat_polar(p.yx, count).yx); }

/// A disc. Exact.
float shape2d_circle(vec2 p, float radius) { return length(p) - radius; }

/// A rectangle. Exact.
float shape2d_box(vec2 p, vec2 half_size) {
    vec2 beyond = abs(p) - half_size;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

/// A rectangle of the same size, with its corners rounded off. Exact.
float shape2d_round_box(vec2 p, vec2 half_size, float rounding) {
    return shape2d_box(p, half_size - rounding) - rounding;
}

/// Everything within `radius` of a segment. Exact.
float shape2d_capsule(vec2 p, vec2 start, vec2 end, float radius) {
    return length(isomarch_from_segment(p, start, end)) - radius;
}

/// Two discs on the y axis, and what lies between them. Neither may contain the other. Exact.
float shape2d_tapered_capsule(vec2 p, float bottom_radius, float top_radius, float half_height) {
    p = vec2(abs(p.x), p.y + half_height);
    float sine = (bottom_radius - top_radius) / (2.0 * half_height);
    // The nearest of the discs in between is the one whose tangent point faces p.
    float height = clamp(p.y - p.x * sine * inversesqrt(max(1.0 - sine * sine, 1e-12)), 0.0, 2.0 * half_height);
    return length(vec2(p.x, p.y - height)) - (bottom_radius - sine * height);
}

/// A triangle with any corners, in either order. Exact.
float shape2d_triangle(vec2 p, vec2 a, vec2 b, vec2 c) {
    vec2 u = isomarch_from_segment(p, a, b), v = isomarch_from_segment(p, b, c), w = isomarch_from_segment(p, c, a);
    float gap = sqrt(min(dot(u, u), min(dot(v, v), dot(w, w))));
    vec3 sides = vec3(isomarch_side(p, a, b), isomarch_side(p, b, c), isomarch_side(p, c, a));
    sides *= isomarch_side(c, a, b);
    return min(sides.x, min(sides.y, sides.z)) > 0.0 ? -gap : gap;
}

/// A diamond with its corners on the axes. Exact.
float shape2d_rhombus(vec2 p, vec2 half_size) {
    return isomarch_edge(abs(p), vec2(half_size.x, 0), vec2(0, half_size.y));
}

/// A trapezoid that is symmetric about the y axis. Exact.
float shape2d_trapezoid(vec2 p, float bottom_half_width, float top_half_width, float half_height) {
    p.x = abs(p.x);
    vec2 bottom = vec2(bottom_half_width, -half_height), top = vec2(top_half_width, half_height);
    vec2 from_side = isomarch_from_segment(p, bottom, top);
    vec2 from_end = vec2(max(p.x - (p.y < 0.0 ? bottom.x : top.x), 0.0), abs(p.y) - half_height);
    float gap = sqrt(min(dot(from_side, from_side), dot(from_end, from_end)));
    return max(from_end.y, isomarch_side(p, bottom, top)) < 0.0 ? -gap : gap;
}

/// A star with one point on +y. Exact.
float shape2d_star(vec2 p, int points, float outer_radius, float inner_radius) {
    float angle = radians(180.0) / float(points);
    return isomarch_edge(isomarch_wedge(p, points), inner_radius * vec2(sin(angle), cos(angle)),
                         vec2(0, outer_radius));
}

/// A regular polygon with its corners at `radius`, and one of them on +y. Exact.
float shape2d_polygon(vec2 p, int sides, float radius) {
    return shape2d_star(p, sides, radius, radius * cos(radians(180.0) / float(sides)));
}

/// A plus sign. Exact.
float shape2d_cross(vec2 p, float half_length, float half_width) {
    p = abs(p);
    vec2 beyond = vec2(max(p.x, p.y) - half_length, min(p.x, p.y) - half_width);
    float to_notch = length(vec2(min(max(p.x, p.y) - half_width, 0.0), beyond.y));
    return length(max(beyond, 0.0)) - (beyond.y < 0.0 ? clamp(-beyond.x, 0.0, to_notch) : 0.0);
}

/// Everything within `thickness` of an arc that runs `half_angle` to each side of +y. Exact.
float shape2d_arc(vec2 p, float radius, float half_angle, float thickness) {
    p.x = abs(p.x);
    vec2 end = vec2(sin(half_angle), cos(half_angle));
    return (isomarch_side(p, vec2(0), end) > 0.0 ? length(p - radius * end) : abs(length(p) - radius)) - thickness;
}

/// A slice of a disc, `half_angle` to each side of +y. Exact.
float shape2d_sector(vec2 p, float radius, float half_angle) {
    p.x = abs(p.x);
    float to_edge = isomarch_edge(p, vec2(0), radius * vec2(sin(half_angle), cos(half_angle)));
    return max(to_edge, length(p) - radius);
}

/// The part of a disc above the line y = `cut`. Exact.
float shape2d_dome(vec2 p, float radius, float cut) {
    p.x = abs(p.x);
    vec2 corner = vec2(sqrt(radius * radius - cut * cut), cut);
    bool faces_corner = p.x > corner.x && isomarch_side(p, vec2(0), corner) > 0.0;
    float below = cut - p.y, beyond = length(p) - radius;
    return faces_corner ? length(p - corner) : below > 0.0 && p.x <= corner.x ? below : max(below, beyond);
}

/// The overlap of two discs, with its tips on the x axis. It is no taller than it is wide. Exact.
float shape2d_lens(vec2 p, vec2 half_size) {
    p = abs(p);
    float radius = 0.5 * dot(half_size, half_size) / half_size.y;
    vec2 centre = vec2(0, half_size.y - radius), tip = vec2(half_size.x, 0);
    return isomarch_side(p, centre, tip) > 0.0 ? length(p - tip) : length(p - centre) - radius;
}

/// An ellipse. Bound.
float shape2d_ellipse(vec2 p, vec2 radii) {
    return max((length(p / radii) - 1.0) * min(radii.x, radii.y), length(p) - max(radii.x, radii.y));
}

/// A wheel with straight-sided teeth, one of them on +y. Exact.
float shape2d_gear(vec2 p, int teeth, float outer_radius, float inner_radius) {
    p = isomarch_wedge(p, teeth);
    float angle = radians(180.0) / float(teeth);
    vec2 tip = outer_radius * vec2(sin(0.3 * angle), cos(0.3 * angle));
    vec2 root = inner_radius * vec2(sin(0.65 * angle), cos(0.65 * angle));
    float radius = length(p), to_flank = length(isomarch_from_segment(p, root, tip));
    bool over_tip = isomarch_side(p, vec2(0), tip) < 0.0, over_root = isomarch_side(p, vec2(0), root) > 0.0;
    float beyond = radius - (over_tip ? outer_radius : inner_radius);
    if (!over_tip && !over_root) return isomarch_side(p, root, tip) < 0.0 ? -to_flank : to_flank;
    return clamp(beyond, -to_flank, to_flank);
}
