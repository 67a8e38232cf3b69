// Pixels share work through lattices of samples: at every 32nd pixel, then every 16th, and so on down to the
// pixels themselves. Each sample starts from what the nearest samples of the lattice before have found.
// docs/performance.md has the method; this file has the samples.

struct Sample {
    float spacing;  // of its lattice, in pixels
    float clear;    // how far its cone is empty; the cone holds every ray nearer to it than to another sample
    float caution;  // the share of the field's value that can be trusted along it
    float room;     // round the end of its cone, that the figure does not enter
    float nearness; // 1 over the hit's distance, which is about linear across a plane; this and the rest are 0 on a miss
    vec3 normal;
    float fall;            // of the field for each unit along the ray, at the hit
    float detail, horizon; // as in ShadowHints
    vec4 visibility;
};

Sample empty_sample(float spacing, float clear, float caution) {
    return Sample(spacing, clear, caution, 0.0, 0.0, vec3(0), 0.0, 0.0, 0.0, vec4(0));
}

// A link, as in links.glsl.
Sample load_coarser(ivec2 pixel) { return empty_sample(0.0, 0.0, 0.0); }

// The coarser samples round this one. It lies midway between four, or two, or on one, and those then repeat, so
// their plain mean is the bilinear interpolation.
Sample corners[4];

void load_corners(ivec2 pixel) {
    for (int i = 0; i < 4; i++) corners[i] = load_coarser((pixel + ivec2(i & 1, i >> 1)) >> 1);
}

bool lies_on_corner(ivec2 pixel) { return ((pixel.x | pixel.y) & 1) == 0; }

#define LEAST_OF_CORNERS(field) \
    lesser(lesser(corners[0].field, corners[1].field), lesser(corners[2].field, corners[3].field))
#define MEAN_OF_CORNERS(field) (0.25 * ((corners[0].field + corners[1].field) + (corners[2].field + corners[3].field)))

Ray lattice_ray(ivec2 pixel, float spacing) {
    return camera_ray_through(vec2(pixel) * spacing + vec2(region_origin) + sample_position);
}

// These two are in hit radii.
float pixel_size() { return greater(abs(image_to_camera.x), abs(image_to_camera.y)) / hit_size; }
float cone_width(float spacing) { return sqrt(0.5) * spacing * pixel_size() + 0.5; }

// Scales how far corners may differ and still be interpolated. It follows the hit tolerance, and is 1 by default.
float leeway() { return lesser(2.0 / pixel_size(), 2.0); }
