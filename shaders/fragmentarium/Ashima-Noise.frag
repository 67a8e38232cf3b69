// Gradient noise in place of the simplex noise of Fragmentarium's file. Its pattern differs from theirs.

#pragma once

#include "fragmentarium/Classic-Noise.frag"

float snoise(vec2 p) { return cnoise(1.5 * p); }
float snoise(vec3 p) { return cnoise(1.5 * p); }
float snoise(vec4 p) { return cnoise(1.5 * p); }
