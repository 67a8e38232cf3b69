// A cube with a sphere taken out of it, repeated along every axis.

#include <isomarch/all.glsl>

float hollow(vec3 p) { return shape_sphere(space_repeat(p, vec3(2)), 0.6); }

float sdf(vec3 p) {
    float cube = shape_round_box(space_repeat(p, vec3(2)), vec3(0.46), 0.02);
    return field_smooth_subtraction(cube, hollow(p), 0.02);
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.color = vec3(0.25);
    if (hollow(p) < 0.005) {
        float brightness = pow(noise_random(space_cell(p, vec3(2))), 3.0);
        material.color = vec3(0.5, 0.1, 0.02);
        material.emission = vec3(5.0, 1.1, 0.15) * brightness * (0.55 + 0.45 * normal.y);
    }
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(0.3, 0.9, 0.1), vec3(0.3, 0.6, 0.75));
    lights[0].shadow = 0.0; // no sun could reach into an endless lattice
}

vec3 isomarch_background(vec3 direction) { return vec3(0.012, 0.09, 0.15) * exp(2.5 * direction.y); }

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.08;
    look.sky_light *= 0.3;
    look.ground_light *= 0.3;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(1.1, 0.9, 1.0 - iTime);
    camera.target = camera.eye + vec3(-0.42, -0.2, -1);
    camera.up = vec3(0.25, 1, 0);
    camera.fov = 50.0;
    camera.far = 40.0;
}
