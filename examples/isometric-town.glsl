// An orthographic camera looks down on a town. Each cell of the grid picks its own house.

#include <isomarch/all.glsl>

const vec3 SPACING = vec3(1, 0, 1);

float pick(vec3 p, float question) { return noise_random(space_cell(p, SPACING) + vec3(0, question, 0)); }
float eaves(vec3 p) { return 0.3 + 0.3 * floor(3.5 * pow(pick(p, 0.0), 2.0)); }

// The distances to a cell's walls, its roof, its tree, and the shafts that its windows are cut with.
vec4 plot(vec3 p) {
    vec3 q = space_repeat(p, SPACING);
    float tree = min(shape_sphere(q - vec3(0, 0.42, 0), 0.26), shape_cylinder(q, 0.03, 0.3));
    if (pick(p, 1.0) < 0.25) return vec4(9, 9, tree, 9);
    if (pick(p, 2.0) < 0.5) q = q.zyx;
    float gable = dot(vec2(abs(q.x), q.y - eaves(p) - 0.27), vec2(0.6, 0.8));
    float walls = max(shape2d_box(q.xz, vec2(0.3, 0.34)), gable);
    float roof = max(abs(gable) - 0.02, shape2d_box(q.xz, vec2(0.35, 0.38)));
    float across = min(abs(abs(q.x) - 0.13), abs(abs(q.z) - 0.15));
    float windows = max(shape2d_box(vec2(across, mod(q.y, 0.3) - 0.16), vec2(0.045, 0.07)), q.y - eaves(p));
    return vec4(max(walls, min(-windows, walls + 0.02)), roof, 9, windows);
}

float sdf(vec3 p) {
    vec4 parts = plot(p);
    // Nothing in the next cell is nearer than this.
    vec3 q = abs(space_repeat(p, SPACING));
    float neighbour = max(0.62 - max(q.x, q.z), p.y - 1.5);
    return min(min(min(parts.x, parts.y), parts.z), min(neighbour, p.y));
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    const vec3 PAINTS[4] = vec3[](vec3(0.9, 0.85, 0.75), vec3(0.9, 0.6, 0.2), vec3(0.85, 0.42, 0.35),
                                  vec3(0.4, 0.62, 0.7));
    vec4 parts = plot(p);
    material.color = parts.w < -0.005 ? vec3(0.02, 0.05, 0.1) : PAINTS[int(4.0 * pick(p, 3.0))];
    float tiles = 1.0 + 0.2 * sin(170.0 * p.y);
    if (parts.y < parts.x) material.color = vec3(0.42, 0.09, 0.04) * (0.5 + pick(p, 4.0)) * tiles;
    if (parts.z < parts.x) material.color = vec3(0.1, 0.24, 0.05);
    if (p.y < 0.001) material.color = vec3(0.55, 0.5, 0.42);
    material.specular = 0.0;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.35, 0.75, 0.9), vec3(2.2, 1.8, 1.3));
    lights[0].size = 0.02;
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.0;
    look.sky_light = vec3(0.35, 0.45, 0.7);
    look.ground_light = vec3(0.35, 0.25, 0.2);
    look.occlusion_reach = 0.12;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(4.5);
    camera.projection = ISOMARCH_ORTHOGRAPHIC;
    camera.fov = 36.0;
    camera.far = 40.0;
}
