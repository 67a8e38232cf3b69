// Materials by id: clay, varnished paint, copper, chrome, glass, wax and a light.

#include <isomarch/all.glsl>

// The distance, and the number of the nearest thing. The floor is 0.
vec2 sdf(vec3 p) {
    float place = clamp(round(p.x), -3.0, 3.0);
    vec3 q = p - vec3(place, 0.43, 0);
    float groove = shape_torus(space_rotate_z(space_rotate_x(q, -0.1), 0.6), 0.43, 0.04);
    float ball = field_smooth_subtraction(shape_sphere(q, 0.43), groove, 0.02);
    return ball < p.y ? vec2(ball, place + 4.0) : vec2(p.y, 0);
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    switch (int(sdf(p).y)) {
    case 0: material.color = vec3(0.03, 0.035, 0.045) * (2.0 + mod(floor(2.0 * p.x) + floor(2.0 * p.z), 2.0)); break;
    case 2: material.color = vec3(0.5, 0.01, 0.01), material.reflection = 0.04; break;
    case 3: material.color = vec3(0.95, 0.5, 0.3), material.metal = 1.0, material.roughness = 0.4; break;
    case 4: material.color = vec3(0.85), material.metal = 1.0, material.roughness = 0.0; break;
    case 5: material.color = vec3(0.4, 0.85, 0.9), material.transparency = 1.0; break;
    case 6: material.color = vec3(0.9, 0.7, 0.4), material.subsurface = vec3(0.3, 0.12, 0.05); break;
    case 7: material.color = vec3(0.05), material.emission = vec3(0.2, 0.9, 3.0) * (1.2 - normal.z); break;
    }
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(0.3, 0.8, 0.5), vec3(1.7, 1.5, 1.2));
}

vec3 isomarch_background(vec3 direction) {
    float window = smoothstep(0.9, 0.92, dot(direction, normalize(vec3(0.3, 0.8, 0.5))));
    return mix(vec3(0.45, 0.45, 0.5), vec3(0.06, 0.1, 0.2), sqrt(abs(direction.y))) + 3.0 * window;
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.0;
    look.occlusion = 0.6;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(-5.6, 1.7, 4.6);
    camera.target = vec3(-0.95, 0.35, 0);
    camera.fov = 25.0;
}
