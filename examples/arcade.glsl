// Path tracing: sunlight falls through an arcade, and everything in the shade is lit by what bounces.

#include <isomarch/all.glsl>

float arch(vec2 p, float radius, float spring) { return length(vec2(p.x, max(p.y - spring, 0.0))) - radius; }
float ball(vec3 p) { return shape_sphere(p - vec3(0.35, 0.45, -2.2), 0.45); }

float sdf(vec3 p) {
    float along = space_repeat(p, vec3(0, 0, 2)).z;
    float vault = arch(p.xy, 1.3, 1.9), openings = max(arch(vec2(along, p.y), 0.72, 1.7), p.x);
    float building = shape_box(vec3(p.xy, 0), vec3(1.6, 3.6, 1));
    building = max(building, -min(max(vault, min(abs(along) - 0.86, vault + 0.12)), openings));
    return min(min(building, p.y), ball(p));
}

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    vec2 tile = floor(space_rotate(p.xz, 0.7854) * 2.83);
    material.color = p.y < 0.9 ? vec3(0.06, 0.3, 0.36) : vec3(0.82, 0.8, 0.76);
    material.specular = 0.0;
    if (p.y < 0.001) material.color = mod(tile.x + tile.y, 2.0) < 1.0 ? vec3(0.4, 0.12, 0.05) : vec3(0.65, 0.58, 0.48);
    if (p.x < -1.61) material.color = vec3(0.005, 0.06, 0.13); // the sea
    if (ball(p) < 0.005) {
        material.color = vec3(0.9);
        material.metal = 1.0;
        material.roughness = 0.0;
    }
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-1, 0.75, -0.35), vec3(3.6, 3.1, 2.4));
    lights[0].size = 0.01;
}

vec3 isomarch_background(vec3 direction) {
    return mix(vec3(0.9, 1.0, 1.1), vec3(0.1, 0.3, 0.9), sqrt(abs(direction.y)));
}

void isomarch_look(inout IsomarchLook look) {
    look.path_traced = true;
    look.fog = 0.0;
    look.bounces = 3;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(0.5, 1.3, 2.4);
    camera.target = vec3(-0.2, 1.3, -2);
    camera.fov = 52.0;
    camera.far = 60.0;
}
