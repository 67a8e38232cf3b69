// A scene that shades its own pixels: hatching whose weight follows the light, and an outline from near misses.

#include <isomarch/all.glsl>

// Two strands, twisted one and a half times round a ring, make a trefoil knot.
vec2 section(vec3 p) {
    vec2 q = space_rotate(space_revolve(p.xzy, 1.0), 1.5 * atan(p.y, p.x));
    return vec2(abs(q.x) - 0.42, q.y);
}

float sdf(vec3 p) { return 0.6 * shape2d_circle(section(p), 0.27); }

vec3 isomarch_shade(IsomarchHit hit) {
    const vec3 PAPER = vec3(0.86, 0.78, 0.62), INK = vec3(0.015, 0.02, 0.06), RED = vec3(0.65, 0.08, 0.03);
    if (!hit.found) {
        vec3 page = length(hit.pixel - 0.5 * iResolution.xy) < 0.46 * iResolution.y ? RED : PAPER;
        return hit.closest < 0.008 ? INK : page;
    }
    float light = max(dot(hit.normal, normalize(vec3(0.6, 0.7, 0.4))), 0.0) * hit.shadow * 0.8 + 0.3 * hit.occlusion;
    light *= smoothstep(0.15, 0.35, dot(hit.normal, -hit.ray_direction));
    float line = abs(2.0 * fract(atan(hit.position.y, hit.position.x) * 26.1) - 1.0);
    return mix(INK, PAPER, smoothstep(line - 0.1, line + 0.1, 1.15 * light - 0.1));
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = 8.0 * vec3(0.3 * sin(0.5 * iTime), 0, 1);
    camera.fov = 31.0;
}
