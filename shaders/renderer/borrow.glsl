// The second eye sees much of what the first has already drawn, a little to one side, and borrows its colours.
// An eye's picture keeps 1 over each pixel's depth beside its colour, since parallax is linear in that.

// From a point on the image, 1 and an inverse depth, to the same on the lender's image, times some factor.
uniform mat4x3 image_to_lender;
uniform ivec2 lender_size; // of the region that both eyes draw; no width if there is no lender

// A link, as in links.glsl.
vec4 load_lender(ivec2 pixel) { return vec4(0); }

bool has_lender() { return lender_size.x > 0; }

float inverse_depth_of(Ray ray, Hit hit) {
    vec3 ahead = cross(camera_to_world[1].xyz, camera_to_world[0].xyz);
    return hit.found ? 1.0 / greater(hit.travelled * dot(ray.direction, ahead), 1e-20) : 0.0;
}

// How many pixels of parallax there are between two inverse depths.
float parallax_between(float first, float second) { return abs(first - second) * length(image_to_lender[3].xy); }

// About the square of how different two colours look on a screen, as a share of its range.
float contrast_squared(vec3 first, vec3 second) {
    vec3 difference = first - second;
    return dot(difference, difference) * exp2(current_look().exposure) / (2.0 * dot(first + second, vec3(1)) + 0.02);
}

struct Loan {
    vec3 color;
    bool is_sound; // the lender sees the same point, and no edge there
};

const float PARALLAX_TOLERANCE = 0.75;
const float EDGE_CONTRAST = 0.06;

Loan borrow(vec2 on_image, float inverse_depth) {
    vec3 projected = image_to_lender * vec4(on_image, 1, inverse_depth);
    float scale = 1.0 / projected.z;
    vec2 at = projected.xy * scale - sample_position - vec2(region_origin) + vec2(0, 0.5), corner = floor(at);
    ivec2 pixel = ivec2(corner);
    vec4 left = load_lender(pixel), right = load_lender(pixel + ivec2(1, 0));
    vec4 between = mix(left, right, at.x - corner.x);
    bool inside = all(bvec4(greaterThanEqual(at, vec2(0)), lessThan(at, vec2(lender_size) - vec2(1, 0))));
    bool seen = parallax_between(between.w, inverse_depth * scale) < PARALLAX_TOLERANCE;
    bool even = contrast_squared(left.rgb, right.rgb) < EDGE_CONTRAST * EDGE_CONTRAST;
    return Loan(between.rgb, all(bvec4(scale > 0.0, inside, seen, even)));
}
