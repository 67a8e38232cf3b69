// A planetary gear set, in steel and brass. The teeth stay in mesh as it turns.

#include <isomarch/all.glsl>

const int SUN_TEETH = 16, PLANET_TEETH = 16, RING_TEETH = 48;
const float PITCH_RADIUS = 0.4, TOOTH = 0.045, TURN = 6.2831853;

float wheel(vec2 p, int teeth, float angle) {
    float radius = PITCH_RADIUS * float(teeth) / float(SUN_TEETH);
    return shape2d_gear(space_rotate(p, angle), teeth, radius + TOOTH, radius - TOOTH);
}

float plate(float outline, float y, float half_height) {
    return field_round(field_extrude(outline + 0.006, y, half_height), 0.006);
}

// The distances to the steel and to the brass.
vec2 parts(vec3 p) {
    float carrier = 0.2 * iTime;
    vec2 planet = space_rotate(p.xz, carrier);
    float quarter = round(atan(planet.y, planet.x) / TURN * 4.0);
    planet = space_rotate(planet, quarter * TURN / 4.0) - vec2(2.0 * PITCH_RADIUS, 0);
    vec2 spun = space_rotate(planet, -3.0 * carrier), bolt = space_repeat_polar(p.xz, 12) - vec2(1.42, 0);

    float holes = shape2d_circle(space_repeat_polar(spun, 6) - vec2(0.235, 0), 0.065);
    float planets = plate(max(wheel(spun, PLANET_TEETH, 0.5 * TURN / float(PLANET_TEETH)), -holes), p.y, 0.1);
    float socket = shape2d_polygon(space_rotate(p.xz, 4.0 * carrier), 6, 0.16);
    float sun = plate(max(wheel(p.xz, SUN_TEETH, 4.0 * carrier), -socket), p.y, 0.13);
    float ring = plate(max(length(p.xz) - 1.56, -wheel(p.xz, RING_TEETH, 0.5 * TURN / float(RING_TEETH))), p.y, 0.12);
    ring = field_chamfer_subtraction(ring, length(bolt) - 0.07, 0.015);
    float screws = plate(max(length(bolt) - 0.062, -shape2d_polygon(bolt, 6, 0.035)), p.y, 0.11);
    float pins = shape_tube(vec3(planet.x, p.y, planet.y), 0.1, 0.055, 0.14) - 0.01;
    return vec2(min(min(ring, sun), pins), min(planets, screws));
}

float sdf(vec3 p) { return min(min(parts(p).x, parts(p).y), p.y + 0.14); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    material.color = vec3(0.02, 0.03, 0.045);
    if (p.y < -0.135) return;
    material.color = parts(p).x < parts(p).y ? vec3(0.56, 0.58, 0.62) : vec3(0.95, 0.64, 0.25);
    material.metal = 1.0;
    material.roughness = 0.3 + 0.05 * noise_value(vec2(150.0 * length(p.xz), 0));
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_lamp(vec3(-2.5, 2.5, -2.0), vec3(5.0, 4.4, 3.6));
    lights[0].size = 0.5;
}

// A studio with two long, soft lamps.
vec3 isomarch_background(vec3 direction) {
    return vec3(0.05, 0.06, 0.08) + vec3(0.9) * smoothstep(0.3, 0.9, direction.y) * smoothstep(0.6, -0.5, direction.x) +
           vec3(0.5, 0.8, 1.4) * smoothstep(0.7, 0.95, direction.x);
}

void isomarch_look(inout IsomarchLook look) {
    look.bounces = 2;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(1.3, 3.3, 3.6);
    camera.target = vec3(0.05, -0.25, 0.1);
    camera.fov = 28.0;
}
