// Noise, with features about one unit across. It is made from integers, so every device gives the same pattern.
// To roughen a shape and keep a bound, add `height * noise(frequency * p)` to its distance, and divide the sum by
// `1 + height * frequency * slope`, with the slope given below.

#pragma once

// A lattice point's key is a sum, so a cell's other corners cost one addition each.
uint isomarch_key(ivec3 cell) {
    return uint(cell.x) * 0x8DA6B343u + uint(cell.y) * 0xD8163841u + uint(cell.z) * 0xCB1AB31Fu;
}

uint isomarch_scramble(uint key) {
    key += 0x9E3779B9u;
    key = (key ^ key >> 16) * 0x7FEB352Du;
    return (key ^ key >> 15) * 0x846CA68Bu;
}

// From -1 to 1.
float isomarch_lattice_value(uint key) { return float(int(isomarch_scramble(key))) * (1.0 / 2147483648.0); }

// Three numbers from 0 to 1.
vec3 isomarch_lattice_vector(uint key) {
    uint bits = isomarch_scramble(key);
    return vec3(ivec3(uvec3(bits >> 22, bits >> 12, bits >> 2) & 1023u)) * (1.0 / 1024.0);
}

float isomarch_value_layer(uint key, vec2 weight) {
    vec2 sides;
    for (int y = 0; y < 2; y++)
        sides[y] = mix(isomarch_lattice_value(key + isomarch_key(ivec3(0, y, 0))),
                       isomarch_lattice_value(key + isomarch_key(ivec3(1, y, 0))), weight.x);
    return mix(sides[0], sides[1], weight.y);
}

// The next octave: twice as fine, and turned so that the lattices never line up.
vec2 isomarch_octave(vec2 p) { return mat2(1.6, 1.2, -1.2, 1.6) * p + 0.37; }
vec3 isomarch_octave(vec3 p) { return mat3(2, 2, -1, -1, 2, 2, 2, -1, 2) * (2.0 / 3.0) * p + 0.37; }

/// A number from 0 to 1 that is constant in each unit cell, and unrelated to its neighbours'.
float noise_random(vec3 p) {
    return float(int(isomarch_scramble(isomarch_key(ivec3(floor(p)))) >> 8)) * (1.0 / 16777216.0);
}
float noise_random(vec2 p) { return noise_random(vec3(p, 0)); }

/// Smooth noise from -1 to 1, the cheapest kind. Its slope is at most 3.
float noise_value(vec3 p) {
    vec3 cell = floor(p), within = p - cell, weight = within * within * (3.0 - 2.0 * within);
    uint key = isomarch_key(ivec3(cell));
    return mix(isomarch_value_layer(key, weight.xy),
               isomarch_value_layer(key + isomarch_key(ivec3(0, 0, 1)), weight.xy), weight.z);
}
float noise_value(vec2 p) {
    vec2 cell = floor(p), within = p - cell;
    return isomarch_value_layer(isomarch_key(ivec3(cell, 0)), within * within * (3.0 - 2.0 * within));
}

/// Perlin's noise from -1 to 1, which shows its lattice less. Its slope is at most 2.5.
float noise_gradient(vec3 p) {
    vec3 cell = floor(p), within = p - cell;
    vec3 weight = within * within * within * (10.0 + within * (6.0 * within - 15.0));
    uint key = isomarch_key(ivec3(cell));
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 shares = mix(1.0 - weight, weight, bvec3(corner));
        vec3 slope = isomarch_lattice_vector(key + isomarch_key(corner)) - 0.5;
        sum += shares.x * shares.y * shares.z * dot(slope, within - vec3(corner));
    }
    return sum * (4.0 / 3.0);
}
float noise_gradient(vec2 p) { return noise_gradient(vec3(p, 0)); }

/// Worley's noise: the distance, up to 1, to the nearest of points scattered one to a cell. Its slope is at most 1.
float noise_cellular(vec3 p) {
    vec3 cell = floor(p), within = p - cell;
    uint key = isomarch_key(ivec3(cell));
    float nearest = 1.0;
    for (int z = -1; z <= 1; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++) {
                vec3 offset = vec3(x, y, z) - within + isomarch_lattice_vector(key + isomarch_key(ivec3(x, y, z)));
                nearest = min(nearest, dot(offset, offset));
            }
    return sqrt(nearest);
}

/// Octaves of `noise_value`, each twice as fine and half as strong, from -1 to 1. Its slope is at most 1.5 for
/// each octave.
float noise_fractal(vec3 p, int octaves) {
    float sum = 0.0, strength = 0.5;
    for (int i = 0; i < octaves; i++, strength *= 0.5, p = isomarch_octave(p)) sum += strength * noise_value(p);
    return sum;
}
float noise_fractal(vec2 p, int octaves) {
    float sum = 0.0, strength = 0.5;
    for (int i = 0; i < octaves; i++, strength *= 0.5, p = isomarch_octave(p)) sum += strength * noise_value(p);
    return sum;
}

/// The ground below y = `height * noise_fractal(p.xz / width, octaves)`. Far from it, few octaves are computed. Bound.
float noise_terrain(vec3 p, float height, float width, int octaves) {
    // The octaves so far, raised by all that the rest could add, lie above the ground and are less steep. So each
    // partial sum gives a bound, and once no later one can beat the best, the rest are not needed.
    float finest = height * exp2(-float(octaves)), steepening = 1.5 * height / width;
    float above = p.y, strength = height, slope = 0.0, best = p.y - (height - finest);
    vec2 ground = p.xz / width;
    for (int i = 0; i < octaves; i++, ground = isomarch_octave(ground)) {
        slope += steepening;
        float level = inversesqrt(1.0 + slope * slope);
        if (best > 0.0 && best >= (above + strength - finest) * level) break;
        strength *= 0.5;
        above -= strength * noise_value(ground);
        best = max(best, (above - (strength - finest)) * level);
    }
    return best;
}
