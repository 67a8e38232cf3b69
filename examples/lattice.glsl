// A cube with a sphere taken out of it, repeated along every axis.

#include <isomarch/all.glsl>

float hollow(vec3 p) { return shape_sphere(space_repeat(p, vec3(2)), 0.69); }

float sdf(vec3 p) {
    float cube = shape_round_box(space_repeat(p, vec3(2)), vec3(0.52), 0.02);
    return field_smooth_subtraction(cube, hollow(p), 0.02);
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.color = hollow(p) < 0.01 ? vec3(0.9, 0.13, 0.03) : vec3(0.8, 0.8, 0.75);
    material.roughness = 0.4;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_lamp(vec3(1, 1, -3.0 - iTime), vec3(5.0, 3.2, 1.6));
    lights[1] = isomarch_sun(vec3(-0.5, 0.8, 0.4), vec3(0.15, 0.3, 0.38));
    lights[1].shadow = 0.0;
}

vec3 isomarch_background(vec3 direction) { return vec3(0.03, 0.17, 0.25) * exp(1.2 * direction.y); }

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.1;
    look.sky_light *= 0.3;
    look.ground_light *= 0.3;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(1.1, 0.9, 1.0 - iTime);
    camera.target = camera.eye + vec3(-0.3, -0.15, -1);
    camera.up = vec3(0.25, 1, 0);
    camera.fov = 65.0;
    camera.far = 40.0;
}
