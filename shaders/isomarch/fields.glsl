// Operations on distances. Each is as good as stated when its arguments are exact, and keeps a bound a bound.

#pragma once

/// What is in either shape. Exact outside.
float field_union(float a, float b) { return min(a, b); }

/// What is in both shapes. Bound.
float field_intersection(float a, float b) { return max(a, b); }

/// What is in `a` but not in `b`. Bound.
float field_subtraction(float a, float b) { return max(a, -b); }

/// A union that fills the crease with a curve, `width` up each side. Bound.
float field_smooth_union(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap * (0.25 / max(width, 1e-20));
}

/// An intersection with its edge rounded off. Bound.
float field_smooth_intersection(float a, float b, float width) { return -field_smooth_union(-a, -b, width); }

/// A subtraction with its edge rounded off. Bound.
float field_smooth_subtraction(float a, float b, float width) { return -field_smooth_union(-a, b, width); }

/// How much of `b` there is in a smooth union, from 0 to 1, for mixing colours to match.
float field_smooth_share(float a, float b, float width) {
    return clamp(0.5 + (a - b) * (0.5 / max(width, 1e-20)), 0.0, 1.0);
}

/// A union that fills the crease with a flat strip, `width` up each side. Bound.
float field_chamfer_union(float a, float b, float width) { return min(min(a, b), 0.5 * (a + b - width)); }

/// An intersection with its edge bevelled. Bound.
float field_chamfer_intersection(float a, float b, float width) { return -field_chamfer_union(-a, -b, width); }

/// A subtraction with its edge bevelled. Bound.
float field_chamfer_subtraction(float a, float b, float width) { return -field_chamfer_union(-a, b, width); }

/// Grows a shape by `radius`, which rounds its edges. Exact outside.
float field_round(float shape, float radius) { return shape - radius; }

/// Hollows a shape, leaving what is within `thickness` of its surface. Exact outside.
float field_shell(float shape, float thickness) { return abs(shape) - thickness; }

/// Makes a slab of a 2D shape. `along` is the coordinate that the shape does not use. Exact.
float field_extrude(float shape, float along, float half_length) {
    vec2 beyond = vec2(shape, abs(along) - half_length);
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}

/// Corrects a distance measured after `space_scale` by the same factor. Exact.
float field_scale(float shape, float factor) { return shape * factor; }

/// Corrects a distance measured after `space_twist`, for a shape within `reach` of the y axis. Bound.
float field_twist(float shape, vec3 p, float rate, float reach) {
    float from_axis = length(p.xz), shear = 0.5 * abs(rate) * max(from_axis, reach);
    return max(shape / (shear + sqrt(shear * shear + 1.0)), from_axis - reach);
}

/// Corrects a distance measured after `space_bend`, for a shape within `reach` of the z axis. Bound.
float field_bend(float shape, vec3 p, float rate, float reach) {
    float from_axis = length(p.xy);
    return max(shape / (1.0 + abs(rate) * max(from_axis, reach)), from_axis - reach);
}
