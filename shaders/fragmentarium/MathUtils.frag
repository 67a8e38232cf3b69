// Our own version of the functions that Fragmentarium's file of this name offers.

#pragma once

// `row vector * this` turns by the angle, in degrees, about a unit axis (Rodrigues' formula).
mat3 rotationMatrix3(vec3 axis, float angle) {
    float c = cos(radians(angle)), s = sin(radians(angle));
    mat3 crossing = mat3(0, -axis.z, axis.y, axis.z, 0, -axis.x, -axis.y, axis.x, 0);
    return mat3(c) + s * crossing + (1.0 - c) * outerProduct(axis, axis);
}

mat4 rotationMatrix(vec3 axis, float angle) { return mat4(rotationMatrix3(axis, angle)); }

mat3 rotationMatrixXYZ(vec3 angles) {
    mat3 axes = mat3(1);
    return rotationMatrix3(axes[0], angles.x) * rotationMatrix3(axes[1], angles.y) * rotationMatrix3(axes[2], angles.z);
}

mat4 translate(vec3 offset) {
    mat4 matrix = mat4(1);
    matrix[3].xyz = offset;
    return matrix;
}

mat4 scale4(float factor) { return mat4(mat3(factor)); }

float rand(vec3 seed) {
    uvec3 bits = floatBitsToUint(seed) * uvec3(0x9E3779B9u, 0x85EBCA6Bu, 0xC2B2AE35u);
    uint word = bits.x ^ bits.y >> 7 ^ bits.y << 11 ^ bits.z >> 13 ^ bits.z << 3;
    word = (word ^ word >> 16) * 0x85EBCA6Bu;
    word = (word ^ word >> 13) * 0xC2B2AE35u;
    return float(word >> 8) / 16777216.0;
}

float rand(vec2 seed) { return rand(vec3(seed, 1)); }
float rand(float seed) { return rand(vec3(seed, 1, 1)); }
vec2 rand2(vec2 seed) { return vec2(rand(vec3(seed, 2)), rand(vec3(seed, 3))); }
