// The last two stages of a pixel, visibility and shading, in linear light.

#include "look.glsl"
#include "surface.glsl"
#include "air.glsl"
#include "bounce.glsl"
#include "path.glsl"

uniform float image_height;

// How much of each of the first three lights reaches a hit, and in w how much of the sky. It does not depend on
// the material, and changes slowly, so neighbouring pixels may share it.
vec4 find_visibility(Ray ray, Hit hit, vec3 normal) {
    return trace_visibility(ray_point(ray, hit.travelled), normal, hit_radius(ray, hit.travelled));
}

vec3 light_leaving(Ray ray, Hit hit, vec3 normal, vec4 visibility) {
    IsomarchLook look = current_look();
    Surface surface = surface_at(ray, hit, normal);
    if (look.path_traced) return trace_path(ray, surface);
    vec3 light = local_light(surface, visibility) + bounced_light(ray, surface);
    return light * exp(-look.step_occlusion * float(hit.steps));
}

// Light that is already multiplied by its alpha.
vec4 shade_with_look(Ray ray, Hit hit, vec3 normal, vec4 visibility) {
    vec3 behind = background(ray.direction), glow = glow_along(ray, hit);
    Air air = air_before(ray, hit, behind);
    vec3 light = air.light;
    if (hit.found) light += air.clarity * light_leaving(ray, hit, normal, visibility);
    if (!chosen_transparency()) return vec4(light + glow, 1);
    float present = hit.found ? presence(hit.travelled) : 0.0;
    Hit miss = hit;
    miss.found = false;
    light = max(light - (1.0 - present) * air_before(ray, miss, behind).light, 0.0);
    return vec4(light + glow, mix(present, 1.0, min(largest(glow), 1.0)));
}

vec4 shade_quickly(Hit hit, vec3 normal) {
    // Squaring about undoes the screen's encoding.
    if (chosen_shading() == SHADING_NORMALS) return hit.found ? vec4(pow(0.5 + 0.5 * normal, vec3(2)), 1) : vec4(0);
    vec3 light = 1.0 - exp(-pow(float(hit.steps) / 32.0, 3.0) * vec3(0.25, 0.8, 2.0));
    return vec4(light, hit.found ? 1.0 : light.b);
}

// Light, and coverage in alpha.
vec4 shade(Ray ray, Hit hit, vec3 normal, vec4 visibility) {
    if (scene_is_flat()) return vec4(slice_color(ray.on_image), 1);
    if (chosen_shading() > SHADING_CLAY) return shade_quickly(hit, normal);
    vec4 color = shade_with_look(ray, hit, normal, visibility);
    if (!scene_sets_look()) return color;
    vec2 pixel = vec2(ray.on_image.x, image_height - ray.on_image.y);
    vec3 point = ray_point(ray, hit.travelled);
    color.rgb = scene_shade(IsomarchHit(pixel, ray.origin, ray.direction, hit.found, point, normal,
                                        hit.travelled, hit.steps, hit.closest, visibility.x, visibility.w, color.rgb));
    return chosen_transparency() && color.a == 0.0 ? vec4(0) : color;
}

// For look_needs, which sees whether the first parameters are used.
vec4 probe_shading(int steps, float closest, vec4 visibility, Ray ray, Hit hit, vec3 normal) {
    hit.steps = steps;
    hit.closest = closest;
    return shade(ray, hit, normal, visibility);
}
