// A sample's shadows and occlusion: the mean of its corners' where they agree, and traced where they do not.
// An error on a coarse lattice covers many pixels, so those are held to more than the last, the pixels' own.

// How far the corners' values may deviate.
float shadow_tolerance(bool last) { return (last ? 0.2 : 0.02) * leeway(); }
float occlusion_tolerance(bool last) { return (last ? 0.1 : 0.02) * leeway(); }

// 1 for each corner that lies on the same surface, and 0 for the others.
vec4 find_alike_corners(Hit hit, vec3 normal, float facing, float cell, bool last) {
    vec4 alike;
    for (int i = 0; i < 4; i++) {
        float nearness = corners[i].nearness;
        bool level = abs(1.0 - hit.travelled * nearness) * facing < cell * nearness;
        alike[i] = float(all(bvec2(level, dot(corners[i].normal, normal) > (last ? 0.9 : 0.95))));
    }
    return alike;
}

// The nearest horizon of a corner that is close by.
float inherit_horizon(Hit hit, float cell) {
    float horizon = NO_HINTS.limit;
    for (int i = 0; i < 4; i++) {
        float nearness = corners[i].nearness;
        bool close = abs(1.0 - hit.travelled * nearness) < 2.0 * cell * nearness;
        horizon = close ? lesser(corners[i].horizon, horizon) : horizon;
    }
    return horizon;
}

void trace_shadows(Ray ray, Hit hit, float cell, inout Sample own) {
    shadow_hints.limit = inherit_horizon(hit, cell);
    shadow_hints.margin = 0.75 * cell; // over the offsets of all the finer lattices
    own.visibility.xyz = find_visibility(ray, hit, own.normal).xyz;
    own.detail = shadow_hints.detail;
    // A ray that was blocked, or never traced, knows nothing of the way beyond.
    bool arrived = shadow_hints.passed == dot(shared_visibility().xyz, vec3(1));
    own.horizon = arrived ? shadow_hints.horizon : NO_HINTS.limit;
    shadow_hints = NO_HINTS;
}

// `predicted` says that the corners are already known to lie on the hit's surface.
void share_visibility(Ray ray, Hit hit, bool predicted, bool last, bool repeated, inout Sample own) {
    float cell = 2.0 * own.spacing * pixel_size() * hit_radius(ray, hit.travelled);
    float facing = abs(dot(own.normal, ray.direction));
    vec4 weights = vec4(1), sum = vec4(0), squares = vec4(0);
    if (!predicted) weights = find_alike_corners(hit, own.normal, facing, cell, last);
    for (int i = 0; i < 4; i++) {
        vec4 visibility = corners[i].visibility * shared_visibility();
        sum += weights[i] * visibility;
        squares += weights[i] * visibility * visibility;
    }
    float count = dot(weights, vec4(1)), share = 1.0 / count;
    own.visibility = sum * share;
    vec4 variance = squares * share - own.visibility * own.visibility;
    // Corners that all lie to one side say little of a shadow, which may have an edge, though enough of occlusion.
    bool too_few = count < (last ? 3.0 : 4.0), none = count < (last ? 1.0 : 4.0);
    own.detail = LEAST_OF_CORNERS(detail);
    own.horizon = LEAST_OF_CORNERS(horizon);
    // Corners can agree and still miss a shadow that falls between them.
    bool too_fine = all(bvec2(!repeated, own.detail * facing < 0.5 * cell));
    if (any(bvec3(too_few, too_fine, dot(variance.xyz, vec3(1)) > pow(shadow_tolerance(last), 2.0))))
        trace_shadows(ray, hit, cell, own);
    if (any(bvec2(none, variance.w > pow(occlusion_tolerance(last), 2.0))))
        own.visibility.w = find_visibility(ray, hit, own.normal).w;

    // What shading does not read folds away.
    float has_shadows = float(shared_visibility().xyz != vec3(0));
    own.visibility *= shared_visibility();
    own.detail *= has_shadows;
    own.horizon *= has_shadows;
}
