// What the renderer needs from outside. The plan replaces each call of these, so their bodies never run.

float scene_distance(vec3 point) { return 0.0; }
// The distance, and then its exact gradient.
vec4 scene_gradient(vec3 point) { return vec4(0); }

// The plan's images.
vec4 load_result(ivec2 pixel) { return vec4(0); }
vec4 load_points(ivec2 pixel) { return vec4(0); }

#define INFINITY uintBitsToFloat(0x7F800000u)
