// Rounded boxes of random heights stand in a mist that thins with height.

#include <isomarch/all.glsl>

const vec3 SPACING = vec3(2, 0, 2), TO_SUN = vec3(-0.75, 0.2, -0.63);

float sdf(vec3 p) {
    vec3 local = space_repeat(p, SPACING);
    float height = 0.6 + 3.4 * pow(noise_random(space_cell(p, SPACING)), 4.0);
    float box = shape_round_box(local, vec3(0.55, height, 0.55), 0.12);
    // A taller box may stand in the next cell, so a ray must not leap further than the nearest that could.
    float neighbour = shape_box(vec3(2.0 - max(abs(local.x), abs(local.z)), p.y, 0), vec3(0.55, 4, 1));
    return min(min(box, neighbour), p.y);
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.color = mix(vec3(0.08, 0.12, 0.2), vec3(0.5, 0.4, 0.4), noise_random(space_cell(p, SPACING) + 9.0));
    material.roughness = 0.35;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(TO_SUN, vec3(5.0, 2.4, 1.0));
    lights[0].size = 0.02;
}

vec3 isomarch_background(vec3 direction) {
    vec3 sky = mix(vec3(0.42, 0.4, 0.52), vec3(0.1, 0.2, 0.42), sqrt(abs(direction.y)));
    return sky + vec3(2.4, 0.9, 0.2) * exp(7.0 * (dot(direction, TO_SUN) - 1.0));
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.5;
    look.fog_falloff = 1.0;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(7, 5.2, 9.0 - 0.5 * iTime);
    camera.target = camera.eye + vec3(-2.0, -1.0, -4.5);
    camera.fov = 40.0;
    camera.far = 120.0;
}
