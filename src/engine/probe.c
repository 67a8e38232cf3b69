// Learns about a field by sampling it: whether it is usable, and where to stand to see it.
//
// Points scattered over many scales are slid onto the surface by Newton's method. Those from far away land on
// an object's extremities, which bound it. If some stay far away, the scene is endless: unless that is just a
// level floor, there is nothing to frame, and the camera only keeps out of the way.

#include "base/vector.h"
#include "engine/engine.h"
#include "mesh/box.h"

#include <stdlib.h>

enum { SEEDS = 2048, NEWTON_STEPS = 24, TAPS = 4 };

static const double SMALLEST = 0.01, LARGEST = 1e5, ENDLESS = 1e4; // distances from the origin
static const double FLATNESS = 0.02;                               // of a floor
// The default key light then comes from the right, which shows form better than light from behind the eye.
static const Vector TOWARDS_EYE = {-0.392, 0.372, 0.8414};

typedef struct Probe {
    IsomarchScene *scene;
    IsomarchFrame frame;
    Vector points[SEEDS];
    double errors[SEEDS]; // how far each point seems to be from the surface
    bool landed[SEEDS];   // whether it is on the surface
    float taps[SEEDS * TAPS * 3], distances[SEEDS * TAPS];
    ARRAY(Vector) surface;
    double floor_height; // minus infinity if there is no floor
    Arena arena;
} Probe;

// A low-discrepancy spread of directions, and of radii on a logarithmic scale.
static Vector scatter(int index, Vector centre, double nearest, double furthest) {
    double z = 2 * fmod(0.5 + index * 0.8191725134, 1) - 1, angle = 2 * M_PI * fmod(index * 0.6710436067, 1);
    double radius = nearest * pow(furthest / nearest, fmod(index * 0.5497004779, 1)), ring = sqrt(1 - z * z);
    return vector_add(centre, vector_scale((Vector){ring * cos(angle), z, ring * sin(angle)}, radius));
}

bool isomarch_scene_check(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchError *error) {
    if (scene->player) return true;
    float points[SEEDS * 3], distances[SEEDS];
    for (size_t i = 0; i < SEEDS; i++)
        vector_store(scatter((int)i, vector_from(frame->camera.target), SMALLEST, 50), &points[3 * i]);
    if (!scene_evaluate(scene, frame, false, points, SEEDS, distances, error) ||
        !look_check(&scene->planner, &frame->camera, error))
        return false;
    for (int i = 0; i < SEEDS; i++)
        if (!isnan(distances[i])) return true;
    const IrSite *site = &scene->planner.field.site;
    return error_at(error, site->file, site->line,
                    "'%s' is NaN everywhere: look for the root, power or logarithm of a negative number, or "
                    "0 divided by 0",
                    site->function);
}

static Vector tap_direction(int tap) {
    return (Vector){tap == 0 || tap == 3 ? 1 : -1, tap >= 2 ? 1 : -1, tap % 2 ? 1 : -1};
}

// Differences over a width in step with the distance to go ignore detail that does not matter yet.
static double tap_radius(const Probe *probe, int i) {
    return fmax(0.02 * probe->errors[i], fmin(1e-4 * vector_length(probe->points[i]) + 1e-6, 0.05));
}

static void step_towards_surface(Probe *probe, int i) {
    Vector slope = {};
    double distance = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        double value = probe->distances[i * TAPS + tap];
        distance += value / TAPS;
        slope = vector_add(slope, vector_scale(tap_direction(tap), value / (TAPS * tap_radius(probe, i))));
    }
    double steepness = vector_length(slope), reach = vector_length(probe->points[i]) + 1;
    probe->errors[i] = fabs(distance) / fmax(steepness, 0.1);
    // A field that is capped far away is small there but level, and one that is very steep only seems near
    // zero.
    double tolerance = 1e-3 * vector_length(probe->points[i]) + 1e-4;
    probe->landed[i] = fabs(distance) < tolerance * fmin(steepness, 10);
    if (!isfinite(probe->errors[i] + steepness)) {
        // Fractals overflow far from home.
        probe->points[i] = vector_scale(probe->points[i], 0.25);
        probe->errors[i] = reach;
    } else if (steepness > 0) {
        // Stopping short keeps the next taps on this side of the surface.
        double step = copysign(fmin(0.9 * probe->errors[i], 4 * reach), distance);
        probe->points[i] = vector_subtract(probe->points[i], vector_scale(slope, step / steepness));
    }
}

// Adds to the surface the points that reach it. A loop that ends only near the origin just leaves it unknown.
static void find_surface(Probe *probe, Vector centre, double nearest, double furthest) {
    for (int i = 0; i < SEEDS; i++) {
        probe->points[i] = scatter(i, centre, nearest, furthest);
        probe->errors[i] = 0;
    }
    for (int step = 0; step < NEWTON_STEPS; step++) {
        for (int i = 0; i < SEEDS * TAPS; i++)
            vector_store(vector_add(probe->points[i / TAPS],
                                    vector_scale(tap_direction(i % TAPS), tap_radius(probe, i / TAPS))),
                         &probe->taps[(size_t)3 * i]);
        IsomarchError ignored;
        if (!scene_evaluate(probe->scene, &probe->frame, false, probe->taps, (size_t)SEEDS * TAPS,
                            probe->distances, &ignored))
            return;
        for (int i = 0; i < SEEDS; i++) step_towards_surface(probe, i);
    }
    for (int i = 0; i < SEEDS; i++)
        if (probe->landed[i]) ARRAY_PUSH(&probe->arena, &probe->surface, probe->points[i]);
}

// Sees from the distant points whether there is a level floor. False if the scene is endless in some other
// way.
static bool find_floor(Probe *probe) {
    const Vector *points = probe->surface.items;
    double lowest = INFINITY;
    probe->floor_height = -INFINITY;
    for (size_t i = 0; i < probe->surface.count; i++) {
        if (vector_length(points[i]) < ENDLESS) continue;
        lowest = fmin(lowest, points[i].y);
        probe->floor_height = fmax(probe->floor_height, points[i].y);
    }
    return probe->floor_height - lowest <= FLATNESS;
}

// False if nothing is left.
static bool drop_floor(Probe *probe) {
    Vector *points = probe->surface.items;
    size_t kept = 0;
    for (size_t i = 0; i < probe->surface.count; i++)
        if (points[i].y > probe->floor_height + FLATNESS) points[kept++] = points[i];
    probe->surface.count = kept;
    return kept > 0;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// A real outlying part catches many of the points that come from afar. So a few points far from all the rest
// are on a flaw of the field.
static void drop_strays(Probe *probe) {
    const double most = 0.97, leeway = 2;
    Vector *points = probe->surface.items, mean = {};
    size_t count = probe->surface.count;
    double *ranges = ARENA_NEW(&probe->arena, double, count), reach = INFINITY;
    // The strays drag the first mean away, and are left out of the second.
    for (int round = 0; round < 2; round++) {
        Vector sum = {};
        size_t near = 0;
        for (size_t i = 0; i < count; i++) {
            if (vector_length(vector_subtract(points[i], mean)) > reach) continue;
            sum = vector_add(sum, points[i]);
            near++;
        }
        mean = vector_scale(sum, 1 / (double)near);
        for (size_t i = 0; i < count; i++) ranges[i] = vector_length(vector_subtract(points[i], mean));
        qsort(ranges, count, sizeof *ranges, compare_numbers);
        reach = ranges[(size_t)(most * (double)count)];
    }
    probe->surface.count = 0;
    for (size_t i = 0; i < count; i++)
        if (vector_length(vector_subtract(points[i], mean)) <= leeway * reach)
            points[probe->surface.count++] = points[i];
}

// The centre of the surface's bounding box, and half its diagonal.
static Vector find_centre(const Probe *probe, double *radius) {
    Vector low = {INFINITY, INFINITY, INFINITY}, high = vector_scale(low, -1);
    for (size_t i = 0; i < probe->surface.count; i++) {
        Vector point = probe->surface.items[i];
        low = (Vector){fmin(low.x, point.x), fmin(low.y, point.y), fmin(low.z, point.z)};
        high = (Vector){fmax(high.x, point.x), fmax(high.y, point.y), fmax(high.z, point.z)};
    }
    *radius = fmax(0.5 * vector_length(vector_subtract(high, low)), 1e-4);
    return vector_scale(vector_add(low, high), 0.5);
}

// Points that slide towards the foot of an object land on the floor instead, so its lowest are taken down to
// it.
static void reach_floor(Probe *probe, double radius) {
    for (size_t i = 0, count = probe->surface.count; i < count; i++) {
        Vector point = probe->surface.items[i];
        if (point.y - probe->floor_height < 0.25 * radius)
            ARRAY_PUSH(&probe->arena, &probe->surface, ((Vector){point.x, probe->floor_height, point.z}));
    }
}

// How far along a direction the surface reaches from a point.
static double extent(const Probe *probe, Vector from, Vector direction) {
    double furthest = -INFINITY;
    for (size_t i = 0; i < probe->surface.count; i++)
        furthest = fmax(furthest, vector_dot(vector_subtract(probe->surface.items[i], from), direction));
    return furthest;
}

// How far back from the target the surface is inside one side of a frustum.
static double distance_to_fit(const Probe *probe, Vector target, Vector side, double half_slope) {
    return extent(probe, target, vector_add(TOWARDS_EYE, vector_scale(side, 1 / half_slope)));
}

// The nearest eye that has every point inside the frame, with a margin. Perspective enlarges the near parts,
// so the target rises or sinks to centre them; it keeps to its vertical axis, round which a turntable goes.
static Vector fit_in_frame(const Probe *probe, Vector *target) {
    const double fill = 0.82;
    Vector right = vector_unit(vector_cross((Vector){0, 1, 0}, TOWARDS_EYE)),
           up = vector_cross(TOWARDS_EYE, right);
    double half_height = fill * tan(probe->frame.camera.fov * M_PI / 360),
           half_width = half_height * probe->frame.width / probe->frame.height;
    target->y += 0.5 * half_height / up.y *
                 (distance_to_fit(probe, *target, up, half_height) -
                  distance_to_fit(probe, *target, vector_scale(up, -1), half_height));
    double distance = fmax(1e-3, distance_to_fit(probe, *target, up, half_height));
    for (int sign = -1; sign <= 1; sign += 2)
        distance = fmax(distance, distance_to_fit(probe, *target, vector_scale(right, sign), half_width));
    return vector_add(*target, vector_scale(TOWARDS_EYE, distance));
}

// For an endless scene: the first of a widening series of places that is about as roomy as any.
static bool find_open_place(Probe *probe, Vector *eye, IsomarchError *error) {
    enum { PLACES = 256 };
    for (int i = 0; i < PLACES; i++) {
        double distance = 4 * pow(1.02, i);
        probe->points[i] = scatter(i, vector_scale(TOWARDS_EYE, distance), 1e-3 * distance,
                                   i ? 0.4 * distance : 1e-3 * distance);
        vector_store(probe->points[i], &probe->taps[(size_t)3 * i]);
    }
    if (!scene_evaluate(probe->scene, &probe->frame, false, probe->taps, PLACES, probe->distances, error))
        return false;
    double roomiest = 0;
    for (int i = 0; i < PLACES; i++) roomiest = fmax(roomiest, probe->distances[i]);
    int best = 0;
    while (roomiest > 0 && !(probe->distances[best] >= fmin(0.5 * roomiest, 1))) best++;
    *eye = probe->points[best];
    return true;
}

// Faces the plane of a flat scene, with room round its outline for some bands.
static void place_flat(Probe *probe, IsomarchCamera *camera) {
    const double fill = 0.6;
    Vector target = {};
    double half_height = 2, radius;
    find_surface(probe, target, SMALLEST, LARGEST);
    for (size_t i = 0; i < probe->surface.count; i++) probe->surface.items[i].z = 0;
    if (probe->surface.count) {
        drop_strays(probe);
        Vector centre = find_centre(probe, &radius);
        double tall = extent(probe, centre, (Vector){0, 1, 0}),
               wide = extent(probe, centre, (Vector){1, 0, 0}) * probe->frame.height / probe->frame.width;
        if (radius < ENDLESS) target = centre, half_height = fmax(fmax(tall, wide), 1e-4) / fill;
    }
    vector_store(target, camera->target);
    target.z = half_height / tan(probe->frame.camera.fov * M_PI / 360);
    vector_store(target, camera->eye);
}

static bool place_automatically(Probe *probe, IsomarchCamera *camera, IsomarchError *error) {
    if (probe->scene->planner.field.is_flat) return place_flat(probe, camera), true;
    Vector eye = {}, target = {};
    find_surface(probe, target, SMALLEST, LARGEST);
    if (find_floor(probe) && drop_floor(probe)) {
        // A second look, from all round the object, finds the sides that face away from the origin.
        double radius;
        drop_strays(probe);
        target = find_centre(probe, &radius);
        find_surface(probe, target, 0.3 * radius, 10 * radius);
        drop_floor(probe);
        drop_strays(probe);
        target = find_centre(probe, &radius);
        reach_floor(probe, radius);
        eye = fit_in_frame(probe, &target);
    } else if (!find_open_place(probe, &eye, error)) {
        return false;
    }
    vector_store(eye, camera->eye);
    vector_store(target, camera->target);
    return true;
}

bool scene_probe_bounds(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchBox *bounds) {
    Arena arena = {};
    Probe *probe = ARENA_NEW(&arena, Probe, 1);
    probe->scene = scene;
    probe->frame = *frame;
    find_surface(probe, (Vector){}, SMALLEST, LARGEST);
    if (probe->surface.count) drop_strays(probe);
    bool ends = true;
    *bounds = box_nowhere();
    for (size_t i = 0; i < probe->surface.count; i++) {
        float point[3];
        vector_store(probe->surface.items[i], point);
        box_include(bounds, point);
        ends &= vector_length(probe->surface.items[i]) < ENDLESS;
    }
    arena_free(&probe->arena);
    arena_free(&arena);
    return ends;
}

bool isomarch_scene_find_viewpoint(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchCamera *camera,
                                   IsomarchError *error) {
    if (scene->player) { // mainVR starts at the origin, looking along -z
        *camera = frame->camera;
        vector_store((Vector){}, camera->eye);
        vector_store((Vector){0, 0, -1}, camera->target);
        return true;
    }
    // An eye that stays NaN is one that the scene leaves to us.
    IsomarchFrame placed = *frame;
    vector_store((Vector){NAN, NAN, NAN}, placed.camera.eye);
    vector_store((Vector){}, placed.camera.target);
    IsomarchCamera own = isomarch_scene_adjust_camera(scene, &placed);
    if (!isnan(vector_length(vector_from(own.eye)))) {
        *camera = placed.camera;
        return true;
    }
    Arena arena = {};
    Probe *probe = ARENA_NEW(&arena, Probe, 1);
    probe->scene = scene;
    IsomarchFrame complete = isomarch_frame_complete(frame);
    probe->frame = isomarch_frame_of_eye(&complete);
    if (!frame->camera.fov && own.fov) probe->frame.camera.fov = own.fov;
    bool found = place_automatically(probe, &placed.camera, error);
    *camera = placed.camera;
    arena_free(&probe->arena);
    arena_free(&arena);
    return found;
}

bool isomarch_scene_find_camera(IsomarchScene *scene, const IsomarchFrame *frame, IsomarchCamera *camera,
                                IsomarchError *error) {
    IsomarchFrame placed = *frame;
    if (!isomarch_scene_find_viewpoint(scene, frame, &placed.camera, error)) return false;
    *camera = isomarch_scene_adjust_camera(scene, &placed);
    return true;
}
