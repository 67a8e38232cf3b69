// Our own version of the shapes that Fragmentarium's file of this name offers.

#pragma once

float maxcomp(vec3 v) { return max(max(v.x, v.y), v.z); }
float length4(vec2 v) { return sqrt(length(v * v)); }
float length8(vec2 v) { return sqrt(length4(v * v)); }

float sdSphere(vec3 p, float radius) { return length(p) - radius; }
float udBox(vec3 p, vec3 half_size) { return distance(p, clamp(p, -half_size, half_size)); }
float udRoundBox(vec3 p, vec3 half_size, float radius) { return udBox(p, half_size) - radius; }
float sdToBox(vec3 p, vec3 half_size) { return min(maxcomp(abs(p) - half_size), udBox(p, half_size)); }
float sdTorus(vec3 p, vec2 radii) { return distance(vec2(length(p.xz), p.y), vec2(radii.x, 0)) - radii.y; }
float sdTorus88(vec3 p, vec2 radii) { return length8(vec2(length8(p.xz) - radii.x, p.y)) - radii.y; }
float sdCylinder(vec3 p, vec3 centre_and_radius) { return distance(p.xz, centre_and_radius.xy) - centre_and_radius.z; }
float sdCone(vec3 p, vec2 normal) { return normal.x * length(p.xy) + normal.y * p.z; }
float sdPlane(vec3 p, vec4 plane) { return dot(vec4(p, 1), plane); }

float udHexPrism(vec3 p, vec2 size) {
    p = abs(p);
    return maxcomp(vec3(p.x + p.y * inversesqrt(3.0), p.y, p.z) - size.xxy);
}

float opU(float a, float b) { return min(a, b); }
float opI(float a, float b) { return max(a, b); }
float opS(float cutter, float body) { return max(body, -cutter); }
