// What the field hides from a point: a light, and the sky.

// 1 for a scene of ordinary size. Above that, shadows, occlusion and fog reach further in proportion.
uniform float scene_scale;

const int SHADOW_STEPS = 128;

// What shadow rays tell those of neighbouring pixels, and are told by them. Without that it folds away.
struct ShadowHints {
    float limit;   // in: how far a ray need go, since a neighbour found the rest of the way clear
    float margin;  // in: how far to the side the rays that will rely on `horizon` may be
    float horizon; // out: beyond this, the way is clear for them
    float detail;  // out: the size of the finest feature; a ray moved sideways by less meets no new edge
    float passed;  // out: how many rays were not blocked
};
const ShadowHints NO_HINTS = ShadowHints(1e30, 0.0, 0.0, 1e30, 0.0);
ShadowHints shadow_hints = NO_HINTS;

// The narrowest angle by which a ray to the light clears the scene gives the penumbra.
float soft_shadow(vec3 point, vec3 to_light, float reach, float sharpness) {
    const float DARK = 0.004;
    float lit = 1.0, travelled = 0.01 * scene_scale;
    float last_clearance = 1e30, step = 1.0, best_rise = 0.0;
    reach = lesser(reach, shadow_hints.limit);
    int steps = 0;
    bool going;
    do {
        float clearance = scene_distance(point + travelled * to_light), penumbra = travelled * (1.0 / sharpness);
        lit = lesser(clearance / penumbra, lit);
        // While the ray's own surface is the nearest thing, the clearance keeps rising as fast as it has.
        float rise = (clearance - last_clearance) / step;
        if (all(bvec2(steps > 0, rise < 0.6 * best_rise)))
            shadow_hints.detail = lesser(greater(clearance, penumbra), shadow_hints.detail);
        best_rise = greater(rise, best_rise);
        last_clearance = clearance;
        step = max(clearance, 0.005 * scene_scale);
        travelled += step;
        if (clearance < 1.25 * penumbra + shadow_hints.margin) shadow_hints.horizon = greater(travelled, shadow_hints.horizon);
        steps++;
        going = all(bvec3(lit > DARK, travelled < reach, steps < SHADOW_STEPS));
    } while (going);
    shadow_hints.passed += float(lit > DARK);
    return max(lit, 0.0);
}

// Over open ground, a point at some height above the surface is that far from everything.
float ambient_occlusion(vec3 point, vec3 normal, float reach) {
    float blocked = 0.0, height = 0.0, weight = 1.0;
    do {
        height += 0.2 * reach;
        weight *= 0.5;
        blocked += (height - scene_distance(point + height * normal)) * (weight / height);
    } while (weight > 1.0 / 32.0);
    return clamp(1.0 - blocked, 0.0, 1.0);
}
