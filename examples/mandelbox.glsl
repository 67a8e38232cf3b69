// Low over one face of a Mandelbox, through a wide lens aperture. An orbit trap picks out the parts that shine.

#include <isomarch/all.glsl>

const float SCALE = 2.6;

float sdf(vec3 p) { return fractal_mandelbox(p, SCALE, 12); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    vec4 trap;
    fractal_mandelbox(p, SCALE, 6, trap);
    material.color = vec3(0.07, 0.1, 0.13);
    material.specular = 0.3;
    material.emission = vec3(6.0, 1.5, 0.15) * pow(smoothstep(0.45, 0.1, trap.w), 4.0);
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(vec3(-1, 0.3, 0.2), vec3(2.4, 3.2, 4.2));
    lights[0].size = 0.02;
}

vec3 isomarch_background(vec3 direction) { return vec3(0.03, 0.07, 0.14) * exp(-3.0 * abs(direction.y)); }

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.2;
    look.sky_light = vec3(0.1, 0.17, 0.3);
    look.occlusion_reach = 0.06;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(1.0, 5.15, 1.5);
    camera.target = vec3(0.15, 4.4, 0.3);
    camera.fov = 38.0;
    camera.aperture = 0.012;
}
