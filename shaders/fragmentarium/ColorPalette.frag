// Colours a fractal by its function Coloring, which goes round three colours.

#pragma once

#include "fragmentarium/MathUtils.frag"

#define providesColor

uniform vec3 Color1; color[1,0,0]
uniform vec3 Color2; color[0,1,0]
uniform vec3 Color3; color[0,0,1]
uniform float ColorDensity; slider[0,1,1]
uniform float ColorOffset; slider[0,0,10]

float Coloring(vec3 p);

vec3 baseColor(vec3 p, vec3 normal) {
    mat3 turn = rotationMatrix3(normalize(vec3(1)), degrees(Coloring(p) * ColorDensity + ColorOffset));
    return mat3(Color1, Color2, Color3) * (vec3(1, 0, 0) * turn);
}
