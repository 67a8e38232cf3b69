// Gradient noise under the names that Fragmentarium's file offers. Its pattern differs from theirs.

#pragma once

float isomarch_corner_noise(vec3 corner, vec3 offset) {
    uint word = uint(int(corner.x)) * 0x9E3779B9u ^ uint(int(corner.y)) * 0x85EBCA6Bu ^ uint(int(corner.z)) * 0xC2B2AE35u;
    word = (word ^ word >> 15) * 0x85EBCA6Bu;
    return dot(vec3(uvec3(word) >> uvec3(8, 16, 24) & 255u) / 127.5 - 1.0, offset);
}

// From about -1 to 1, repeating with the period.
float pnoise(vec3 p, vec3 period) {
    vec3 inside = fract(p), eased = inside * inside * inside * (inside * (6.0 * inside - 15.0) + 10.0);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(ivec3(i) >> ivec3(0, 1, 2) & 1), weight = mix(1.0 - eased, eased, corner);
        sum += weight.x * weight.y * weight.z * isomarch_corner_noise(mod(floor(p) + corner, period), inside - corner);
    }
    return 2.0 * sum;
}

float pnoise(vec2 p, vec2 period) { return pnoise(vec3(p, 0), vec3(period, 1)); }
float cnoise(vec3 p) { return pnoise(p, vec3(65536)); }
float cnoise(vec2 p) { return cnoise(vec3(p, 0)); }
float cnoise(vec4 p) { return cnoise(p.xyz + p.w * vec3(0.53, 0.31, 0.79)); }
