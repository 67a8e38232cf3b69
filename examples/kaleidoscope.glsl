// A kaleidoscopic fractal, lit from inside. Change the angle a little, and it becomes another.

#include <isomarch/all.glsl>

uniform float angle = 0.2; // [-0.6, 0.6]

float sdf(vec3 p) {
    return fractal_kaleidoscope(p, 5, space_rotation(vec3(1, 0.3, 0), angle), 2.62, normalize(vec3(0.618, 0, 1)), 7);
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.color = vec3(0.3, 0.33, 0.4);
    material.emission = vec3(4.0, 0.7, 0.06) * pow(smoothstep(0.92, 0.5, length(p)), 2.0);
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.7, 0.7, 0.4), vec3(1.0, 1.3, 1.9));
}

vec3 isomarch_background(vec3 direction) { return vec3(0.008, 0.008, 0.02); }

void isomarch_look(inout IsomarchLook look) {
    look.sky_light = vec3(0.05, 0.08, 0.18);
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(0.8, 0.6, 3.6);
    camera.fov = 33.0;
}
