// What the renderer needs from outside. The plan replaces each call of these, so their bodies never run.

// The field is the lesser of its ground, if the plan has set one apart, and all the rest.
bool scene_has_ground() { return false; }
float scene_ground(vec3 point) { return 0.0; }
float scene_figure(vec3 point) { return 0.0; }
// The distance, and then its exact gradient.
vec4 scene_gradient(vec3 point) { return vec4(0); }
// Whether it was written for two dimensions.
bool scene_is_flat() { return false; }

// The frame's style, numbered as in isomarch.h.
const int SHADING_DEFAULT = 0, SHADING_DIRECT = 1, SHADING_PATH = 2;
const int SHADING_CLAY = 3, SHADING_NORMALS = 4, SHADING_GLOW = 5;
const int PROJECTION_PERSPECTIVE = 1, PROJECTION_ORTHOGRAPHIC = 2, PROJECTION_PANORAMA = 3;
int chosen_shading() { return 0; }
int chosen_projection() { return 0; }
bool chosen_transparency() { return false; }
bool chosen_patches() { return false; }

// Whether pixels start from the lattices, and 1 for each part of find_visibility that they share.
bool shares_samples() { return false; }
vec4 shared_visibility() { return vec4(0); }

// The plan's images.
vec4 load_result(ivec2 pixel) { return vec4(0); }
vec4 load_points(ivec2 pixel) { return vec4(0); }

#define INFINITY uintBitsToFloat(0x7F800000u)
