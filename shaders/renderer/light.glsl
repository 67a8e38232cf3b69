// The default look: clay under one warm key light and a cool sky, in linear light.

const vec3 TO_KEY_LIGHT = normalize(vec3(0.6, 0.7, 0.4));
const vec3 KEY_LIGHT = vec3(1.2, 1.05, 0.85);
const vec3 SKY_LIGHT = vec3(0.24, 0.31, 0.44), GROUND_LIGHT = vec3(0.12, 0.09, 0.07);
const vec3 HORIZON = vec3(0.60, 0.66, 0.74), ZENITH = vec3(0.16, 0.30, 0.58), NADIR = vec3(0.10, 0.13, 0.19);
const vec3 CLAY = vec3(0.66, 0.58, 0.50);

const float SHADOW_SHARPNESS = 16.0;

vec3 background(vec3 direction) {
    float height = abs(direction.y);
    return mix(HORIZON, direction.y > 0.0 ? ZENITH : NADIR, height * (2.0 - height));
}

// Haze thickens with distance, and closes in at the far limit so that a floor has no visible edge.
float clarity(float travelled) {
    return exp(-0.02 * travelled / scene_scale) * (1.0 - smoothstep(0.5 * far, far, travelled));
}

// How much of each light reaches a hit, and in w how much of the sky. It does not depend on the surface's colour,
// and changes slowly, so neighbouring pixels may share it.
vec4 find_visibility(Ray ray, Hit hit, vec3 normal) {
    vec3 point = ray_point(ray, hit.travelled);
    float shadow = 0.0;
    if (dot(normal, TO_KEY_LIGHT) > 0.0)
        shadow = soft_shadow(point + hit_radius(ray, hit.travelled) * normal, TO_KEY_LIGHT, far, SHADOW_SHARPNESS);
    return vec4(shadow, 0, 0, ambient_occlusion(point, normal, 0.15 * scene_scale));
}

// Light, and coverage in alpha.
vec4 shade(Ray ray, Hit hit, vec3 normal, vec4 visibility) {
    vec3 sky = background(ray.direction);
    if (!hit.found) return vec4(sky, 0);
    float direct = max(dot(normal, TO_KEY_LIGHT), 0.0) * visibility.x;
    float highlight = pow(max(dot(normal, normalize(TO_KEY_LIGHT - ray.direction)), 0.0), 32.0);
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) * visibility.w;
    vec3 surface = KEY_LIGHT * direct * (CLAY + 0.3 * highlight) + CLAY * ambient;
    return vec4(mix(sky, surface, clarity(hit.travelled)), 1);
}

// For look_needs, which sees whether the first parameters are used.
vec4 probe_shading(int steps, float closest, vec4 visibility, Ray ray, Hit hit, vec3 normal) {
    hit.steps = steps;
    hit.closest = closest;
    return shade(ray, hit, normal, visibility);
}
