// Close to a Mandelbox, with a shallow depth of field.

#include <isomarch/all.glsl>

const float SCALE = -1.8;

float sdf(vec3 p) { return fractal_mandelbox(p, SCALE, 14); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    vec4 trap;
    fractal_mandelbox(p, SCALE, 6, trap);
    material.color = mix(vec3(0.7, 0.25, 0.08), vec3(0.75, 0.72, 0.65), smoothstep(0.2, 0.5, trap.w));
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.6, 0.5, 0.5), vec3(3.0, 2.2, 1.4));
    lights[0].size = 0.02;
}

vec3 isomarch_background(vec3 direction) { return vec3(0.12, 0.2, 0.33) * exp(direction.y); }

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.1;
    look.occlusion_reach = 0.06;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(2.5, 2.3, 2.9);
    camera.target = vec3(1.6, 1.6, 1.9);
    camera.aperture = 0.008;
}
