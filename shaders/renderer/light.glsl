// The default look: clay under one warm key light and a cool sky, in linear light.

// 1 for a scene of ordinary size. Above that, shadows, occlusion and fog reach further in proportion.
uniform float scene_scale;

const vec3 TO_KEY_LIGHT = normalize(vec3(0.6, 0.7, 0.4));
const vec3 KEY_LIGHT = vec3(1.2, 1.05, 0.85);
const vec3 SKY_LIGHT = vec3(0.24, 0.31, 0.44), GROUND_LIGHT = vec3(0.12, 0.09, 0.07);
const vec3 HORIZON = vec3(0.60, 0.66, 0.74), ZENITH = vec3(0.16, 0.30, 0.58), NADIR = vec3(0.10, 0.13, 0.19);
const vec3 CLAY = vec3(0.66, 0.58, 0.50);

const int SHADOW_STEPS = 128;
const float SHADOW_SHARPNESS = 16.0;

vec3 background(vec3 direction) {
    float height = abs(direction.y);
    return mix(HORIZON, direction.y > 0.0 ? ZENITH : NADIR, height * (2.0 - height));
}

// The narrowest angle by which a ray to the light clears the scene gives the penumbra.
float soft_shadow(vec3 point) {
    float lit = 1.0, travelled = 0.01 * scene_scale;
    int steps = 0;
    bool going;
    do {
        float clearance = scene_distance(point + travelled * TO_KEY_LIGHT);
        lit = min(lit, SHADOW_SHARPNESS * clearance / travelled);
        travelled += max(clearance, 0.005 * scene_scale);
        steps++;
        going = all(bvec3(lit > 0.004, travelled < far, steps < SHADOW_STEPS));
    } while (going);
    return max(lit, 0.0);
}

// Over open ground, a point at some height above the surface is that far from everything.
float ambient_occlusion(vec3 point, vec3 normal) {
    float blocked = 0.0;
    for (int i = 1; i <= 5; i++) {
        float height = 0.03 * float(i) * scene_scale;
        blocked += (height - scene_distance(point + height * normal)) / height * exp2(-float(i));
    }
    return clamp(1.0 - blocked, 0.0, 1.0);
}

// Haze thickens with distance, and closes in at the far limit so that a floor has no visible edge.
float visibility(float travelled) {
    return exp(-0.02 * travelled / scene_scale) * (1.0 - smoothstep(0.5 * far, far, travelled));
}

vec3 shade(Ray ray, Hit hit) {
    vec3 sky = background(ray.direction);
    if (!hit.found) return sky;
    vec3 point = ray_point(ray, hit.travelled), normal = surface_normal(ray, hit);
    float direct = max(dot(normal, TO_KEY_LIGHT), 0.0);
    if (direct > 0.0) direct *= soft_shadow(point + hit_radius(hit.travelled) * normal);
    float highlight = pow(max(dot(normal, normalize(TO_KEY_LIGHT - ray.direction)), 0.0), 32.0);
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y) * ambient_occlusion(point, normal);
    vec3 surface = KEY_LIGHT * direct * (CLAY + 0.3 * highlight) + CLAY * ambient;
    return mix(sky, surface, visibility(hit.travelled));
}
