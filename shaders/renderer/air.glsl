// What a ray gathers on its way: fog, and glow.

// The eye gets `light`, and this share of what leaves the hit.
struct Air {
    vec3 light;
    float clarity;
};

// The fog's density is exponential in height, so its integral along a ray has a closed form.
float fog_clarity(Ray ray, float travelled) {
    IsomarchLook look = current_look();
    if (look.fog_falloff == 0.0) return exp2(-look.fog * log2(exp(1.0)) * travelled);
    const float LARGEST_POWER = 60.0;
    float start = -look.fog_falloff * ray.origin.y, change = -look.fog_falloff * ray.direction.y * travelled;
    float densest = exp(min(start + max(change, 0.0), LARGEST_POWER)), span = max(abs(change), 1e-3);
    return exp(-look.fog * travelled * densest * (1.0 - exp(-span)) / span);
}

// Surfaces fade out towards the far limit, so that a floor has no visible edge.
float presence(float travelled) { return 1.0 - smoothstep(0.5 * far, far, travelled); }

// `behind` is what shows where there is no surface.
Air air_before(Ray ray, Hit hit, vec3 behind) {
    IsomarchLook look = current_look();
    float present = 0.0, clear = 0.0;
    if (hit.found) {
        present = presence(hit.travelled);
        clear = fog_clarity(ray, hit.travelled);
    }
    if (look.fog_color == ISOMARCH_BACKGROUND_COLOR) return Air((1.0 - present * clear) * behind, present * clear);
    behind = mix(look.fog_color, behind, fog_clarity(ray, far));
    return Air(mix(behind, (1.0 - clear) * look.fog_color, present), present * clear);
}

// Nearness to the scene is exp(-distance / radius). A ray glows by how much its nearness falls, in all, so each
// near miss adds the nearness at its closest point, whatever steps the march took, and a plain hit adds nothing.
vec3 glow_along(Ray ray, Hit hit) {
    const int GLOW_STEPS = 192;
    IsomarchLook look = current_look();
    if (look.glow == vec3(0)) return vec3(0);
    float radius = max(look.glow_radius, 1e-20), end = min(hit.travelled, far);
    float travelled = 0.0, previous = 0.0, fallen = 0.0;
    int steps = 0;
    do {
        float clearance = max(scene_distance(ray_point(ray, travelled)), 0.0), nearness = exp(-clearance / radius);
        // Leaving the surroundings of the eye is no near miss.
        fallen += steps == 0 ? -nearness : max(previous - nearness, 0.0);
        previous = nearness;
        travelled += max(max(0.35 * clearance, clearance - 4.0 * radius), 0.2 * radius);
        steps++;
    } while (travelled < end && steps < GLOW_STEPS);
    return look.glow * max(fallen, 0.0);
}
