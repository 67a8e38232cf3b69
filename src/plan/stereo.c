// Eyes that converge do so by a shear, which keeps their rows level with each other; turning them inwards
// would not.

#include "plan/stereo.h"

#include "base/vector.h"

// ---- The picture ----

// Of an odd side, the second eye loses its last pixel.
IsomarchRegion stereo_place(const IsomarchFrame *frame, int eye) {
    int half_width = (frame->width + 1) / 2, half_height = (frame->height + 1) / 2;
    switch (frame->stereo.layout) {
    case ISOMARCH_STEREO_SIDE_BY_SIDE:
        return (IsomarchRegion){eye * half_width, 0, half_width, frame->height};
    case ISOMARCH_STEREO_OVER_UNDER: return (IsomarchRegion){0, eye * half_height, frame->width, half_height};
    default: return (IsomarchRegion){0, 0, frame->width, frame->height};
    }
}

IsomarchFrame isomarch_frame_of_eye(const IsomarchFrame *frame) {
    IsomarchFrame eye = *frame;
    if (!frame->stereo.layout) return eye;
    eye.region = stereo_place(frame, 0);
    eye.width = eye.region.width;
    eye.height = eye.region.height;
    eye.stereo.layout = ISOMARCH_STEREO_OFF;
    return eye;
}

static int within(int value, int most) { return value < 0 ? 0 : value > most ? most : value; }

IsomarchRegion stereo_shown_region(const IsomarchFrame *frame, int eye) {
    IsomarchRegion place = stereo_place(frame, eye), region = frame->region;
    int left = within(region.x - place.x, place.width), top = within(region.y - place.y, place.height);
    return (IsomarchRegion){left, top, within(region.x + region.width - place.x, place.width) - left,
                            within(region.y + region.height - place.y, place.height) - top};
}

// ---- Views ----

static Vector rotate(const float quaternion[4], Vector point) {
    Vector axis = vector_from(quaternion);
    double real = quaternion[3], square = vector_dot(axis, axis) + real * real;
    Vector twist = vector_scale(vector_cross(axis, point), 2 / square);
    return vector_add(point, vector_add(vector_scale(twist, real), vector_cross(axis, twist)));
}

static PlanView view_of_eye(const IsomarchEye *eye) {
    PlanView view = {.camera_to_world[15] = 1, .projection[10] = -1, .projection[11] = -1};
    for (size_t i = 0; i < 3; i++)
        vector_store(rotate(eye->orientation, (Vector){i == 0, i == 1, i == 2}),
                     &view.camera_to_world[4 * i]);
    vector_store(vector_from(eye->position), &view.camera_to_world[12]);
    float left = tanf(eye->left), right = tanf(eye->right), down = tanf(eye->down), up = tanf(eye->up);
    view.projection[0] = 2 / (right - left);
    view.projection[5] = 2 / (up - down);
    view.projection[8] = (right + left) / (right - left);
    view.projection[9] = (up + down) / (up - down);
    return view;
}

// The distance at which the two pictures coincide. Parallel rays have no parallax unless the eyes converge.
static double convergence(const IsomarchFrame *frame) {
    const IsomarchCamera *camera = &frame->camera;
    if (camera->focus) return camera->focus;
    bool converges = frame->stereo.layout == ISOMARCH_STEREO_ANAGLYPH ||
                     camera->projection == ISOMARCH_PROJECTION_ORTHOGRAPHIC;
    return converges ? plan_viewing_distance(camera) : INFINITY;
}

// A stereo panorama is for a headset, whose wearer keeps the horizon level whatever the camera looked at.
static void make_level(IsomarchCamera *camera) {
    Vector eye = vector_from(camera->eye), up = vector_unit(vector_from(camera->up));
    PlanView view = plan_view_of_camera(&(IsomarchFrame){.width = 1, .height = 1, .camera = *camera});
    Vector ahead = vector_cross(up, vector_from(view.camera_to_world));
    vector_store(vector_add(eye, vector_scale(ahead, plan_viewing_distance(camera))), camera->target);
}

PlanView stereo_view(const IsomarchFrame *frame, int eye) {
    const IsomarchStereo *stereo = &frame->stereo;
    if (stereo->layout && stereo->is_tracked) return view_of_eye(&stereo->eyes[eye]);
    IsomarchFrame eye_frame = isomarch_frame_of_eye(frame);
    if (stereo->layout && frame->camera.projection == ISOMARCH_PROJECTION_PANORAMA)
        make_level(&eye_frame.camera);
    PlanView view = plan_view_of_camera(&eye_frame);
    if (!stereo->layout) return view;
    double offset = (eye - 0.5) * stereo->ipd;
    if (frame->camera.projection == ISOMARCH_PROJECTION_PANORAMA)
        view.sideways = (float)offset;
    else
        plan_shear(&view, offset, 0, convergence(frame));
    return view;
}

// ---- From one eye to the other ----

// A view's point at (x, y) on the image and at depth z is eye + z * (x * across + y * down + corner).
typedef struct Pyramid {
    Vector across, down, corner, eye;
} Pyramid;

static Pyramid pyramid_of(const IsomarchFrame *frame, const PlanView *view) {
    const float *columns = view->camera_to_world;
    Vector right = vector_from(columns), up = vector_from(columns + 4), back = vector_from(columns + 8);
    PlanWindow window = plan_window(&frame->camera, view);
    return (Pyramid){
        vector_scale(right, (double)window.width / frame->width),
        vector_scale(up, (double)-window.height / frame->height),
        vector_subtract(vector_add(vector_scale(right, window.left), vector_scale(up, window.top)), back),
        vector_from(columns + 12)};
}

// An offset from the eye as (x z, y z, z), by Cramer's rule.
static Vector project(const Pyramid *pyramid, Vector offset) {
    Vector rows[] = {vector_cross(pyramid->down, pyramid->corner),
                     vector_cross(pyramid->corner, pyramid->across),
                     vector_cross(pyramid->across, pyramid->down)};
    Vector scaled = {vector_dot(rows[0], offset), vector_dot(rows[1], offset), vector_dot(rows[2], offset)};
    return vector_scale(scaled, 1 / vector_dot(rows[0], pyramid->across));
}

void stereo_set_eye(Planner *planner, const IsomarchFrame *eye_frame, const PlanView *view,
                    const PlanView *lender) {
    Pyramid own = pyramid_of(eye_frame, view), other = lender ? pyramid_of(eye_frame, lender) : own;
    Vector columns[] = {own.across, own.down, own.corner, vector_subtract(own.eye, other.eye)};
    float to_lender[COUNT_OF(columns)][3], from_lender[3], gaze[3];
    for (size_t i = 0; i < COUNT_OF(columns); i++) vector_store(project(&other, columns[i]), to_lender[i]);
    vector_store(vector_unit(vector_from(eye_frame->stereo.gaze)), gaze);
    plan_set_uniform(planner, "image_to_lender", to_lender, sizeof to_lender);
    vector_store(vector_subtract(own.eye, other.eye), from_lender);
    plan_set_uniform(planner, "from_lender", from_lender, sizeof from_lender);
    PLAN_SET(planner, "lender_size", int32_t, lender ? eye_frame->region.width : 0, eye_frame->region.height);
    PLAN_SET(planner, "foveation", float, eye_frame->stereo.foveation);
    plan_set_uniform(planner, "gaze", gaze, sizeof gaze);
}
