// The Mandelbulb of power e, coloured by how near each point's orbit comes to the origin.

#include <isomarch/all.glsl>

uniform float power = 2.71828183; // [2, 12]

float sdf(vec3 p) { return fractal_mandelbulb(p, power, 14); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    vec4 trap;
    fractal_mandelbulb(p, power, 14, trap);
    material.color = mix(vec3(0.01, 0.16, 0.22), vec3(0.7, 0.16, 0.03), smoothstep(0.45, 0.7, trap.w));
    material.color = mix(material.color, vec3(0.9, 0.8, 0.6), smoothstep(0.7, 0.95, trap.w));
    material.roughness = 0.4;
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(0.8, 0.8, 0.1), vec3(2.0, 1.7, 1.3));
    lights[0].size = 0.03;
    lights[1] = isomarch_sun(vec3(-0.6, 0.1, -0.9), vec3(0.8, 1.6, 3.0));
}

vec3 isomarch_background(vec3 direction) { return vec3(0.012, 0.02, 0.035) * exp(-2.0 * direction.y); }

void isomarch_look(inout IsomarchLook look) {
    look.sky_light = vec3(0.2, 0.28, 0.4);
    look.ground_light = vec3(0.15, 0.08, 0.05);
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(2.9, 1.3, 3.2);
    camera.target = vec3(0, -0.05, 0.1);
    camera.fov = 33.0;
}
