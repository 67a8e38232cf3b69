// The scene's optional functions, and the default look: clay under one warm key light and a cool sky.
//
// The body of each scene_ function gives the defaults. Where the scene has the matching isomarch_ function,
// src/plan/look.c replaces each call with one that hands those defaults on to it. Whatever then comes out
// constant is linked as a constant, so a test such as `material.metal > 0.0` is usually settled while compiling.

#include "../isomarch/look.glsl"

const int LIGHT_COUNT = 8;
// A loop over the lights would be too large to unroll, and then those that are off could not fold away.
#define SUM_OVER_LIGHTS(TERM) (TERM(0) + TERM(1) + TERM(2) + TERM(3) + TERM(4) + TERM(5) + TERM(6) + TERM(7))

const float PI = 3.14159265359;

float largest(vec3 color) { return max(color.r, max(color.g, color.b)); }

// A unit vector whose cosine with a unit axis is `height`, a share of a turn round it (Duff et al. 2017).
vec3 around(vec3 axis, float height, float turn) {
    float side = axis.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + axis.z), b = axis.x * axis.y * a;
    vec3 first = vec3(1.0 + side * axis.x * axis.x * a, side * b, -side * axis.x);
    vec3 second = vec3(b, side + axis.y * axis.y * a, -axis.y);
    float angle = 2.0 * PI * turn;
    return height * axis + sqrt(max(1.0 - height * height, 0.0)) * (cos(angle) * first + sin(angle) * second);
}

// ---- The default look ----

IsomarchMaterial default_material() {
    return IsomarchMaterial(vec3(0.66, 0.58, 0.50), 0.5, 0.0, 1.0, vec3(0), 0.0, 0.0, 1.5, vec3(0));
}

IsomarchLight[LIGHT_COUNT] default_lights() {
    IsomarchLight key = isomarch_sun(vec3(0.6, 0.7, 0.4), vec3(1.2, 1.05, 0.85));
    IsomarchLight off = isomarch_lamp(vec3(0), vec3(0));
    return IsomarchLight[](key, off, off, off, off, off, off, off);
}

vec3 default_background(vec3 direction) {
    const vec3 HORIZON = vec3(0.60, 0.66, 0.74), ZENITH = vec3(0.16, 0.30, 0.58), NADIR = vec3(0.10, 0.13, 0.19);
    float height = abs(direction.y);
    return mix(HORIZON, direction.y > 0.0 ? ZENITH : NADIR, height * (2.0 - height));
}

IsomarchLook default_look() {
    IsomarchLook look;
    look.sky_light = vec3(0.24, 0.31, 0.44);
    look.ground_light = vec3(0.12, 0.09, 0.07);
    look.highlights = ISOMARCH_HIGHLIGHTS_PHYSICAL;
    look.occlusion = 1.0;
    look.occlusion_reach = 0.15 * scene_scale;
    look.step_occlusion = 0.0;
    look.fog = 0.02 / scene_scale;
    look.fog_falloff = 0.0;
    look.fog_color = ISOMARCH_BACKGROUND_COLOR;
    look.glow = vec3(0);
    look.glow_radius = 0.1 * scene_scale;
    look.bounces = 4;
    look.exposure = 0.0;
    look.tone_mapping = ISOMARCH_TONE_SOFT;
    look.path_traced = false;
    look.transparent = false;
    return look;
}

// ---- Links ----

bool scene_has_background() { return false; }
bool scene_has_shade() { return false; }

IsomarchMaterial scene_material(vec3 point, vec3 normal) { return default_material(); }
IsomarchLight[LIGHT_COUNT] scene_lights() { return default_lights(); }
vec3 scene_background(vec3 direction) { return default_background(direction); }
vec3 scene_shade(IsomarchHit hit) { return hit.color; }
IsomarchCamera scene_camera(IsomarchCamera camera) { return camera; }

// What the background makes of a white surface. The taps follow a golden spiral.
vec3 background_irradiance(vec3 normal) {
    const int TAPS = 32;
    vec3 total = vec3(0);
    for (int i = 0; i < TAPS; i++)
        total += scene_background(around(normal, sqrt((float(i) + 0.5) / float(TAPS)), 0.381966 * float(i)));
    return total / float(TAPS);
}

IsomarchLook scene_look() {
    IsomarchLook look = default_look();
    if (scene_has_background()) {
        look.sky_light = background_irradiance(vec3(0, 1, 0));
        look.ground_light = background_irradiance(vec3(0, -1, 0));
    }
    return look;
}

// For look_read_choices.
bvec2 probe_choices() { return bvec2(scene_look().path_traced, scene_look().transparent); }

// How near a surface must be for its distance to show: in occlusion or in a penumbra a few units long.
float probe_reach() {
    float angle = 0.0625;
    for (int i = 0; i < LIGHT_COUNT; i++)
        if (scene_lights()[i].is_sun) angle = max(angle, scene_lights()[i].size);
    return max(scene_look().occlusion_reach, 3.0 * angle * scene_scale);
}

// ---- The look in use ----

bool scene_sets_look() { return chosen_shading() < SHADING_CLAY; }

IsomarchMaterial material_at(vec3 point, vec3 normal) {
    if (scene_sets_look()) return scene_material(point, normal);
    return default_material();
}

IsomarchLight[LIGHT_COUNT] current_lights() {
    if (scene_sets_look()) return scene_lights();
    return default_lights();
}

vec3 background(vec3 direction) {
    if (scene_sets_look()) return scene_background(direction);
    return default_background(direction);
}

IsomarchLook current_look() {
    if (!scene_sets_look()) return default_look();
    const int MOST_BOUNCES = 256; // so that a ray between two perfect mirrors ends
    IsomarchLook look = scene_look();
    look.bounces = min(look.bounces, MOST_BOUNCES);
    if (chosen_shading() != SHADING_DEFAULT) look.path_traced = chosen_shading() == SHADING_PATH;
    return look;
}
