// Stereo and foveation. The picture is cut into patches of 4 by 4 pixels, whose corners are shaded first. They
// decide how each patch is filled: blended from the corners, borrowed from the other eye, or traced as usual.

const int PATCH_SHIFT = 2; // as in src/plan/plan.h
const float PATCH_SIDE = float(1 << PATCH_SHIFT);

uniform float foveation;
uniform vec3 gaze;

struct Corner {
    vec4 color;
    float inverse_depth;
    float is_veiled; // 1 if its cone stopped at something that its ray passed
    vec3 correction; // what this eye sees, less what it would borrow: highlights and fog differ a little
    float can_borrow;
};

const float TRACED = 0.0, BLENDED = 1.0, BORROWED = 2.0;

// Links, as in links.glsl.
Sample load_corner_sample(ivec2 pixel) { return empty_sample(0.0, 0.0, 0.0); }
Corner load_corner(ivec2 pixel) { return Corner(vec4(0), 0.0, 0.0, vec3(0), 0.0); }
float load_filling(ivec2 pixel) { return TRACED; }

// ---- Corners ----

// How much contrast may be blended away in a direction: none within 10 degrees of the gaze, or a patch further.
float peripheral_tolerance(vec3 direction) {
    const float FOVEA = cos(radians(11.0)), PERIPHERY = cos(radians(25.0)), TOLERANCE = 0.16;
    return foveation * TOLERANCE * clamp((FOVEA - dot(direction, gaze)) / (FOVEA - PERIPHERY), 0.0, 1.0);
}

// What a surface mirrors or lets through is at another depth than the surface, and so has another parallax.
bool is_matte(Ray ray, Sight sight) {
    if (!sight.hit.found) return true;
    IsomarchMaterial material = surface_at(ray, sight.hit, sight.normal).material;
    return all(bvec3(material.roughness >= 0.15, material.reflection + material.transparency == 0.0,
                     material.metal * polish(material) == 0.0));
}

Corner kernel_corner(ivec2 pixel) {
    Corner own = Corner(vec4(0), 0.0, 0.0, vec3(0), 0.0);
    if (!has_lender() && foveation == 0.0) return own;
    Ray ray = lattice_ray(pixel, PATCH_SIDE);
    Sight sight;
    if (shares_samples()) {
        Sample found = load_corner_sample(pixel);
        bool hits = found.nearness > 0.0;
        sight = Sight(Hit(hits, hits ? 1.0 / found.nearness : far, 0, 0.0), found.normal, found.visibility);
        float gap = (sight.hit.travelled - found.clear) * found.fall * found.caution;
        own.is_veiled = float(hits ? gap > 2.0 * cone_width(PATCH_SIDE) * hit_radius(ray, sight.hit.travelled) : found.clear < far);
    } else {
        sight = find_sight(pixel, ray);
    }
    own.color = shade(ray, sight.hit, sight.normal, sight.visibility);
    own.inverse_depth = inverse_depth_of(ray, sight.hit);
    if (shares_samples() && has_lender()) {
        Loan loan = borrow(ray.on_image, own.inverse_depth);
        own.correction = own.color.rgb - loan.color;
        own.can_borrow = float(loan.is_sound && is_matte(ray, sight));
    }
    return own;
}

// ---- Fillings ----

Corner patch_corners[4];

void load_patch_corners(ivec2 pixel, int shift) {
    for (int i = 0; i < 4; i++) patch_corners[i] = load_corner((pixel + (ivec2(i & 1, i >> 1) << shift)) >> shift);
}

#define OVER_PATCH(pick, field) \
    pick(pick(patch_corners[0].field, patch_corners[1].field), pick(patch_corners[2].field, patch_corners[3].field))
#define WITHIN_PATCH(at, field)                                     \
    mix(mix(patch_corners[0].field, patch_corners[1].field, at.x), \
        mix(patch_corners[2].field, patch_corners[3].field, at.x), at.y)

float kernel_filling(ivec2 pixel) {
    const float VEIL_CONTRAST = 0.08, CORRECTION_CONTRAST = 0.03;
    if (!has_lender() && foveation == 0.0) return TRACED;
    load_patch_corners(pixel, 0);
    vec4 least = OVER_PATCH(min, color), most = OVER_PATCH(max, color);
    float veiled = OVER_PATCH(max, is_veiled);
    float contrast = sqrt(contrast_squared(least.rgb, most.rgb)) + (most.a - least.a) + VEIL_CONTRAST * veiled;
    if (contrast < peripheral_tolerance(lattice_ray(pixel, PATCH_SIDE).direction)) return BLENDED;
    vec3 spread = OVER_PATCH(max, correction) - OVER_PATCH(min, correction);
    bool level = parallax_between(OVER_PATCH(min, inverse_depth), OVER_PATCH(max, inverse_depth)) < 2.0;
    bool steady = contrast_squared(least.rgb, least.rgb + spread) < CORRECTION_CONTRAST * CORRECTION_CONTRAST;
    return all(bvec4(OVER_PATCH(min, can_borrow) > 0.0, veiled == 0.0, level, steady)) ? BORROWED : TRACED;
}

// The finest lattice, on traced patches and their edges alone.
Sample kernel_refine_traced(ivec2 pixel) {
    float least = BORROWED;
    for (int i = 0; i < 4; i++) least = lesser(load_filling((pixel - ivec2(i & 1, i >> 1)) >> 1), least);
    if (least == TRACED) return kernel_refine(pixel);
    return empty_sample(0.0, 0.0, 0.0);
}

// ---- Pixels ----

// A pixel whose loan has failed has no finest lattice round it, and starts from the cone of its patch's corner.
Sight sight_in_patch(ivec2 pixel, Ray ray, bool refined) {
    if (!shares_samples()) return find_sight(pixel, ray);
    load_corners(pixel);
    Sample corner = load_corner_sample((pixel + (1 << PATCH_SHIFT - 1)) >> PATCH_SHIFT);
    for (int i = 0; i < 4; i++)
        if (!refined) corners[i] = empty_sample(PATCH_SIDE, corner.clear, corner.caution);
    return sight_from_corners(ray, refined && ((pixel.x | pixel.y) & 1) == 0);
}

// As kernel_color, but unless the picture has alpha, the fourth channel is the greatest inverse depth so far.
vec4 kernel_patched_color(ivec2 pixel) {
    float filling = chosen_patches() ? load_filling(pixel >> PATCH_SHIFT) : TRACED, inverse_depth = 0.0;
    bool traced = filling == TRACED;
    vec4 color = vec4(0);
    if (!traced) {
        load_patch_corners(pixel, PATCH_SHIFT);
        vec2 at = vec2(pixel & (1 << PATCH_SHIFT) - 1) / PATCH_SIDE;
        inverse_depth = WITHIN_PATCH(at, inverse_depth);
        if (filling == BLENDED) color = WITHIN_PATCH(at, color);
        if (filling == BORROWED) {
            Loan loan = borrow(vec2(pixel + region_origin) + sample_position, inverse_depth);
            color = vec4(loan.color + WITHIN_PATCH(at, correction), 1);
            traced = !loan.is_sound;
        }
    }
    if (traced) {
        Ray ray = camera_ray(pixel);
        Sight sight = sight_in_patch(pixel, ray, filling == TRACED);
        color = shade(ray, sight.hit, sight.normal, sight.visibility);
        inverse_depth = inverse_depth_of(ray, sight.hit);
    }
    if (!chosen_transparency()) color.a = inverse_depth;
    if (sample_index == 0) return color;
    vec4 earlier = load_result(pixel), mean = mix(earlier, color, 1.0 / float(sample_index + 1));
    return vec4(mean.rgb, chosen_transparency() ? mean.a : greater(earlier.a, color.a));
}

// A headset's depth buffer, which is 1 at the near plane and 0 at infinity.
uniform float near;
float kernel_show_headset_depth(ivec2 pixel) { return lesser(near * load_result(pixel).a, 1.0); }
