// A Sierpinski tetrahedron on a polished floor, with a low sun to throw its shadow.

#include <isomarch/all.glsl>

uniform int iterations = 6; // [0, 10]

float sdf(vec3 p) { return min(fractal_sierpinski(p - vec3(0, 1.0 / 3.0, 0), iterations), p.y); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    if (p.y < 0.002) {
        material.color = vec3(0.02, 0.13, 0.26);
        material.reflection = 0.02;
    } else {
        material.color = mix(vec3(0.9, 0.12, 0.03), vec3(1.0, 0.75, 0.3), p.y / 1.3);
    }
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-1, 0.6, -0.1), vec3(3.0, 2.2, 1.3));
    lights[0].size = 0.004;
}

vec3 isomarch_background(vec3 direction) { return mix(vec3(0.3, 0.35, 0.45), vec3(0.03, 0.08, 0.2), abs(direction.y)); }

void isomarch_look(inout IsomarchLook look) {
    look.bounces = 1;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(-0.6, 2.0, 4.0);
    camera.target = vec3(0.65, 0.45, 0.2);
    camera.fov = 27.0;
}
