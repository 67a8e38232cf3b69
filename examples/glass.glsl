// Glass bends light by its refractive index, and its colour deepens with thickness.

#include <isomarch/all.glsl>

// The distances to three pieces of glass.
vec3 pieces(vec3 p) {
    return vec3(shape_sphere(p - vec3(0, 0.6, 0), 0.6),
                shape_round_box(space_rotate_y(p - vec3(-1.35, 0.43, -0.2), 0.6), vec3(0.42), 0.06),
                shape_torus(space_rotate_y(p - vec3(1.35, 0.59, -0.3), -0.5).xzy, 0.4, 0.18));
}

float sdf(vec3 p) {
    vec3 glass = pieces(p);
    return min(min(glass.x, glass.y), min(glass.z, p.y + 0.01));
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    vec3 glass = pieces(p);
    if (min(glass.x, min(glass.y, glass.z)) > p.y + 0.01) {
        material.color = mod(floor(1.5 * p.x) + floor(1.5 * p.z), 2.0) < 1.0 ? vec3(0.6, 0.55, 0.5) : vec3(0.01);
        material.reflection = 0.04;
        material.specular = 0.0;
        return;
    }
    material.color = glass.y < 0.1 ? vec3(0.04, 0.5, 0.85) : glass.z < 0.1 ? vec3(0.95, 0.02, 0.0001) : vec3(0.95);
    material.transparency = 1.0;
    material.roughness = 0.1;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-0.5, 0.8, -0.5), vec3(0.7, 0.6, 0.5));
    lights[0].shadow = 0.6;
}

vec3 isomarch_background(vec3 direction) {
    float window = smoothstep(0.9, 0.91, dot(direction, normalize(vec3(-0.5, 0.6, 0.5))));
    vec3 dusk = mix(vec3(0.01, 0.03, 0.12), vec3(0.9, 0.35, 0.2), exp(-9.0 * abs(direction.y)));
    return dusk + vec3(2.0, 1.2, 0.4) * exp(-40.0 * abs(direction.y)) + 5.0 * window;
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.004;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(1.6, 0.95, 5.2);
    camera.target = vec3(0.12, 0.5, 0);
    camera.far = 100.0;
    camera.fov = 25.0;
}
