// The renderer, for every device. Each kernel_ function is a kernel: it takes a pixel, counted from the top left
// of the region being drawn, and returns that pixel's channels. src/plan says which run, and in what order.

#version 450
#extension GL_GOOGLE_include_directive : require

#include "renderer/links.glsl"
#include "renderer/camera.glsl"
#include "renderer/march.glsl"
#include "renderer/visibility.glsl"
#include "renderer/slice.glsl"
#include "renderer/light.glsl"
#include "renderer/trace.glsl"
#include "renderer/lattice.glsl"
#include "renderer/sharing.glsl"
#include "renderer/refine.glsl"
#include "renderer/display.glsl"

Sight find_sight(ivec2 pixel, Ray ray) {
    if (shares_samples()) return sight_from_lattice(pixel, ray);
    Sight sight = Sight(march(ray), vec3(0), vec4(0));
    if (sight.hit.found) {
        sight.normal = surface_normal(ray, sight.hit);
        sight.visibility = find_visibility(ray, sight.hit, sight.normal);
    }
    return sight;
}

#include "renderer/borrow.glsl"
#include "renderer/patches.glsl"

// Folds one more sample into the mean of those before it. The plan drops alpha unless the picture has it.
vec4 kernel_color(ivec2 pixel) {
    Ray ray = camera_ray(pixel);
    Sight sight = find_sight(pixel, ray);
    vec4 color = shade(ray, sight.hit, sight.normal, sight.visibility);
    if (sample_index == 0) return color;
    return mix(load_result(pixel), color, 1.0 / float(sample_index + 1));
}

float kernel_depth(ivec2 pixel) {
    Hit hit = find_sight(pixel, camera_ray(pixel)).hit;
    return hit.found ? hit.travelled : INFINITY;
}

vec3 kernel_normal(ivec2 pixel) { return find_sight(pixel, camera_ray(pixel)).normal; }

float kernel_steps(ivec2 pixel) { return float(march(camera_ray(pixel)).steps); }

vec3 kernel_slice(ivec2 pixel) { return slice_color(camera_ray(pixel).on_image); }

float kernel_distance(ivec2 pixel) { return scene_distance(load_points(pixel).xyz); }

vec4 kernel_gradient(ivec2 pixel) { return scene_gradient(load_points(pixel).xyz); }

vec3 kernel_material(ivec2 pixel) {
    vec3 point = load_points(pixel).xyz, slope = scene_gradient(point).yzw;
    return clamp(scene_material(point, slope / max(length(slope), 1e-30)).color, 0.0, 1.0);
}

// For the host, which follows one ray: where it starts and goes, and then its hit and the normal there.
mat2x3 probe_ray(ivec2 pixel) { return mat2x3(camera_ray(pixel).origin, camera_ray(pixel).direction); }

Sight probe_march(vec3 origin, vec3 direction) {
    Ray ray = camera_ray(ivec2(0));
    ray.origin = origin;
    ray.direction = direction;
    Hit hit = march(ray);
    return Sight(hit, surface_normal(ray, hit), vec4(0));
}

void main() {}
