// A quaternion Julia set in gold, cut in half to show the flat Julia set inside it.

#include <isomarch/all.glsl>

uniform vec4 constant = vec4(-0.745, 0.186, 0, 0.15); // [-1, 1]

float sdf(vec3 p) { return max(fractal_julia(p.xzy, constant, 14), p.y); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    if (p.y > -0.001) {
        vec4 trap;
        fractal_julia(p.xzy, constant, 14, trap);
        material.color = mix(vec3(0.3, 0.8, 0.8), vec3(0, 0.03, 0.15), sqrt(min(3.0 * trap.w, 1.0)));
    } else {
        material.color = vec3(1.0, 0.66, 0.26);
        material.metal = 1.0;
        material.roughness = 0.28;
    }
}

void isomarch_lights(inout IsomarchLight lights[8]) { lights[0] = isomarch_sun(vec3(-0.5, 0.3, 0.8), vec3(3.5)); }

vec3 isomarch_background(vec3 direction) {
    return vec3(0.01, 0.014, 0.025) + vec3(3.0, 2.5, 1.8) * smoothstep(0.65, 1.0, abs(direction.x));
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.0;
    look.bounces = 2;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(1.0, 2.0, 3.6);
    camera.target = vec3(0.05, -0.25, 0);
    camera.fov = 24.0;
}
