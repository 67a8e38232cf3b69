// The bindings, and the help that lists them.

#include "view/controls.h"

#include "view/camera.h"
#include "view/shader_input.h"

const HelpLine controls_help[] = {
    {nullptr, "Camera"},
    {"Drag", "orbit; in flight, look"},
    {"Right drag", "look; in flight, orbit"},
    {"Shift drag", "pan (or middle drag)"},
    {"Wheel", "move in and out"},
    {"Double click", "orbit about that point"},
    {"W A S D", "fly; Shift is faster"},
    {"Q E", "sink, rise"},
    {"F", "orbit or fly"},
    {"Home", "back to the start"},
    {nullptr, "Time"},
    {"Space", "play or pause"},
    {"← →", "a frame; Shift: a second"},
    {"0", "rewind"},
    {nullptr, "Picture"},
    {"1 2 3", "colour, depth, normal"},
    {"4 5", "heat map of steps, slice"},
    {"Click", "that ray's steps; Esc closes"},
    {"P", "screenshot; prints a command"},
    {"Ctrl C", "copy the render command"},
    {"R", "reload, as every save does"},
    {nullptr, "Panel"},
    {"Shift drag", "move a slider finely"},
    {"Click a value", "type it"},
    {"Tab", "hide or show"},
    {"Ctrl + −", "larger or smaller"},
    {nullptr, "Window"},
    {"F11", "full screen"},
    {"H", "this help"},
    {"Ctrl Q", "quit"},
    {0},
};

// In pairs, backward then forward along right, up and ahead.
static const char flight_keys[] = "adqesw";

static unsigned flight_bit(int key) {
    for (unsigned i = 0; flight_keys[i]; i++)
        if (flight_keys[i] == key) return 1U << i;
    return 0;
}

static void fly(State *state, const float direction[3], double seconds) {
    IsomarchCamera *camera = &state->frame.camera;
    float speed = camera_flight_speed(camera, state->painted.clearance, state->painted.clearance_at);
    camera_fly(camera, direction, speed * (float)seconds);
}

void controls_advance(const Controls *controls, State *state, double seconds) {
    if (state_is_animating(state)) state->frame.time += (float)seconds;
    if (!controls->flight_keys) return;
    float direction[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned pair = controls->flight_keys >> 2 * axis;
        direction[axis] = (float)(pair >> 1 & 1) - (float)(pair & 1);
    }
    // After a stall, one long step could carry the eye through the surface.
    fly(state, direction, fmin(seconds, 0.1) * (controls->hurrying ? 4 : 1));
}

// ---- The pointer ----

enum { CLICK_SLACK = 4 }; // pixels

static void drag(const Controls *controls, State *state, const Event *event) {
    const float orbit_radians = 4, radians_in_a_degree = (float)M_PI / 180;
    IsomarchCamera *camera = &state->frame.camera;
    float right = (event->x - controls->x) / (float)state->frame.height;
    float up = (controls->y - event->y) / (float)state->frame.height;
    // A narrow view turns slowly, so that the picture always moves at the same pace.
    float look_radians = 2 * camera->fov * radians_in_a_degree;
    if (controls->dragging == BUTTON_MIDDLE)
        camera_pan(camera, right, up);
    else if ((controls->dragging == BUTTON_LEFT) == state->flying)
        camera_look(camera, right * look_radians, up * look_radians);
    else
        camera_orbit(camera, right * orbit_radians, up * orbit_radians);
}

static void press(Controls *controls, State *state, const Event *event) {
    bool left = event->button == BUTTON_LEFT;
    controls->dragging = (left && event->shift) || state->info.is_flat ? BUTTON_MIDDLE : event->button;
    controls->slack = left && !event->shift && !event->double_click ? CLICK_SLACK : 0;
    if (!left || !event->double_click || state->info.is_flat) return;
    state->ray.is_wanted = false;
    state->requests.focus = true;
    state->requests.focus_x = (int)event->x;
    state->requests.focus_y = (int)event->y;
}

static void release(Controls *controls, State *state, const Event *event) {
    if (controls->dragging && controls->slack > 0 && state->has_scene && !state->info.is_shader) {
        state->ray.is_wanted = true;
        state->ray.x = (int)event->x;
        state->ray.y = (int)event->y;
    }
    controls->dragging = BUTTON_NONE;
}

static void turn_wheel(State *state, float notches) {
    if (state->flying)
        fly(state, (float[]){0, 0, 1}, clamp(0.2 * notches, -0.8, 0.8));
    else
        camera_zoom(&state->frame.camera, powf(0.88F, notches));
}

// ---- Keys ----

static void scrub(State *state, const Event *event) {
    float step = event->shift ? 1 : 1.0F / 60;
    state->frame.time += event->key == KEY_LEFT ? -step : step;
    state->playing = false;
}

static void press_with_control(State *state, int key) {
    switch (key) {
    case 'q': state->requests.quit = true; break;
    case 'c': state->requests.copy_command = true; break;
    case '=':
    case '+': state->magnification = fminf(state->magnification + 0.25F, 3); break;
    case '-': state->magnification = fmaxf(state->magnification - 0.25F, 0.5F); break;
    case '0': state->magnification = 1; break;
    default: break;
    }
}

static void press_once(State *state, int key) {
    switch (key) {
    case '1': state->frame.pass = ISOMARCH_PASS_COLOR; break;
    case '2': state->frame.pass = ISOMARCH_PASS_DEPTH; break;
    case '3': state->frame.pass = ISOMARCH_PASS_NORMAL; break;
    case '4': state->frame.pass = ISOMARCH_PASS_STEPS; break;
    case '5': state->frame.pass = ISOMARCH_PASS_SLICE; break;
    case '0': state->frame.time = 0; break;
    case ' ': state->playing = !state->playing; break;
    case 'f': state->flying = !state->flying; break;
    case 'r': state->requests.reload = true; break;
    case 'p':
    case KEY_F12: state->requests.screenshot = true; break;
    case 'h':
    case '/':
    case KEY_F1: state->help_shown = !state->help_shown; break;
    case KEY_TAB: state->panel_hidden = !state->panel_hidden; break;
    case KEY_HOME: state->frame.camera = state->home; break;
    case KEY_F11: state->requests.fullscreen = true; break;
    case KEY_ESCAPE:
        state->requests.cancel = !state->help_shown;
        state->ray.is_wanted &= state->help_shown;
        state->help_shown = false;
        break;
    default: break;
    }
}

static void press_key(Controls *controls, State *state, const Event *event) {
    if (event->control)
        press_with_control(state, event->key);
    else if (flight_bit(event->key))
        controls->flight_keys |= flight_bit(event->key);
    else if (event->key == KEY_LEFT || event->key == KEY_RIGHT)
        scrub(state, event);
    else if (!event->repeat)
        press_once(state, event->key);
}

void controls_handle(Controls *controls, State *state, const Event *event) {
    if (shader_input_handle(&state->info, &state->frame, event)) return;
    switch (event->kind) {
    case EVENT_QUIT: state->requests.quit = true; break;
    case EVENT_FOCUS_LOST: *controls = (Controls){}; break;
    case EVENT_PRESS: press(controls, state, event); break;
    case EVENT_RELEASE: release(controls, state, event); break;
    case EVENT_MOVE:
        controls->slack -= hypotf(event->x - controls->x, event->y - controls->y);
        if (controls->dragging) drag(controls, state, event);
        break;
    case EVENT_WHEEL: turn_wheel(state, event->wheel); break;
    case EVENT_KEY_DOWN: press_key(controls, state, event); break;
    case EVENT_KEY_UP: controls->flight_keys &= ~flight_bit(event->key); break;
    default: break;
    }
    controls->x = event->x;
    controls->y = event->y;
    controls->hurrying = event->shift;
}
