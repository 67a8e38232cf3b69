// Operations on points. Each returns the point at which to measure a shape so that the shape appears moved,
// turned or repeated: `shape_box(space_move(p, offset), size)`. Angles are in radians, and a positive one turns
// anticlockwise as seen from the tip of the axis.

#pragma once

// Largest first.
vec3 isomarch_sort(vec3 p) {
    p.xy = vec2(max(p.x, p.y), min(p.x, p.y));
    p.yz = vec2(max(p.y, p.z), min(p.y, p.z));
    return vec3(max(p.x, p.y), min(p.x, p.y), p.z);
}

/// Moves a shape by `offset`. Exact.
vec3 space_move(vec3 p, vec3 offset) { return p - offset; }
vec2 space_move(vec2 p, vec2 offset) { return p - offset; }

/// The matrix that turns vectors about an axis.
mat3 space_rotation(vec3 axis, float angle) {
    axis = normalize(axis);
    vec3 across = sin(angle) * axis;
    return mat3(cos(angle)) + outerProduct((1.0 - cos(angle)) * axis, axis) +
           mat3(0, across.z, -across.y, -across.z, 0, across.x, across.y, -across.x, 0);
}

/// Turns a shape about any axis through the origin, or in the plane. Exact.
vec3 space_rotate(vec3 p, vec3 axis, float angle) { return p * space_rotation(axis, angle); }
vec2 space_rotate(vec2 p, float angle) { return cos(angle) * p + sin(angle) * vec2(p.y, -p.x); }

/// Turns a shape about one of the axes, for less work. Exact.
vec3 space_rotate_x(vec3 p, float angle) { return vec3(p.x, space_rotate(p.yz, angle)); }
vec3 space_rotate_y(vec3 p, float angle) { return vec3(p.y, space_rotate(p.zx, angle)).zxy; }
vec3 space_rotate_z(vec3 p, float angle) { return vec3(space_rotate(p.xy, angle), p.z); }

/// Enlarges a shape. Pass the distance through `field_scale`. Exact.
vec3 space_scale(vec3 p, float factor) { return p / factor; }
vec2 space_scale(vec2 p, float factor) { return p / factor; }

/// Copies the side that `normal` points to onto the other. Exact if the shape is all on that side.
vec3 space_mirror(vec3 p, vec3 normal) {
    return p - min(dot(p, normal), 0.0) * (2.0 / dot(normal, normal) * normal);
}
vec2 space_mirror(vec2 p, vec2 normal) { return space_mirror(vec3(p, 0), vec3(normal, 0)).xy; }

/// Cuts a shape along the axes' planes, and draws the parts out by `half_size`. Exact outside.
vec3 space_elongate(vec3 p, vec3 half_size) { return p - clamp(p, -half_size, half_size); }

/// Twists a shape about y, by `rate` radians for each unit of height. Pass the distance through `field_twist`. Bound.
vec3 space_twist(vec3 p, float rate) { return space_rotate_y(p, rate * p.y); }

/// Curls a shape up towards +y, by `rate` radians for each unit of x. Pass the distance through `field_bend`. Bound.
vec3 space_bend(vec3 p, float rate) { return space_rotate_z(p, rate * p.x); }

/// Sweeps a 2D shape round the y axis, with its origin at `radius`. Exact if the shape is clear of the axis, or
/// symmetric about it.
vec2 space_revolve(vec3 p, float radius) { return vec2(length(p.xz) - radius, p.y); }

/// Which copy `space_repeat` gives here, in whole numbers, for telling the copies apart.
vec3 space_cell(vec3 p, vec3 spacing) {
    return floor(p * mix(1.0 / spacing, vec3(0), equal(spacing, vec3(0))) + 0.5);
}
vec2 space_cell(vec2 p, vec2 spacing) { return space_cell(vec3(p, 0), vec3(spacing, 0)).xy; }

/// Repeats a shape without end, along each axis whose spacing is not 0. Exact if the shape fits its cell, and is
/// symmetric along those axes.
vec3 space_repeat(vec3 p, vec3 spacing) { return p - spacing * space_cell(p, spacing); }
vec2 space_repeat(vec2 p, vec2 spacing) { return p - spacing * space_cell(p, spacing); }

/// Makes a block of `count` copies along each axis, centred on the origin. Exact as `space_repeat` is.
vec3 space_repeat_limited(vec3 p, vec3 spacing, ivec3 count) {
    vec3 last = vec3(count - 1);
    p += 0.5 * last * spacing;
    return p - spacing * clamp(space_cell(p, spacing), vec3(0), last);
}
vec2 space_repeat_limited(vec2 p, vec2 spacing, ivec2 count) {
    return space_repeat_limited(vec3(p, 0), vec3(spacing, 0), ivec3(count, 1)).xy;
}

/// Makes `count` copies of a shape on +x, round the origin or the y axis. Exact if the shape fits its sector, and
/// is symmetric across it.
vec2 space_repeat_polar(vec2 p, int count) {
    float sector = radians(360.0) / float(count);
    return space_rotate(p, sector * floor(atan(p.y, p.x) / sector + 0.5));
}
vec3 space_repeat_polar(vec3 p, int count) { return vec3(space_repeat_polar(p.xz, count), p.y).xzy; }

/// A kaleidoscope that copies the quarter of space round (1, 1, 1) to each corner of a tetrahedron. Bound.
vec3 space_fold_tetrahedral(vec3 p) {
    p.xy = max(p.xy, -p.yx);
    p.xz = max(p.xz, -p.zx);
    p.yz = max(p.yz, -p.zy);
    return p;
}

/// A kaleidoscope with a cube's symmetry: 48 copies of the cone where x > y > z > 0. Bound.
vec3 space_fold_octahedral(vec3 p) { return isomarch_sort(abs(p)); }

/// A kaleidoscope with an icosahedron's symmetry: 120 copies of the cone between (0, 0, 1), (0.618, 0, 1) and
/// (0, 0.382, 1). Bound.
vec3 space_fold_icosahedral(vec3 p) {
    p = abs(p);
    for (int i = 0; i < 3; i++) {
        p = space_mirror(p, vec3(-0.5, -0.809017, 0.309017));
        p.xy = abs(p.xy);
    }
    return p;
}
