// A row of pendulums, each a little quicker than the last. An open shutter blurs the ones in mid-swing.

#include <isomarch/all.glsl>

const int COUNT = 11;

// The distance to the balls, the distance to the strings, and the number of the nearest ball.
vec3 pendulums(vec3 p) {
    vec3 nearest = vec3(1e9, 1e9, 0);
    for (int i = 0; i < COUNT; i++) {
        float angle = 0.3 * sin((2.0 + 0.06 * float(i)) * (iTime + 10.6));
        vec3 pivot = vec3(0, 4.3, 0.55 * float(COUNT / 2 - i)), ball = pivot + 3.8 * vec3(sin(angle), -cos(angle), 0);
        float gap = shape_sphere(p - ball, 0.24);
        if (gap < nearest.x) nearest.xz = vec2(gap, i);
        nearest.y = min(nearest.y, shape_capsule(p, pivot, ball, 0.005));
    }
    return nearest;
}

float sdf(vec3 p) { return min(min(pendulums(p).x, pendulums(p).y), p.y); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    vec3 nearest = pendulums(p);
    material.color = p.y < 0.1 ? vec3(0.008, 0.011, 0.018) : vec3(0.3);
    material.reflection = 0.06;
    material.specular = p.y < 0.1 ? 0.0 : 1.0;
    if (nearest.x > 0.01) return;
    material.color = pow(0.52 + 0.45 * cos(0.42 * nearest.z + vec3(0.3, -1.9, -3.9)), vec3(2));
    material.roughness = 0.25;
    material.emission = 0.15 * material.color;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.4, 1, 0.5), vec3(2.6, 2.4, 2.2));
    lights[0].size = 0.15;
}

vec3 isomarch_background(vec3 direction) { return vec3(0.01, 0.013, 0.02) + smoothstep(0.6, 0.9, direction.y); }

void isomarch_look(inout IsomarchLook look) {
    look.bounces = 1;
    look.occlusion_reach = 0.5;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(2.6, 2.6, 7.4);
    camera.target = vec3(0.0, 0.3, 0.7);
    camera.fov = 22.0;
    camera.shutter = 0.08;
}
