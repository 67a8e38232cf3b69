// A flight into a Menger sponge and through it, with a lamp a little way ahead.

#include <isomarch/all.glsl>

float sdf(vec3 p) { return fractal_menger(p, 5); }

vec3 flight(float time) { return vec3(0.12 * sin(0.5 * time), -0.1 * cos(0.4 * time), 3.0 - 0.35 * time); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.color = vec3(0.75, 0.66, 0.55);
    material.roughness = 0.6;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.8, 0.45, 0.3), vec3(1.2, 1.7, 2.4));
    lights[0].size = 0.01;
    lights[1] = isomarch_lamp(vec3(0, -0.1, min(flight(iTime + 2.5).z, 0.0)), vec3(0.4, 0.16, 0.04));
    lights[1].size = 0.02;
}

vec3 isomarch_background(vec3 direction) { return vec3(0.1, 0.2, 0.36) * exp(direction.y); }

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.08;
    look.sky_light *= 0.25;
    look.ground_light *= 0.3;
    look.occlusion_reach = 0.08;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = flight(iTime);
    camera.target = flight(iTime + 2.0);
    camera.up = vec3(0.3 * sin(0.4 * iTime), 1, 0);
    camera.fov = 70.0;
}
