// The renderer, for every device. Each kernel_ function is a kernel: it takes a pixel, counted from the top left
// of the region being drawn, and returns that pixel's channels. src/plan says which run, and in what order.

#version 450
#extension GL_GOOGLE_include_directive : require

#include "renderer/links.glsl"
#include "renderer/camera.glsl"
#include "renderer/march.glsl"
#include "renderer/visibility.glsl"
#include "renderer/light.glsl"
#include "renderer/display.glsl"

// Folds one more sample into the mean of those before it. The plan drops alpha unless the picture has it.
vec4 kernel_color(ivec2 pixel) {
    Ray ray = camera_ray(pixel);
    Hit hit = march(ray);
    vec3 normal = vec3(0);
    vec4 visibility = vec4(0);
    if (hit.found) {
        normal = surface_normal(ray, hit);
        visibility = find_visibility(ray, hit, normal);
    }
    vec4 color = shade(ray, hit, normal, visibility);
    if (sample_index == 0) return color;
    return mix(load_result(pixel), color, 1.0 / float(sample_index + 1));
}

float kernel_depth(ivec2 pixel) {
    Hit hit = march(camera_ray(pixel));
    return hit.found ? hit.travelled : INFINITY;
}

vec3 kernel_normal(ivec2 pixel) {
    Ray ray = camera_ray(pixel);
    Hit hit = march(ray);
    return hit.found ? surface_normal(ray, hit) : vec3(0);
}

float kernel_steps(ivec2 pixel) { return float(march(camera_ray(pixel)).steps); }

float kernel_distance(ivec2 pixel) { return scene_distance(load_points(pixel).xyz); }

vec4 kernel_gradient(ivec2 pixel) { return scene_gradient(load_points(pixel).xyz); }

void main() {}
