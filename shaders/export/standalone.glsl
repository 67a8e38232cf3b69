// {{name}} as one shader, exported by isomarch. Paste it into Shadertoy, where a drag orbits the camera.
// Another engine calls mainImage from GLSL ES 3.00 or GLSL 3.30 and later, and declares iResolution, iTime and iMouse.

// {{settings}}

// ---- The scene and the renderer, compiled ----

struct Camera {
    vec3 eye, target, up;
    float fov, far, aperture, focus, shutter;
};

// {{declarations}}
vec4 result;
bool has_run_dry;

#define read_uniform(slot) slots[slot]
#define read_table(index) TABLES[index]
float least(float a, float b) { return a < b || isnan(b) ? a : b; }
float greatest(float a, float b) { return a > b || isnan(b) ? a : b; }
float load_0(int x, int y, int channel) { return result[channel]; }
int starting_fuel() { return has_run_dry ? 0 : FULL_FUEL; }
void note_fuel(int fuel, int site) { has_run_dry = has_run_dry || fuel < 0; }

// {{functions}}

// ---- Each sample's view ----

const float HALF_TURN = 3.14159265;

#define SET(slot, value) slots[slot] = floatBitsToUint(value)
#define SET_2(slot, value) SET(slot, (value).x), SET(slot + 1, (value).y)
#define SET_3(slot, value) SET_2(slot, value), SET(slot + 2, (value).z)

float radical_inverse(int index, int base) {
    float sum = 0.0, place = 1.0;
    for (; index > 0; index /= base) {
        place /= float(base);
        sum += place * float(index % base);
    }
    return sum;
}

vec3 right_of(vec3 up, vec3 back) {
    vec3 right = cross(up, back);
    return length(right) > 1e-6 ? normalize(right) : normalize(vec3(1, 0, 0) - back.x * back);
}

vec3 turn_about(vec3 arm, vec3 axis, float angle) {
    return mix(dot(arm, axis) * axis, arm, cos(angle)) + sin(angle) * cross(axis, arm);
}

// The middle of the picture is the camera's own place.
vec3 orbit(vec3 arm, vec3 up) {
    if (iMouse.xy == vec2(0)) return arm;
    vec2 drag = iMouse.xy / iResolution.xy - 0.5;
    float height = asin(clamp(dot(normalize(arm), up), -1.0, 1.0));
    float rise = clamp(height - HALF_TURN * drag.y, -1.56, 1.56) - height;
    return turn_about(turn_about(arm, right_of(up, normalize(arm)), -rise), up, -2.0 * HALF_TURN * drag.x);
}

void set_view(Camera camera, int index) {
    vec3 sky = normalize(camera.up), arm = orbit(camera.eye - camera.target, sky);
    vec3 back = normalize(arm), right = right_of(sky, back), up = cross(back, right);
    float reach = length(arm), angle = 2.39996323 * float(index);
    vec3 shift = camera.aperture * sqrt(radical_inverse(index, 3)) * (cos(angle) * right + sin(angle) * up);
    if (PROJECTION == 3) shift = vec3(0);
    vec3 eye = camera.target + arm + shift;
    back += shift / (camera.focus > 0.0 ? camera.focus : reach);
    SET_3(SLOT_camera_to_world, right);
    SET_3(SLOT_camera_to_world + 4, up);
    SET_3(SLOT_camera_to_world + 8, back);
    SET_3(SLOT_camera_to_world + 12, eye);

    vec2 span = 2.0 * tan(radians(0.5 * camera.fov)) * iResolution.xy / iResolution.y;
    if (PROJECTION == 2) span *= reach;
    if (PROJECTION == 3) span = vec2(2, 1) * HALF_TURN;
    vec2 scale = vec2(1, -1) * span / iResolution.xy, corner = vec2(-0.5, 0.5) * span;
    SET_2(SLOT_image_to_camera, scale);
    SET_2(SLOT_image_to_camera + 2, corner);
    SET(SLOT_image_height, iResolution.y);
    SET(SLOT_hit_size, -TOLERANCE * scale.y);
    SET(SLOT_far, camera.far > 0.0 ? camera.far : max(20.0, 4.0 * reach));
    SET(SLOT_scene_scale, max(1.0, reach / 8.0));
    SET(SLOT_target_distance, reach);
    SET(SLOT_window_to_target, PROJECTION == 2 ? 1.0 : reach);

    vec2 within_pixel = fract(0.5 + vec2(0.75487767, 0.56984029) * float(index % 2 == 1 ? (index + 1) / 2 : -(index / 2)));
    SET_2(SLOT_sample_position, within_pixel);
    slots[SLOT_sample_index] = uint(index);
}

void mainImage(out vec4 color, in vec2 coordinate) {
    ivec2 pixel = ivec2(coordinate.x, iResolution.y - coordinate.y);
    result = vec4(0);
    has_run_dry = false;
    for (int index = 0; index < SAMPLES; index++) {
        float moment = radical_inverse(index, 2);
        set_scene(vec3(iResolution.xy, 1), START_TIME + iTime + camera_shutter * (moment - step(0.5, moment)));
        set_view(find_camera(), index);
        hoist();
        add_sample(pixel);
    }
    int bytes;
    kernel_show(pixel.x, pixel.y, bytes);
    color = vec4(ivec4(bytes) >> ivec4(0, 8, 16, 24) & 255) / 255.0;
}
