// One sphere, repeated without end, under one wandering lamp.

#include <isomarch/all.glsl>

const vec3 SPACING = vec3(1, 0, 1);

vec3 lamp() { return vec3(0.5 + 1.5 * sin(0.6 * iTime), 1.05, 0.5 * cos(0.9 * iTime)); }
float bulb(vec3 p) { return shape_sphere(p - lamp(), 0.1); }

float sdf(vec3 p) {
    float spheres = shape_sphere(space_repeat(p, SPACING) - vec3(0, 0.33, 0), 0.33);
    return min(min(spheres, p.y), bulb(p));
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    bool is_red = noise_random(space_cell(p, SPACING)) < 0.2;
    material.color = p.y < 0.005 ? vec3(0.35) : is_red ? vec3(0.7, 0.04, 0.02) : vec3(0.75);
    material.roughness = 0.25;
    material.reflection = p.y < 0.005 ? 0.0 : 0.04;
    if (bulb(p) < 0.05) material.emission = vec3(6, 4, 2);
}

void isomarch_lights(inout IsomarchLight lights[8]) { lights[0] = isomarch_lamp(lamp(), vec3(4.0, 2.5, 1.2)); }

vec3 isomarch_background(vec3 direction) {
    return mix(vec3(0.004, 0.025, 0.07), vec3(0.008, 0.03, 0.09), abs(direction.y));
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.07;
    look.occlusion_reach = 0.4;
    look.sky_light *= 0.6;
    look.bounces = 1;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

// Mist scatters some of the lamp's light into the ray: the integral of an inverse square along it.
vec3 isomarch_shade(IsomarchHit hit) {
    float along = dot(lamp() - hit.ray_origin, hit.ray_direction);
    float gap = distance(lamp(), hit.ray_origin + along * hit.ray_direction);
    return hit.color + vec3(0.03, 0.015, 0.005) * (atan(along, gap) + atan(hit.travelled - along, gap)) / gap;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(2.3, 1.9, 4.8);
    camera.target = vec3(0.5, 0.55, 0.3);
    camera.fov = 36.0;
    camera.far = 40.0;
}
