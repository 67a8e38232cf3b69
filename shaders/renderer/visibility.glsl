// What the field hides from a point: a light, and the sky.

// 1 for a scene of ordinary size. Above that, shadows, occlusion and fog reach further in proportion.
uniform float scene_scale;

const int SHADOW_STEPS = 128;

// The narrowest angle by which a ray to the light clears the scene gives the penumbra.
float soft_shadow(vec3 point, vec3 to_light, float reach, float sharpness) {
    float lit = 1.0, travelled = 0.01 * scene_scale;
    int steps = 0;
    bool going;
    do {
        float clearance = scene_distance(point + travelled * to_light);
        lit = min(lit, sharpness * clearance / travelled);
        travelled += max(clearance, 0.005 * scene_scale);
        steps++;
        going = all(bvec3(lit > 0.004, travelled < reach, steps < SHADOW_STEPS));
    } while (going);
    return max(lit, 0.0);
}

// Over open ground, a point at some height above the surface is that far from everything.
float ambient_occlusion(vec3 point, vec3 normal, float reach) {
    float blocked = 0.0;
    for (int i = 1; i <= 5; i++) {
        float height = 0.2 * float(i) * reach;
        blocked += (height - scene_distance(point + height * normal)) / height * exp2(-float(i));
    }
    return clamp(1.0 - blocked, 0.0, 1.0);
}
