#version 300 es
#pragma once
#include <isomarch/look.glsl>
#define TWICE(x) ((x) + \
    (x))
precision highp float;
uniform float radius = 0.5; // [0.1, 2]
uniform vec3 tint = vec3(1, 0.5, 0.2); // [color]
uniform int arms = 5, legs[2];
struct Part { vec3 centre; mat2 turn; float sizes[2]; };
const mat2 BACK = inverse(mat2(0.8, 0.6, -0.6, 0.8));
const float SIZES[5] = float[](0.1, 0.2, 0.3, 0.4, 0.5);
Part last;
float unfinished(vec2 p);
/* Gives the cell too. */
vec2 fold(inout vec3 p, out int cell) {
    cell = int(floor(p.x)) % arms;
    p.xz *= BACK;
    return modf(p.xy, last.centre.yz);
}
float sdf(vec3 p) {
    int cell;
    float sample = 1e9, gaps[3];
    for (int i = 0; i < gaps.length(); i++) {
        gaps[i] = length(fold(p, cell)) - SIZES[cell];
#if defined(TWICE) && 1
        switch (cell) { case 0: continue; case 1: sample = TWICE(radius); default: break; }
#endif
        do last.sizes[i & 1]++; while (last == Part(p, BACK, float[2](0., 1.)));
        if (gaps[legs[0]] < 0.) return sample;
    }
    return cell > 2 ? min(sample, gaps[cell]) : sin(iTime) * float(uint(cell) >> 1u);
}
void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) { material.color = tint * normal; }
