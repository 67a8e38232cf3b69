// The second eye sees much of what the first has already drawn, a little to one side, and borrows its colours.
// An eye's picture keeps 1 over each pixel's depth beside its colour, since parallax is linear in that.

// From a point on the image, 1 and an inverse depth, to the same on the lender's image, times some factor.
uniform mat4x3 image_to_lender;
uniform ivec2 lender_size; // of the region that both eyes draw; no width if there is no lender
uniform vec3 from_lender;  // to this eye

// A link, as in links.glsl.
vec4 load_lender(ivec2 pixel) { return vec4(0); }

const float PARALLAX_TOLERANCE = 0.75; // in pixels

bool has_lender() { return lender_size.x > 0; }

float inverse_depth_of(Ray ray, Hit hit) {
    vec3 ahead = cross(camera_to_world[1].xyz, camera_to_world[0].xyz);
    return hit.found ? 1.0 / greater(hit.travelled * dot(ray.direction, ahead), 1e-20) : 0.0;
}

// How many pixels of parallax there are between two inverse depths.
float parallax_between(float first, float second) {
    return abs(first - second) * (abs(image_to_lender[3].x) + abs(image_to_lender[3].y));
}

// Whether two colours differ on a screen by less than about this share of its range.
bool look_alike(vec3 first, vec3 second, float contrast) {
    vec3 difference = first - second;
    float gain = exp2(current_look().exposure);
    float level = 2.0 * dot(first + second, vec3(1)) * gain + 0.02;
    return dot(difference, difference) * (gain * gain) < contrast * contrast * level;
}

// The whole parts of x and y are the lender's pixel at or left of a point. z is the ratio of the eyes' depths.
vec3 find_on_lender(vec2 on_image, float inverse_depth) {
    vec3 projected = image_to_lender * vec4(on_image, 1, inverse_depth);
    return vec3(projected.xy / projected.z - (sample_position + vec2(region_origin) - vec2(0, 0.5)), projected.z);
}

struct Loan {
    vec3 color;
    float inverse_depth; // of what the lender sees there, as this eye would measure it
    bool is_seen;        // that is the point that was asked for
    bool is_sound;       // and no edge runs between the two pixels that the colour comes from
};

// `tolerance` is the contrast that may be lost.
Loan borrow(vec2 on_image, float inverse_depth, float tolerance) {
    const float EDGE_CONTRAST = 0.12;
    vec3 at = find_on_lender(on_image, inverse_depth);
    vec2 corner = floor(at.xy);
    vec4 left = load_lender(ivec2(corner)), right = load_lender(ivec2(corner) + ivec2(1, 0));
    vec4 between = mix(left, right, at.x - corner.x);
    float found = between.w * at.z;
    bool inside = all(bvec4(greaterThanEqual(at.xy, vec2(0)), lessThan(at.xy, vec2(lender_size) - vec2(1, 0))));
    bool seen = all(bvec3(at.z > 0.0, inside, parallax_between(found, inverse_depth) < PARALLAX_TOLERANCE));
    bool even = all(bvec2(look_alike(left.rgb, right.rgb, EDGE_CONTRAST),
                          parallax_between(left.w, right.w) < PARALLAX_TOLERANCE));
    return Loan(between.rgb, found, seen, all(bvec2(seen, any(bvec2(even, tolerance > EDGE_CONTRAST)))));
}

// Whether a pixel of the lender's row, near a point, stands out from both its neighbours. That is a sign of detail
// finer than a pixel, of which the other eye's rays would meet a different part.
bool has_specks(vec2 on_image, float inverse_depth) {
    const int REACH = 6;
    const float SPECK_CONTRAST = 0.04;
    ivec2 middle = ivec2(floor(find_on_lender(on_image, inverse_depth).xy));
    float before = load_lender(middle - ivec2(REACH, 0)).g, here = before;
    bool found = false;
    for (int x = 1 - REACH; x <= REACH; x++) {
        float after = load_lender(middle + ivec2(x, 0)).g;
        float median = greater(lesser(here, greater(before, after)), lesser(before, after));
        found = any(bvec2(found, !look_alike(vec3(here), vec3(median), SPECK_CONTRAST)));
        before = here;
        here = after;
    }
    return found;
}
