// The quick way along a ray, or a cone round it: steps that run ahead of what is known to be empty, and are taken
// back if the empty spheres then leave a gap (Keinert and others 2014; Ban and Valasek 2023).

struct Trace {
    float clear;     // how far the way is known to be empty
    float travelled; // where the field was last sampled
    float clearance; // its value there
    bool guessed_right;
};

// Where a hit is expected, and the field's value there in hit radii.
struct Guess {
    float travelled, height;
};

const float GUESS_TOLERANCE = 0.15; // in hit radii
const float CONE_STOP = 1.75;       // in the cone's radii: nearer than this, its steps are too short to pay
const int CONE_STEPS = 64;          // one that creeps leaves the rest to finer samples

// A ball on the ray that the figure does not enter. Well inside it, the ground is the whole field.
struct Room {
    float travelled, radius;
};
Room room = Room(0.0, 0.0);

float room_at(float travelled) { return room.radius - abs(travelled - room.travelled); }

float distance_on_ray(Ray ray, float travelled, float caution) {
    const float TRUST = 0.7; // since a figure's field is seldom exact
    vec3 point = ray_point(ray, travelled);
    if (!scene_has_ground()) return scene_distance(point);
    float clearance = scene_ground(point);
    if (greater(clearance, 0.0) >= room_at(travelled)) {
        float figure = scene_figure(point);
        room = Room(travelled, greater(TRUST * caution * figure, 0.0));
        clearance = lesser(figure, clearance);
    }
    return clearance;
}

// Half the length of cone that an empty sphere on its axis covers.
float cone_reach(float sphere, float cone) { return sqrt(greater(sphere * sphere - cone * cone, 0.0)); }

// Goes on from `clear` until the surface is within a hit radius of the ray, or close to a cone `width` hit radii
// wide. The field is trusted for `caution` of its value.
Trace trace(Ray ray, float clear, float caution, Guess guess, bool is_cone, float width) {
    float travelled = clear, next = guess.travelled, reach = 0.0, clearance;
    int steps = 0;
    bool going, guessed_right;
    do {
        float step = next - travelled, last_reach = reach;
        travelled = next;
        clearance = distance_on_ray(ray, travelled, caution);
        float radius = hit_radius(ray, travelled), trusted = greater(caution * clearance, 0.0);
        float cone = width * hit_radius(ray, travelled + trusted);
        reach = is_cone ? cone_reach(trusted, cone) : trusted;
        // A ray takes its last steps as the plain loop does, and so hits what that grazes.
        float spare = is_cone ? reach : greater(reach - radius, 0.0);
        guessed_right = all(bvec3(!is_cone, steps == 0, abs(clearance - guess.height * radius) < GUESS_TOLERANCE * radius));
        bool joined = any(bvec2(travelled - spare <= clear, guessed_right));
        bool onward = is_cone ? trusted >= CONE_STOP * cone : clearance >= radius;
        // NaN is a miss, as in the plain loop.
        clear = !joined ? clear : !is_cone && isnan(clearance) ? far : travelled + reach;
        // If the surface is a plane, a sphere this much further on just joins this one.
        float growth = reach - last_reach;
        float ahead = lesser((growth * reach + step * spare) / greater(step - growth, 1e-20), 2.0 * reach);
        next = all(bvec3(joined, steps > 0, step > 0.0)) ? clear + 0.9 * greater(ahead, 0.0) : clear;
        steps++;
        going = all(bvec4(any(bvec2(onward, !joined)), !guessed_right, clear < far, steps < (is_cone ? CONE_STEPS : step_limit)));
    } while (going);
    return Trace(clear, travelled, clearance, guessed_right);
}

float trace_cone(Ray ray, float clear, float caution, float width) {
    return trace(ray, clear, caution, Guess(clear, 0.0), true, width).clear;
}

Trace trace_ray(Ray ray, float clear, float caution, Guess guess) { return trace(ray, clear, caution, guess, false, 0.0); }
