// Solids, centred on the origin. Those with an axis stand along y.

#pragma once

#include <isomarch/fields.glsl>
#include <isomarch/shapes2d.glsl>

// A regular polyhedron, for a point folded into the cone between the middle of a face, the middle of one of
// its edges and an end of that edge. All three are given as directions.
float isomarch_polyhedron(vec3 p, float radius, vec3 face, vec3 edge, vec3 corner) {
    face = normalize(face), edge = normalize(edge), corner = normalize(corner);
    vec3 middle = edge * dot(corner, edge), outward = normalize(edge - face * dot(edge, face));
    p -= radius * middle;
    float height = dot(p, face), across = dot(p, outward);
    float along = dot(p, normalize(corner - middle)) - radius * length(corner - middle);
    return across > 0.0 ? length(vec3(height, across, max(along, 0.0))) : height;
}

// Turns a tetrahedron that stands on a face so that its corners are four of a cube's.
vec3 isomarch_tetrahedron_to_cube(vec3 p) {
    return mat3(normalize(vec3(1, -1, 0)), normalize(vec3(1)), normalize(vec3(-1, -1, 2))) * p;
}

vec3 isomarch_from_segment(vec3 p, vec3 start, vec3 end) {
    vec3 along = end - start;
    return p - start - along * clamp(dot(p - start, along) / max(dot(along, along), 1e-30), 0.0, 1.0);
}

/// A ball. Exact.
float shape_sphere(vec3 p, float radius) { return length(p) - radius; }

/// A stretched ball. Bound.
float shape_ellipsoid(vec3 p, vec3 radii) {
    return max((length(p / radii) - 1.0) * min(radii.x, min(radii.y, radii.z)),
               length(p) - max(radii.x, max(radii.y, radii.z)));
}

/// Everything behind a plane that is `offset` from the origin along its normal. Exact.
float shape_plane(vec3 p, vec3 normal, float offset) { return dot(p, normalize(normal)) - offset; }

/// A box. Exact.
float shape_box(vec3 p, vec3 half_size) {
    vec3 beyond = abs(p) - half_size;
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

/// A box of the same size, with its edges rounded off. Exact.
float shape_round_box(vec3 p, vec3 half_size, float rounding) {
    return shape_box(p, half_size - rounding) - rounding;
}

/// The twelve edges of a box, as square bars. Exact outside.
float shape_box_frame(vec3 p, vec3 half_size, float bar_width) {
    vec3 along = abs(p) - half_size, across = max(along, -along - bar_width);
    vec3 a = max(along, 0.0) * max(along, 0.0), b = max(across, 0.0) * max(across, 0.0);
    float square = min(a.x + b.y + b.z, min(b.x + a.y + b.z, b.x + b.y + a.z));
    vec3 depths = max(along, max(across.yzx, across.zxy));
    return sqrt(square) + min(min(depths.x, min(depths.y, depths.z)), 0.0);
}

/// A ring that lies flat. Exact.
float shape_torus(vec3 p, float radius, float tube_radius) {
    return length(space_revolve(p, radius)) - tube_radius;
}

/// Part of a ring, `half_angle` to each side of +z, with round ends. Exact.
float shape_arc(vec3 p, float radius, float half_angle, float tube_radius) {
    return length(vec2(shape2d_arc(p.xz, radius, half_angle, 0.0), p.y)) - tube_radius;
}

/// A chain's link in the xy plane, with straight sides of `half_height`. Exact.
float shape_link(vec3 p, float radius, float half_height, float tube_radius) {
    return shape_torus(space_elongate(p, vec3(0, half_height, 0)).xzy, radius, tube_radius);
}

/// An endless coil that rises by `pitch` in each turn. Bound.
float shape_helix(vec3 p, float radius, float pitch, float tube_radius) {
    float from_axis = length(p.xz), turns = p.y / pitch - atan(-p.z, p.x) / radians(360.0);
    // The gap to the nearest turn is measured square to the wire's slope, which is steeper nearer the axis. That
    // change adds to the gradient, the more so in a steep coil.
    float rise = pitch / radians(360.0), run = min(from_axis, radius);
    float gap = (turns - round(turns)) * pitch * run * inversesqrt(run * run + rise * rise);
    float gradient = 1.0 + radians(180.0) * rise * rise / (rise * rise + radius * radius);
    return max((length(vec2(from_axis - radius, gap)) - tube_radius) / gradient, abs(from_axis - radius) - tube_radius);
}

/// Everything within `radius` of a segment. Exact.
float shape_capsule(vec3 p, vec3 start, vec3 end, float radius) {
    return length(isomarch_from_segment(p, start, end)) - radius;
}

/// Two balls, and the cone between them: a limb. Neither may contain the other. Exact.
float shape_tapered_capsule(vec3 p, vec3 start, vec3 end, float start_radius, float end_radius) {
    vec3 axis = normalize(end - start);
    p -= 0.5 * (start + end);
    vec2 section = vec2(length(p - axis * dot(p, axis)), dot(p, axis));
    return shape2d_tapered_capsule(section, start_radius, end_radius, 0.5 * length(end - start));
}

/// A cylinder. Exact.
float shape_cylinder(vec3 p, float radius, float half_height) {
    return field_extrude(length(p.xz) - radius, p.y, half_height);
}

/// A cylinder of the same size, with its rims rounded off. Exact.
float shape_round_cylinder(vec3 p, float radius, float half_height, float rounding) {
    return shape_cylinder(p, radius - rounding, half_height - rounding) - rounding;
}

/// A cylinder without ends. Exact.
float shape_infinite_cylinder(vec3 p, float radius) { return length(p.xz) - radius; }

/// A length of pipe. Exact.
float shape_tube(vec3 p, float outer_radius, float inner_radius, float half_height) {
    float from_axis = length(p.xz);
    return field_extrude(max(from_axis - outer_radius, inner_radius - from_axis), p.y, half_height);
}

/// A cone with its tip cut off. Exact.
float shape_frustum(vec3 p, float bottom_radius, float top_radius, float half_height) {
    return shape2d_trapezoid(space_revolve(p, 0.0), bottom_radius, top_radius, half_height);
}

/// A cone with its tip at the top. Exact.
float shape_cone(vec3 p, float radius, float half_height) { return shape_frustum(p, radius, 0.0, half_height); }

/// The part of a ball above the plane y = `cut`. Exact.
float shape_dome(vec3 p, float radius, float cut) { return shape2d_dome(space_revolve(p, 0.0), radius, cut); }

/// Everything within `thickness` of the part of a sphere that is within `half_angle` of -y. Exact.
float shape_bowl(vec3 p, float radius, float half_angle, float thickness) {
    return shape2d_arc(space_revolve(-p, 0.0), radius, half_angle, thickness);
}

/// The part of a ball that is within `half_angle` of +y. Exact.
float shape_sector(vec3 p, float radius, float half_angle) {
    return shape2d_sector(space_revolve(p, 0.0), radius, half_angle);
}

/// The overlap of two balls, lying flat. `half_height` is at most `radius`. Exact.
float shape_lens(vec3 p, float radius, float half_height) {
    return shape2d_lens(space_revolve(p, 0.0), vec2(radius, half_height));
}

/// A column whose section is a regular polygon, with its corners at `radius`. Exact.
float shape_prism(vec3 p, int sides, float radius, float half_height) {
    return field_extrude(shape2d_polygon(p.xz, sides, radius), p.y, half_height);
}

/// Everything within `thickness` of a triangle. Exact.
float shape_triangle(vec3 p, vec3 a, vec3 b, vec3 c, float thickness) {
    vec3 first = normalize(b - a), normal = normalize(cross(first, c - a));
    mat3 frame = mat3(first, cross(normal, first), normal);
    p = (p - a) * frame;
    float across = shape2d_triangle(p.xy, vec2(0), ((b - a) * frame).xy, ((c - a) * frame).xy);
    return length(vec2(max(across, 0.0), p.z)) - thickness;
}

/// A pyramid on a square base. Exact.
float shape_pyramid(vec3 p, float half_width, float half_height) {
    p = vec3(max(abs(p.x), abs(p.z)), p.y + half_height, min(abs(p.x), abs(p.z)));
    vec2 uphill = normalize(vec2(-half_width, 2.0 * half_height)), from_foot = vec2(p.x - half_width, p.y);
    float height = dot(from_foot, vec2(uphill.y, -uphill.x));
    float across = shape2d_triangle(vec2(p.z, dot(from_foot, uphill)), vec2(-half_width, 0), vec2(half_width, 0),
                                    vec2(0, length(vec2(half_width, 2.0 * half_height))));
    float to_base = length(vec3(max(p.xz - half_width, 0.0), p.y));
    float gap = min(to_base, length(vec2(max(across, 0.0), height)));
    return max(height, -p.y) < 0.0 ? -gap : gap;
}

/// The regular solid of four faces, standing on one, with its corners at `radius`. Exact.
float shape_tetrahedron(vec3 p, float radius) {
    p = space_fold_tetrahedral(isomarch_tetrahedron_to_cube(p));
    return isomarch_polyhedron(isomarch_sort(p), radius, vec3(1, 1, -1), vec3(1, 0, 0), vec3(1));
}

/// The regular solid of eight faces, with its corners on the axes at `radius`. Exact.
float shape_octahedron(vec3 p, float radius) {
    return isomarch_polyhedron(space_fold_octahedral(p), radius, vec3(1), vec3(1, 1, 0), vec3(1, 0, 0));
}

/// The regular solid of twelve faces, with its corners at `radius`. Exact.
float shape_dodecahedron(vec3 p, float radius) {
    return isomarch_polyhedron(space_fold_icosahedral(p), radius, vec3(0.618034, 0, 1), vec3(0, 0, 1),
                               vec3(0, 0.381966, 1));
}

/// The regular solid of twenty faces, with its corners at `radius`. Exact.
float shape_icosahedron(vec3 p, float radius) {
    return isomarch_polyhedron(space_fold_icosahedral(p), radius, vec3(0, 0.381966, 1), vec3(0, 0, 1),
                               vec3(0.618034, 0, 1));
}

/// Schoen's gyroid, as an endless wall that reaches about `thickness` to each side. Bound.
float shape_gyroid(vec3 p, float period, float thickness) {
    float frequency = radians(360.0) / period;
    p *= frequency;
    return abs(dot(sin(p), cos(p.yzx))) / (sqrt(3.0) * frequency) - thickness;
}
