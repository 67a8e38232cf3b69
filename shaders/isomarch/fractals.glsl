// Fractals. More iterations give finer detail. Each has a form that also gives an orbit trap, for colouring: how
// near the point's orbit came to the planes x = 0, y = 0 and z = 0, and in w to the origin, mostly from 0 to 1.

#pragma once

#include <isomarch/shapes.glsl>

// While an orbit runs, w holds a square.
vec4 isomarch_trap(vec4 trap, vec3 orbit) { return min(trap, vec4(abs(orbit), dot(orbit, orbit))); }
vec4 isomarch_finish_trap(vec4 trap) { return vec4(trap.xyz, sqrt(trap.w)); }

vec2 isomarch_complex_square(vec2 a) { return vec2(a.x * a.x - a.y * a.y, 2.0 * a.x * a.y); }
vec2 isomarch_complex_product(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// For powers from 1 to 31, by repeated squaring. A constant power leaves only the products that it needs.
vec2 isomarch_complex_power(vec2 base, int power) {
    vec2 result = base;
    for (int bit = 3; bit >= 0; bit--) {
        if (power >> bit > 1) {
            result = isomarch_complex_square(result);
            if ((power >> bit & 1) == 1) result = isomarch_complex_product(result, base);
        }
    }
    return result;
}

// White and Nylander's power of a point: its length is raised to the power, and its angles from the y axis and
// round it are multiplied. Whole powers need no trigonometry. `growth` is the length to one power less.
vec3 isomarch_spherical_power(vec3 p, float power, out float growth) {
    float flat_square = p.x * p.x + p.z * p.z + 1e-30, square = flat_square + p.y * p.y;
    vec2 from_axis, round_axis;
    if (power == floor(power) && power < 32.0) {
        from_axis = isomarch_complex_power(vec2(p.y, sqrt(flat_square)), int(power));
        round_axis = isomarch_complex_power(p.zx * inversesqrt(flat_square), int(power));
        float factor = sqrt(square);
        growth = 1.0;
        for (int bit = 0; bit < 5; bit++, factor *= factor) growth *= (int(power) - 1 >> bit & 1) == 1 ? factor : 1.0;
    } else {
        float inverse = inversesqrt(square);
        vec2 angles = power * vec2(acos(clamp(p.y * inverse, -1.0, 1.0)), atan(p.x, p.z));
        float size = exp2(0.5 * power * log2(square));
        from_axis = size * vec2(cos(angles.x), sin(angles.x));
        round_axis = vec2(cos(angles.y), sin(angles.y));
        growth = size * inverse;
    }
    return vec3(from_axis.y * round_axis.y, from_axis.x, from_axis.y * round_axis.x);
}

// Hubbard and Douady's estimate, for a set whose orbits never leave a ball of radius `reach`. It grows too fast
// far away, so the distance to that ball takes over, and wholly so at twice its radius.
float isomarch_escape_distance(float from_origin, float reach, float orbit_square, float derivative) {
    orbit_square = max(orbit_square, 1e-20);
    float estimate = 0.25 * log(orbit_square / (reach * reach)) * sqrt(orbit_square) / derivative;
    return max(from_origin - reach, min(estimate, reach));
}

/// The Menger sponge, in the cube from -1 to 1. Exact outside.
float fractal_menger(vec3 p, int iterations, out vec4 trap) {
    trap = vec4(1e9);
    p = abs(p);
    float size = 1.0, inside = max(p.x, max(p.y, p.z)) - 1.0;
    for (int i = 0; i < iterations; i++) {
        // With the least coordinate last, the nearest of the twenty smaller cubes is on the edge that runs along z.
        p.xz = vec2(max(p.x, p.z), min(p.x, p.z));
        p.yz = vec2(max(p.y, p.z), min(p.y, p.z));
        size /= 3.0;
        inside = max(inside, size - min(p.x, p.y));
        p = vec3(abs(p.xy - 2.0 * size), min(p.z, abs(p.z - 2.0 * size)));
        trap = isomarch_trap(trap, p / size);
    }
    trap = isomarch_finish_trap(trap);
    return length(max(p - size, 0.0)) + min(inside, 0.0);
}
float fractal_menger(vec3 p, int iterations) {
    vec4 trap;
    return fractal_menger(p, iterations, trap);
}

/// The Sierpinski tetrahedron, within `shape_tetrahedron(p, 1.0)`: its base is at y = -1/3. Exact.
float fractal_sierpinski(vec3 p, int iterations, out vec4 trap) {
    trap = vec4(1e9);
    p = space_fold_tetrahedral(isomarch_tetrahedron_to_cube(p));
    float size = 1.0;
    for (int i = 0; i < iterations; i++) {
        size *= 0.5;
        p = space_fold_tetrahedral(p - size * inversesqrt(3.0));
        trap = isomarch_trap(trap, p / size);
    }
    trap = isomarch_finish_trap(trap);
    return isomarch_polyhedron(isomarch_sort(p), size, vec3(1, 1, -1), vec3(1, 0, 0), vec3(1));
}
float fractal_sierpinski(vec3 p, int iterations) {
    vec4 trap;
    return fractal_sierpinski(p, iterations, trap);
}

/// The Mandelbulb of any real power above 1, round the y axis. A whole power is quickest, and any other leaves a
/// seam towards -z. Estimate.
float fractal_mandelbulb(vec3 p, float power, int iterations, out vec4 trap) {
    float reach = exp2(1.0 / (power - 1.0)), from_origin = length(p);
    trap = isomarch_trap(vec4(1e9), p);
    vec3 orbit = p;
    float square = dot(p, p), derivative = 1.0;
    // A low power needs a wide limit for a smooth estimate, and a high one would overflow from there.
    float limit = reach * reach * min(exp2(16.0 / power), 256.0);
    int done = 0;
    if (from_origin < 2.0 * reach)
        do {
            float growth;
            orbit = isomarch_spherical_power(orbit, power, growth) + p;
            derivative = power * growth * derivative + 1.0;
            square = dot(orbit, orbit);
            trap = isomarch_trap(trap, orbit);
        } while (++done < iterations && square < limit);
    trap = isomarch_finish_trap(trap);
    return isomarch_escape_distance(from_origin, reach, square, derivative);
}
float fractal_mandelbulb(vec3 p, float power, int iterations) {
    vec4 trap;
    return fractal_mandelbulb(p, power, iterations, trap);
}

/// Lowe's Mandelbox. It fills the cube from -2 to 2 for a scale below -1, and reaches 2 (scale + 1) / (scale - 1)
/// for one above 1. Estimate.
float fractal_mandelbox(vec3 p, float scale, int iterations, out vec4 trap) {
    float half_size = scale < 0.0 ? 2.0 : 2.0 * (scale + 1.0) / (scale - 1.0);
    trap = vec4(1e9);
    vec3 orbit = p;
    float square = 0.0, derivative = 1.0;
    int done = 0;
    do {
        orbit = 2.0 * clamp(orbit, -1.0, 1.0) - orbit;
        trap = isomarch_trap(trap, orbit);
        float factor = scale / clamp(dot(orbit, orbit), 0.25, 1.0);
        orbit = factor * orbit + p;
        derivative = abs(factor) * derivative + 1.0;
        square = dot(orbit, orbit);
    } while (++done < iterations && square < 1e4 * half_size * half_size);
    trap = isomarch_finish_trap(trap);
    // The cube only speeds the approach. Drawn tight, it would shave the relief off the faces.
    return max((sqrt(square) - 1.0) / derivative, shape_box(p, vec3(1.05 * half_size)));
}
float fractal_mandelbox(vec3 p, float scale, int iterations) {
    vec4 trap;
    return fractal_mandelbox(p, scale, iterations, trap);
}

/// The quaternion Julia set of q * q + `constant`, in the slice where w is 0. The real part is x. Estimate.
float fractal_julia(vec3 p, vec4 constant, int iterations, out vec4 trap) {
    float reach = 0.5 + sqrt(0.25 + length(constant)), from_origin = length(p);
    trap = isomarch_trap(vec4(1e9), p);
    vec4 orbit = vec4(p, 0);
    float square = dot(p, p), derivative_square = 1.0;
    int done = 0;
    if (from_origin < 2.0 * reach)
        do {
            // The derivative vanishes at the origin, where the estimate would leap over everything near.
            derivative_square *= 4.0 * max(square, 0.01);
            orbit = vec4(2.0 * orbit.x * orbit.x - square, 2.0 * orbit.x * orbit.yzw) + constant;
            square = dot(orbit, orbit);
            trap = isomarch_trap(trap, orbit.xyz);
        } while (++done < iterations && square < 256.0);
    trap = isomarch_finish_trap(trap);
    return isomarch_escape_distance(from_origin, reach, square, sqrt(derivative_square + 1e-30));
}
float fractal_julia(vec3 p, vec4 constant, int iterations) {
    vec4 trap;
    return fractal_julia(p, constant, iterations, trap);
}

/// A kaleidoscopic iterated function system, within `length(centre)` of the origin. Each iteration folds space,
/// turns it by a `space_rotation`, and enlarges it by `scale` about `centre`. A `symmetry` of 3, 4 or 5 picks the
/// tetrahedral, octahedral or icosahedral fold. Bound.
float fractal_kaleidoscope(vec3 p, int symmetry, mat3 rotation, float scale, vec3 centre, int iterations,
                           out vec4 trap) {
    trap = vec4(1e9);
    float size = 1.0;
    for (int i = 0; i < iterations; i++) {
        p = symmetry == 3   ? space_fold_tetrahedral(p)
            : symmetry == 4 ? space_fold_octahedral(p)
                            : space_fold_icosahedral(p);
        p = rotation * p - size * (1.0 - 1.0 / scale) * centre;
        size /= scale;
        trap = isomarch_trap(trap, p / size);
    }
    trap = isomarch_finish_trap(trap);
    return length(p) - size * length(centre);
}
float fractal_kaleidoscope(vec3 p, int symmetry, mat3 rotation, float scale, vec3 centre, int iterations) {
    vec4 trap;
    return fractal_kaleidoscope(p, symmetry, rotation, scale, centre, iterations, trap);
}
