// The kernels that fill the lattices, and a pixel's way in to the finest.
//
// Nothing is taken on trust from the corners alone. Cones show that the way is empty, to within three pixels of a
// surface, and a predicted hit stands only if the field, sampled there, agrees.

const float COARSEST_SPACING = 32.0; // src/plan/plan.h has as many lattices as this takes

// Steps shorten to match a field that is steeper than this, down to a quarter of their length.
const float STEEP = 1.2, LEAST_CAUTION = 0.25;

// A jump, as where space repeats, is not a slope. It lies on one side of the point, so where the sides differ greatly,
// the gentler counts.
float steepness_at(vec3 point, float clearance) {
    float width = 0.05 * abs(clearance), square = 0.0, last = 0.0;
    for (int i = 0; i < 6; i++) {
        vec3 offset = (i % 2 == 0 ? width : -width) * vec3(equal(ivec3(i / 2), ivec3(0, 1, 2)));
        float change = pow(scene_distance(point + offset) - clearance, 2.0);
        float gentler = lesser(change, last), steeper = greater(change, last);
        square += i % 2 == 0 ? 0.0 : steeper < 4.0 * gentler ? steeper : gentler;
        last = change;
    }
    return sqrt(square) / width;
}

// The coarsest lattice has cones alone. They are so few that they can measure the field's slope at every step.
Sample kernel_scout(ivec2 pixel) {
    Ray ray = lattice_ray(pixel, COARSEST_SPACING);
    float travelled = 0.0, caution = 1.0;
    int steps = 0;
    bool going;
    do {
        vec3 point = ray_point(ray, travelled);
        float clearance = scene_distance(point), steepness = steepness_at(point, clearance);
        if (steepness > STEEP) caution = clamp(1.0 / steepness, LEAST_CAUTION, caution);
        float trusted = greater(caution * clearance, 0.0);
        float cone = cone_width(COARSEST_SPACING) * hit_radius(ray, travelled + trusted);
        travelled += cone_reach(trusted, cone);
        going = all(bvec3(trusted > CONE_STOP * cone, travelled < far, ++steps < step_limit));
    } while (going);
    return empty_sample(COARSEST_SPACING, travelled, caution);
}

// The field's value, in hit radii, where the plain loop stops on average. Samples lie at that height.
float hit_height(float fall) { return 1.0 - 0.4 * fall; }

// The corners predict a hit if their normals agree, and it was their surface that stopped the cone.
Guess guess_hit(Ray ray, Sample own, float depth, float cone) {
    bool even = dot(own.normal, own.normal) > 1.0 - 0.003 * leeway() * leeway();
    bool reached = (depth - own.clear) * own.fall * own.caution < 1.6 * cone * hit_radius(ray, depth);
    if (all(bvec4(even, reached, own.fall > 0.0, depth < far))) return Guess(greater(depth, own.clear), hit_height(own.fall));
    return Guess(own.clear, INFINITY);
}

// Takes a sample on from the end of its cone. One that is `repeated` is its corner over again.
Hit complete_sample(Ray ray, bool last, bool repeated, inout Sample own) {
    Hit hit = Hit(false, far, 0, 0.0);
    if (own.clear < far) {
        Sample found = own;
        found.normal = MEAN_OF_CORNERS(normal);
        found.fall = last ? corners[0].fall : MEAN_OF_CORNERS(fall);
        float depth = 1.0 / MEAN_OF_CORNERS(nearness);
        Guess guess = guess_hit(ray, found, depth, cone_width(last ? 2.0 : own.spacing));
        Trace way = Trace(depth, depth, 0.0, true);
        if (!repeated) way = trace_ray(ray, own.clear, own.caution, guess);
        hit = Hit(way.clear < far, lesser(way.travelled, far), 0, 0.0);
        if (hit.found) {
            if (!way.guessed_right) {
                found.normal = surface_slope(ray, hit);
                found.fall = -dot(found.normal, ray.direction);
            }
            found.normal = normalize(found.normal);
            float radius = hit_radius(ray, hit.travelled);
            float to_height = repeated ? 0.0 : (way.clearance / radius - hit_height(found.fall)) / greater(found.fall, 0.02);
            found.nearness = 1.0 / (hit.travelled + clamp(to_height, -1.5, 1.5) * radius);
            share_visibility(ray, hit, way.guessed_right, last, repeated, found);
            own = found;
        }
    }
    return hit;
}

void inherit_room(Ray ray) {
    float aside = cone_width(corners[0].spacing) * hit_radius(ray, corners[0].clear);
    room = Room(corners[0].clear, corners[0].room - aside);
}

Sample kernel_refine(ivec2 pixel) {
    load_corners(pixel);
    Sample own = empty_sample(0.5 * corners[0].spacing, LEAST_OF_CORNERS(clear), LEAST_OF_CORNERS(caution));
    Ray ray = lattice_ray(pixel, own.spacing);
    inherit_room(ray);
    if (own.clear < far) own.clear = trace_cone(ray, own.clear, own.caution, cone_width(own.spacing));
    if (scene_has_ground()) own.room = room_at(own.clear);
    bool has_hits = corners[0].spacing < COARSEST_SPACING;
    complete_sample(ray, false, all(bvec2(has_hits, lies_on_corner(pixel))), own);
    return own;
}

// What a pixel's ray meets.
struct Sight {
    Hit hit;
    vec3 normal;
    vec4 visibility;
};

// The cone of any corner holds a pixel's ray, so the first will do.
Sight sight_from_corners(Ray ray, bool repeated) {
    Sample own = empty_sample(1.0, corners[0].clear, corners[0].caution);
    inherit_room(ray);
    Hit hit = complete_sample(ray, true, repeated, own);
    return Sight(hit, own.normal, own.visibility);
}

Sight sight_from_lattice(ivec2 pixel, Ray ray) {
    load_corners(pixel);
    return sight_from_corners(ray, lies_on_corner(pixel));
}
