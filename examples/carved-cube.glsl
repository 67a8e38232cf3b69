// A moving sphere carves a cube. Rays that only just miss it glow.

#include <isomarch/all.glsl>

float cutter(vec3 p) {
    vec3 centre = 0.08 * sin(vec3(1.0, 1.3, 0.7) * iTime + vec3(0.9, 0.9, 0.9));
    return shape_sphere(p - centre, 1.3);
}

float sdf(vec3 p) { return field_smooth_subtraction(shape_round_box(p, vec3(1), 0.03), cutter(p), 0.02); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    bool is_cut = cutter(p) < 0.002;
    material.color = is_cut ? vec3(0.8, 0.13, 0.02) : vec3(0.06, 0.1, 0.16);
    material.roughness = 0.35;
    if (!is_cut && cutter(p) < 0.012) material.emission = vec3(4.0, 1.6, 0.4);
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_lamp(vec3(-0.5, 0.55, 0.5), vec3(1.2, 0.9, 0.6));
    lights[1] = isomarch_sun(vec3(-0.3, 0.8, 0.5), vec3(0.3, 0.6, 1.2));
}

vec3 isomarch_background(vec3 direction) { return vec3(0.002, 0.003, 0.01); }

void isomarch_look(inout IsomarchLook look) {
    look.glow = vec3(0.02, 0.25, 0.9);
    look.glow_radius = 0.03;
    look.sky_light = vec3(0.1, 0.15, 0.3);
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(3.3, 2.6, 5.2);
    camera.target = vec3(0, -0.1, 0);
    camera.fov = 32.0;
}
