// What runs around a Shadertoy shader, on every device: its textures, and the kernels that build their mipmaps
// and hand its picture over. Pixels count from the bottom left, as in OpenGL, until that last step.

#version 450
#extension GL_GOOGLE_include_directive : require

#include "shadertoy/textures.glsl"

// ---- Where a pass runs ----

uniform ivec2 frame_size;
uniform ivec4 region;     // left, bottom, width and height of the part that is wanted
uniform mat4 camera_to_world, projection;

// The Image pass starts on an even pixel, so that a region has the same quads as the whole.
vec2 image_coordinate(ivec2 pixel) { return vec2(pixel + (region.xy & ~1)) + 0.5; }
vec2 buffer_coordinate(ivec2 pixel) { return vec2(pixel) + 0.5; }

const int CUBE_SIDE = 1024;
vec2 cube_coordinate(ivec2 pixel) { return vec2(pixel & (CUBE_SIDE - 1)) + 0.5; }

// A ray's origin and direction.
mat2x3 cube_ray(ivec2 pixel) {
    return mat2x3(vec3(0), normalize(cube_direction(cube_coordinate(pixel) / float(CUBE_SIDE), pixel.y / CUBE_SIDE)));
}

mat2x3 image_ray(ivec2 pixel) {
    vec2 screen = 2.0 * image_coordinate(pixel) / vec2(frame_size) - 1.0;
    vec3 through = vec3((screen + projection[2].xy) / vec2(projection[0].x, projection[1].y), -1);
    return mat2x3(camera_to_world[3].xyz, normalize(mat3(camera_to_world) * through));
}

// ---- Mipmaps ----
// Each level is made from the one before. Then, from the smallest up, each is joined to the strip of those
// after it, so the whole costs time in step with the texture's area.

uniform ivec3 step_size; // of level 0
uniform int step_level;

vec4 load_first(ivec2 pixel) { return vec4(0); }
vec4 load_second(ivec2 pixel) { return vec4(0); }

vec4 kernel_halve(ivec2 pixel) {
    ivec2 size = level_size(step_size, step_level);
    int layer = pixel.y / size.y;
    vec2 point = (vec2(pixel.x, pixel.y - layer * size.y) + 0.5) / vec2(size);
    return bilinear(Level(level_size(step_size, step_level - 1), 0), point, layer);
}

vec4 kernel_join(ivec2 pixel) {
    int split = level_left(step_size, step_level + 1) - level_left(step_size, step_level);
    if (pixel.x < split) return load_first(pixel);
    return load_second(pixel - ivec2(split, 0));
}

uint kernel_halve_bytes(ivec2 pixel) { return packUnorm4x8(kernel_halve(pixel)); }
uint kernel_join_bytes(ivec2 pixel) { return floatBitsToUint(kernel_join(pixel).x); }

// ---- The picture, from its top row ----

// The site writes a shader's colour straight to an sRGB screen, where NaN is black.
vec3 shown_color(ivec2 pixel) {
    return max(load_first(ivec2(pixel.x, region.w - 1 - pixel.y) + (region.xy & 1)).rgb, 0.0);
}

uint kernel_show_bytes(ivec2 pixel) { return packUnorm4x8(vec4(shown_color(pixel), 1)); }
vec3 kernel_show_floats(ivec2 pixel) { return decode_srgb(shown_color(pixel)); }

void main() {}
