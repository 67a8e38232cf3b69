// Stereo and foveation. The picture is cut into patches of 8 by 8 pixels, whose corners are shaded first. They
// decide how each patch is filled. A patch is as wide as a packet of the CPU's lanes, or a GPU's, so all the lanes
// take the same way.

const int PATCH_SHIFT = 3; // as in src/plan/plan.h
const float PATCH_SIDE = float(1 << PATCH_SHIFT);

const float TRACED = 0.0;   // as in any picture
const float HALVED = 1.0;   // shaded in full, but from the finest lattice's hits, with no rays of its own
const float BLENDED = 2.0;  // from its corners' colours
const float BORROWED = 3.0; // from the other eye
const float TANGLED = 4.0;  // borrowed, and with more than one surface in it

const float HALVING_CONTRAST = 0.04; // about what halving loses, specks and all

uniform float foveation;
uniform vec3 gaze;

struct Corner {
    vec4 color;
    float inverse_depth;
    float front;     // the inverse depth of a thing that stopped its cone though its ray passed; else 0
    float doubt;     // that borrowing will pay here; a patch's four may add up to anything under 1
    float tolerance; // the contrast that may be lost
};

// Links, as in links.glsl. A patch's filling lies at its bottom right corner.
Sample load_corner_sample(ivec2 pixel) { return empty_sample(0.0, 0.0, 0.0); }
Corner load_corner(ivec2 pixel) { return Corner(vec4(0), 0.0, 0.0, 0.0, 0.0); }
float load_filling(ivec2 pixel) { return TRACED; }

Sight sight_of(float nearness, vec3 normal, vec4 visibility) {
    bool found = nearness > 0.0;
    return Sight(Hit(found, found ? 1.0 / nearness : far, 0, 0.0), normal, visibility);
}

// ---- Corners ----

// None within 10 degrees of the gaze.
float peripheral_tolerance(vec3 direction) {
    const float FOVEA = cos(radians(10.5)), PERIPHERY = cos(radians(14.0)), TOLERANCE = 0.25;
    return foveation * TOLERANCE * clamp((FOVEA - dot(direction, gaze)) / (FOVEA - PERIPHERY), 0.0, 1.0);
}

// The default sky has no detail to lose.
bool has_plain_sky() {
    return !(scene_sets_look() && (scene_has_background() || scene_has_shade())) && current_look().glow == vec3(0);
}

// What a surface mirrors or lets through is at another depth than the surface, and so has another parallax.
bool is_matte(Ray ray, Sight sight) {
    IsomarchMaterial material = surface_at(ray, sight.hit, sight.normal).material;
    return !sight.hit.found || all(bvec3(material.roughness >= 0.15, material.reflection + material.transparency == 0.0,
                                         material.metal * polish(material) == 0.0));
}

// Parallax can put a near thing in this eye's fovea and in the lender's periphery.
bool is_coarser_in_lender(Ray ray, Hit hit) {
    vec3 direction = normalize(from_lender + hit.travelled * ray.direction);
    return all(bvec2(peripheral_tolerance(ray.direction) == 0.0, peripheral_tolerance(direction) > 0.0));
}

// One corner on an edge costs only the pixels on that edge, but many are cheaper to trace. A colour that differs
// from the lender's depends on the view.
float doubt_of(Ray ray, Sight sight, Corner own) {
    const float ON_EDGE = 0.3, UNLIKE = 0.6, LOAN_CONTRAST = 0.02;
    Loan loan = borrow(ray.on_image, own.inverse_depth, own.tolerance);
    bool is_specked = own.tolerance < HALVING_CONTRAST && has_specks(ray.on_image, own.inverse_depth);
    if (any(bvec3(is_specked, !is_matte(ray, sight), is_coarser_in_lender(ray, sight.hit)))) return 1.0;
    if (!loan.is_sound) return ON_EDGE;
    return look_alike(own.color.rgb, loan.color, LOAN_CONTRAST + own.tolerance) ? 0.0 : UNLIKE;
}

Corner kernel_corner(ivec2 pixel) {
    const float SKY_TOLERANCE = 0.05;
    Ray ray = lattice_ray(pixel, PATCH_SIDE);
    Corner own = Corner(vec4(0), 0.0, 0.0, 1.0, peripheral_tolerance(ray.direction));
    Sight sight;
    if (shares_samples()) {
        Sample found = load_corner_sample(pixel);
        sight = sight_of(found.nearness, found.normal, found.visibility);
        float gap = (sight.hit.travelled - found.clear) * found.fall * found.caution;
        float cone = cone_width(PATCH_SIDE) * hit_radius(ray, sight.hit.travelled);
        bool is_open = found.clear >= far, is_veiled = sight.hit.found ? gap > 2.0 * cone : !is_open;
        own.front = inverse_depth_of(ray, Hit(is_veiled, found.clear, 0, 0.0));
        if (is_open && has_plain_sky()) own.tolerance = greater(own.tolerance, SKY_TOLERANCE);
    }
    bool may_borrow = shares_samples() && has_lender();
    if (!may_borrow && own.tolerance == 0.0) return own;
    if (!shares_samples()) sight = find_sight(pixel, ray);
    own.color = shade(ray, sight.hit, sight.normal, sight.visibility);
    own.inverse_depth = inverse_depth_of(ray, sight.hit);
    if (may_borrow) own.doubt = doubt_of(ray, sight, own);
    return own;
}

// ---- Fillings ----

Corner patch_corners[4];

void load_patch_corners(ivec2 top_left) {
    for (int i = 0; i < 4; i++) patch_corners[i] = load_corner(top_left + ivec2(i & 1, i >> 1));
}

float add(float first, float second) { return first + second; }

#define OVER_PATCH(pick, field) \
    pick(pick(patch_corners[0].field, patch_corners[1].field), pick(patch_corners[2].field, patch_corners[3].field))
#define WITHIN_PATCH(at, field)                                    \
    mix(mix(patch_corners[0].field, patch_corners[1].field, at.x), \
        mix(patch_corners[2].field, patch_corners[3].field, at.x), at.y)

float kernel_filling(ivec2 pixel) {
    const float VEIL_CONTRAST = 0.15; // about what a thin thing has
    load_patch_corners(pixel - 1);
    bool is_veiled = OVER_PATCH(greater, front) > 0.0;
    vec4 least = OVER_PATCH(min, color), most = OVER_PATCH(max, color);
    float tolerance = OVER_PATCH(lesser, tolerance), spare = tolerance - (is_veiled ? VEIL_CONTRAST : 0.0);
    if (chosen_transparency()) spare -= most.a - least.a;
    if (all(bvec2(spare > 0.0, look_alike(least.rgb, most.rgb, spare)))) return BLENDED;
    if (OVER_PATCH(add, doubt) >= 1.0) return shares_samples() && tolerance > HALVING_CONTRAST ? HALVED : TRACED;
    float parallax = parallax_between(OVER_PATCH(lesser, inverse_depth), OVER_PATCH(greater, inverse_depth));
    return all(bvec2(parallax < 2.0 * PARALLAX_TOLERANCE, !is_veiled)) ? BORROWED : TANGLED;
}

// ---- The lattices within a patch ----

// A sample on an edge serves the patches on both sides of it. `side` is a patch's, as a shift.
Sample refine_where_traced(ivec2 pixel, int side) {
    float least = TANGLED;
    for (int i = 0; i < 4; i++)
        least = lesser(load_filling((pixel + ((1 << side) - ivec2(i & 1, i >> 1))) >> side), least);
    if (least <= HALVED) return kernel_refine(pixel);
    return empty_sample(0.0, 0.0, 0.0);
}

Sample kernel_quarters_where_traced(ivec2 pixel) { return refine_where_traced(pixel, PATCH_SHIFT - 2); }
Sample kernel_halves_where_traced(ivec2 pixel) { return refine_where_traced(pixel, PATCH_SHIFT - 1); }

// ---- Pixels ----

// Across an edge, a mean would lie on neither surface.
Sight sight_between_corners() {
    float nearness = MEAN_OF_CORNERS(nearness);
    vec3 normal = MEAN_OF_CORNERS(normal);
    if (all(bvec2(LEAST_OF_CORNERS(nearness) > 0.98 * nearness, dot(normal, normal) > 0.25)))
        return sight_of(nearness, normalize(normal), MEAN_OF_CORNERS(visibility));
    return sight_of(corners[0].nearness, corners[0].normal, corners[0].visibility);
}

// A pixel whose loan has failed has no fine lattice round it. It starts from the cones of its patch's corners, and
// takes the samples for misses, of which nothing else is used.
void forget_corners(ivec2 patch_index) {
    corners[0].clear = corners[0].caution = INFINITY;
    for (int i = 0; i < 4; i++) {
        Sample corner = load_corner_sample(patch_index + ivec2(i & 1, i >> 1));
        corners[0].clear = lesser(corner.clear, corners[0].clear);
        corners[0].caution = lesser(corner.caution, corners[0].caution);
        corners[i].nearness = 0.0;
    }
}

Sight sight_in_patch(ivec2 pixel, Ray ray, float filling) {
    if (!shares_samples()) return find_sight(pixel, ray);
    if (filling == HALVED) {
        load_corners(pixel);
        return sight_between_corners();
    }
    load_corners(pixel);
    if (filling != TRACED) forget_corners(pixel >> PATCH_SHIFT);
    return sight_from_corners(ray, all(bvec2(filling == TRACED, lies_on_corner(pixel))));
}

// Where surfaces overlap, the nearest that the lender confirms is the one in view.
Loan borrow_in_patch(vec2 on_image, float inverse_depth, bool is_tangled) {
    float tolerance = OVER_PATCH(lesser, tolerance);
    if (is_tangled) inverse_depth = greater(OVER_PATCH(greater, front), OVER_PATCH(greater, inverse_depth));
    Loan loan = borrow(on_image, inverse_depth, tolerance);
    if (is_tangled && !loan.is_seen) loan = borrow(on_image, loan.inverse_depth, tolerance);
    return loan;
}

// As kernel_color, but unless the picture has alpha, the fourth channel is the greatest inverse depth so far.
vec4 kernel_patched_color(ivec2 pixel) {
    ivec2 patch_index = pixel >> PATCH_SHIFT;
    float filling = chosen_patches() ? load_filling(patch_index + 1) : TRACED, inverse_depth = 0.0;
    bool is_filled = false;
    vec4 color = vec4(0);
    if (filling >= BLENDED) {
        load_patch_corners(patch_index);
        vec2 at = vec2(pixel & (1 << PATCH_SHIFT) - 1) / PATCH_SIDE;
        inverse_depth = WITHIN_PATCH(at, inverse_depth);
        if (filling == BLENDED) {
            color = WITHIN_PATCH(at, color);
            is_filled = true;
        } else {
            Loan loan = borrow_in_patch(vec2(pixel + region_origin) + sample_position, inverse_depth, filling == TANGLED);
            color = vec4(loan.color, 1);
            inverse_depth = loan.inverse_depth;
            is_filled = loan.is_sound;
        }
    }
    if (!is_filled) {
        Ray ray = camera_ray(pixel);
        Sight sight = sight_in_patch(pixel, ray, filling);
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
