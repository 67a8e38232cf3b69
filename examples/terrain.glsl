// Mountains from octaves of noise, with snow by height and slope, a lake, and haze in the valleys.

#include <isomarch/all.glsl>

const vec3 TO_SUN = normalize(vec3(-0.95, 0.22, 0.1));
const float WATER = -0.9;

float land(vec3 p) { return noise_terrain(p, 6.0, 8.0, 10); }
float sdf(vec3 p) { return min(land(p), p.y - WATER); }

void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {
    float height = p.y + 0.4 * noise_fractal(3.0 * p, 3);
    float grass = smoothstep(0.6, 0.8, normal.y - 0.3 * (height + 0.3));
    float snow = smoothstep(0.85, 0.92, normal.y + 0.18 * (height - 1.0)) * step(0.6, height);
    material.color = mix(mix(vec3(0.16, 0.13, 0.11), vec3(0.04, 0.07, 0.02), grass), vec3(0.9), snow);
    material.specular = 0.0;
    if (land(p) > p.y - WATER) {
        material.color = vec3(0.005, 0.03, 0.04);
        material.reflection = 0.04;
    }
}

void isomarch_lights(inout IsomarchLight lights[8]) {
    lights[0] = isomarch_sun(TO_SUN, vec3(4.5, 2.7, 1.4));
    lights[0].size = 0.01;
}

vec3 isomarch_background(vec3 direction) {
    vec3 sky = mix(vec3(0.06, 0.16, 0.42), vec3(0.62, 0.56, 0.6), exp(-6.0 * abs(direction.y)));
    float cloud = noise_fractal(vec2(0.5, 1.2) * direction.xz / (abs(direction.y) + 0.04), 6);
    sky = mix(sky, vec3(1.4, 0.9, 0.65), smoothstep(0.0, 0.7, cloud) * smoothstep(0.03, 0.15, direction.y));
    return sky + vec3(1.8, 0.9, 0.3) * exp(4.0 * (dot(direction, TO_SUN) - 1.0));
}

void isomarch_look(inout IsomarchLook look) {
    look.fog = 0.009;
    look.fog_color = vec3(0.36, 0.42, 0.62);
    look.fog_falloff = 0.5;
    look.bounces = 1;
    look.tone_mapping = ISOMARCH_TONE_FILMIC;
}

void isomarch_camera(inout IsomarchCamera camera) {
    camera.eye = vec3(30.0 + 0.3 * iTime, 2, 20);
    camera.target = camera.eye + vec3(0, -0.5, -6);
    camera.fov = 38.0;
    camera.far = 90.0;
}
