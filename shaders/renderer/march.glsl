// Finding the surface: sphere tracing (Hart 1996), and the normal there.

uniform float far;
uniform int step_limit;

// One instruction on a CPU, where min and max take three. A NaN in `a` is ignored.
float lesser(float a, float b) { return a < b ? a : b; }
float greater(float a, float b) { return a > b ? a : b; }

float scene_distance(vec3 point) {
    float figure = scene_figure(point);
    return scene_has_ground() ? lesser(figure, scene_ground(point)) : figure;
}

struct Hit {
    bool found;
    float travelled;
    // These two depend on how the ray stepped. look_needs says whether shading reads them.
    int steps;
    float closest; // the least distance met
};

// A ray that runs out of steps is creeping along a surface, so it counts as a hit. One that meets NaN misses.
Hit march(Ray ray) {
    float travelled = 0.0, closest = INFINITY;
    int steps = 0;
    bool going;
    do {
        float clearance = scene_distance(ray_point(ray, travelled));
        bool arrived = clearance < hit_radius(ray, travelled);
        travelled += arrived ? 0.0 : clearance;
        closest = min(closest, clearance);
        steps++;
        going = all(bvec3(!arrived, travelled < far, steps < step_limit));
    } while (going);
    return Hit(travelled < far, travelled, steps, closest);
}

// Differences over a tetrahedron half a pixel wide, which smooths detail that the picture cannot show. Stepping
// back along the ray keeps every corner outside the surface, where even an unsigned field has a slope.
vec3 surface_slope(Ray ray, Hit hit) {
    float radius = hit_radius(ray, hit.travelled);
    vec3 centre = ray_point(ray, hit.travelled - radius), slope = vec3(0);
    int i = 0;
    do {
        vec3 corner = 2.0 * vec3((i + 3) >> 1 & 1, i >> 1 & 1, i & 1) - 1.0;
        slope += corner * scene_distance(centre + 0.5 * radius * corner);
    } while (++i < 4);
    slope *= 0.5 / radius;
    float square = dot(slope, slope);
    return square > 0.0 && square < INFINITY ? slope : -ray.direction;
}

vec3 surface_normal(Ray ray, Hit hit) { return normalize(surface_slope(ray, hit)); }
