// Sharp reflection and refraction.

// A ray that leaves a surface, and the share of its light that gets back to the eye.
struct Branch {
    Ray ray;
    vec3 weight;
};

const float FAINTEST_WEIGHT = 0.004;

// It starts clear of the surface, with a finer radius, so that it does not hit the point that it leaves.
Ray ray_leaving(Ray parent, vec3 point, vec3 normal, float radius, vec3 direction) {
    parent.origin = point + 2.0 * radius * normal;
    parent.direction = direction - 2.0 * min(dot(direction, normal), 0.0) * normal;
    parent.radius = 0.25 * radius;
    return parent;
}

vec3 normal_at(vec3 point, vec3 direction, float radius) {
    Hit hit;
    hit.travelled = radius;
    return surface_normal(Ray(point, direction, radius, 0.0, vec2(0)), hit);
}

// How far a ray from inside a solid goes before it comes out.
float distance_inside(vec3 point, vec3 direction, float radius) {
    const int INSIDE_STEPS = 192;
    float travelled = 0.0, depth;
    int steps = 0;
    do {
        depth = -scene_distance(point + travelled * direction);
        travelled += depth > 0.0 ? max(depth, radius) : depth;
        steps++;
    } while (depth > 0.0 && travelled < far && steps < INSIDE_STEPS);
    return max(travelled, 0.0);
}

// Follows a ray into glass and out again, by Snell's law, with total internal reflection and Beer's absorption.
Branch pass_through(Ray ray, Surface surface) {
    const int MOST_CROSSINGS = 6;
    float index = surface.material.refractive_index, thickness = 0.0;
    vec3 point = surface.point, normal = surface.normal, leaving;
    vec3 direction = refract(ray.direction, normal, 1.0 / index);
    if (direction == vec3(0)) direction = ray.direction;
    int crossings = 0;
    do {
        point -= (max(scene_distance(point), 0.0) + surface.radius) * normal;
        float crossed = distance_inside(point, direction, surface.radius);
        point += crossed * direction;
        thickness += crossed + surface.radius;
        normal = normal_at(point, -direction, surface.radius);
        leaving = refract(direction, -normal, index);
        direction = reflect(direction, normal);
        crossings++;
    } while (leaving == vec3(0) && crossings < MOST_CROSSINGS);
    if (leaving == vec3(0)) leaving = direction;
    return Branch(ray_leaving(ray, point, normal, surface.radius, normalize(leaving)),
                  pow(max(surface.material.color, 1e-20), vec3(thickness)));
}

Branch reflected_branch(Ray ray, Surface surface) {
    vec3 direction = reflect(ray.direction, surface.normal);
    return Branch(ray_leaving(ray, surface.point, surface.normal, surface.radius, direction),
                  coat_share(surface) + metal_share(surface) * polish(surface.material));
}

Branch refracted_branch(Ray ray, Surface surface) {
    Branch branch = Branch(ray, vec3(0));
    if (surface.material.transparency > 0.0) branch = pass_through(ray, surface);
    branch.weight *= glass_share(surface);
    return branch;
}

// At each surface the stronger branch goes on, and the weaker one sees just the background.
vec3 follow_branch(Branch branch) {
    if (branch.weight == vec3(0)) return vec3(0);
    vec3 light = vec3(0);
    for (int bounce = 0; bounce < current_look().bounces && largest(branch.weight) > FAINTEST_WEIGHT; bounce++) {
        Ray ray = branch.ray;
        Hit hit = march(ray);
        Air air = air_before(ray, hit, background(ray.direction));
        light += branch.weight * air.light;
        vec3 weight = branch.weight * air.clarity;
        branch.weight = vec3(0);
        if (hit.found) {
            Surface surface = surface_at(ray, hit, surface_normal(ray, hit));
            light += weight * local_light(surface, trace_visibility(surface.point, surface.normal, surface.radius));
            Branch stronger = reflected_branch(ray, surface), weaker = refracted_branch(ray, surface);
            if (largest(weaker.weight) > largest(stronger.weight)) {
                Branch swapped = weaker;
                weaker = stronger;
                stronger = swapped;
            }
            if (surface.material.transparency > 0.0) light += weight * weaker.weight * background(weaker.ray.direction);
            branch = Branch(stronger.ray, weight * stronger.weight);
        }
    }
    return light + branch.weight * background(branch.ray.direction);
}

vec3 bounced_light(Ray ray, Surface surface) {
    return follow_branch(reflected_branch(ray, surface)) + follow_branch(refracted_branch(ray, surface));
}
