// The event thread. It never waits for the loader or the painter: it passes on what the user changes, shows
// what they have finished, and sleeps until either happens again.

#include "view/view.h"

#include "live/loader.h"
#include "view/camera.h"
#include "view/controls.h"
#include "view/interface.h"
#include "view/screenshot.h"
#include "view/theme.h"
#include "view/window.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct Viewer {
    const LiveOptions *options;
    Window *window;
    IsomarchDevice *device;
    Loader *loader;
    Painter *painter;

    State state;
    Controls controls;
    Canvas canvas;
    Ui ui;
    Panel panel;

    double turn_started;
    IsomarchError printed;         // the error last written to the terminal
    char *screenshot_command;      // Null unless one is being saved
    char screenshot[NAME_MAX + 1]; // its file
} Viewer;

[[gnu::format(printf, 3, 4)]] static void notify(State *state, double seconds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state->notice, sizeof state->notice, format, arguments);
    va_end(arguments);
    state->notice_until = seconds_now() + seconds;
}

// ---- Screenshots ----

// The command is printed even after a failure, since it can still make the picture.
static void finish_screenshot(Viewer *viewer, const char *failure) {
    if (*failure) {
        fprintf(stderr, "%s\n", failure);
        notify(&viewer->state, 6, "No screenshot: %s", failure);
    } else {
        notify(&viewer->state, 4, "Saved %s; its render command is in the terminal", viewer->screenshot);
    }
    puts(viewer->screenshot_command);
    fflush(stdout);
    free(viewer->screenshot_command);
    viewer->screenshot_command = nullptr;
}

static void start_screenshot(Viewer *viewer) {
    State *state = &viewer->state;
    IsomarchError error;
    bool reserved = screenshot_reserve(viewer->options->scene.path, viewer->screenshot, &error);
    viewer->screenshot_command = screenshot_command(viewer->options, &state->frame, state->info.has_camera,
                                                    &state->parameters, viewer->screenshot);
    if (reserved)
        painter_save(viewer->painter, viewer->screenshot);
    else
        finish_screenshot(viewer, error.message);
}

static void copy_command(Viewer *viewer) {
    State *state = &viewer->state;
    char *command = screenshot_command(viewer->options, &state->frame, state->info.has_camera,
                                       &state->parameters, "picture.png");
    window_set_clipboard(viewer->window, command);
    free(command);
    notify(state, 2, "Copied the render command");
}

// ---- News from the other threads ----

// A scene's own camera is followed, through time and edits, until the user moves away from it.
static bool follows_scene(const State *state) {
    return state->info.has_camera && camera_equal(&state->frame.camera, &state->home);
}

static void show_view(Viewer *viewer, IsomarchScene *new_scene) {
    const State *state = &viewer->state;
    View view = {state->frame,         state->parameters, state->info.has_camera,
                 follows_scene(state), state->viewpoint,  state->ray};
    if (state->has_scene) painter_show(viewer->painter, new_scene, &view);
}

static void move_home(State *state, IsomarchCamera home) {
    home.fov = isomarch_frame_complete(&(IsomarchFrame){.camera = home}).camera.fov;
    if (!state->has_scene || follows_scene(state)) state->frame.camera = home;
    state->home = home;
    camera_take_lens(&state->frame.camera, &home);
}

static void adopt_scene(Viewer *viewer, const Load *load) {
    State *state = &viewer->state;
    size_t count = 0;
    const IsomarchParameter *table = isomarch_scene_parameters(load->scene, &count);
    parameters_reload(&state->parameters, table, count);
    state->info = isomarch_scene_info(load->scene);
    state->frame.input.is_live = state->info.is_shader;
    state->viewpoint = load->viewpoint;
    state->frame.samples = load->samples;
    move_home(state, load->camera);
    if (state->has_scene) notify(state, 1.5, "Reloaded in %.0f ms", load->milliseconds);
    state->has_scene = true;
    ui_release(&viewer->ui);
    show_view(viewer, load->scene);
}

static void collect_from_loader(Viewer *viewer) {
    Load load;
    viewer->state.compiling = loader_is_busy(viewer->loader);
    if (viewer->screenshot_command || !loader_take(viewer->loader, &load)) return;
    viewer->state.load_error = load.error;
    if (load.scene) adopt_scene(viewer, &load);
}

static void upload_layer(void *window, LayerName name, Layer *layer) { window_upload(window, name, layer); }

static void collect_from_painter(Viewer *viewer) {
    PainterStatus *painted = &viewer->state.painted;
    painter_collect(viewer->painter, painted, upload_layer, viewer->window);
    if (painted->has_scene_camera) move_home(&viewer->state, painted->scene_camera);
    if (painted->found_focus) {
        memcpy(viewer->state.frame.camera.target, painted->focus, sizeof painted->focus);
        viewer->state.flying = false;
    }
    if (viewer->screenshot_command && !painted->saving) {
        if (painted->save_error.message[0]) unlink(viewer->screenshot); // the empty file that held its name
        finish_screenshot(viewer, painted->save_error.message);
    }
}

// In the terminal an error can be copied, or followed to its line.
static void print_new_error(Viewer *viewer) {
    const char *message = state_error(&viewer->state);
    if (strcmp(message, viewer->printed.message) == 0) return;
    snprintf(viewer->printed.message, sizeof viewer->printed.message, "%s", message);
    if (*message) fprintf(stderr, "%s\n", message);
}

// ---- One turn of the loop ----

static void declare_interface(Viewer *viewer, const Event *event) {
    State *state = &viewer->state;
    float scale = (float)clamp(window_density(viewer->window) * state->magnification, 0.5, 5);
    canvas_begin(&viewer->canvas, state->frame.width, state->frame.height, scale);
    state->ray.width = (int)lroundf(scale * RAY_PICTURE_WIDTH);
    state->ray.height = (int)lroundf(scale * RAY_PICTURE_HEIGHT);
    viewer->ui.pointer_taken = viewer->controls.dragging != BUTTON_NONE;
    if (state->panel_hidden) ui_release(&viewer->ui);
    ui_begin(&viewer->ui, event);
    interface_declare(&viewer->panel, &viewer->ui, state);
}

static void act_on_requests(Viewer *viewer) {
    Requests requests = viewer->state.requests;
    viewer->state.requests = (Requests){.quit = requests.quit};
    if (requests.reload) loader_reload(viewer->loader);
    if (requests.fullscreen) window_toggle_fullscreen(viewer->window);
    if (requests.cancel) painter_cancel_save(viewer->painter);
    if (!viewer->state.has_scene) return;
    if (requests.copy_command) copy_command(viewer);
    if (requests.focus) painter_find_focus(viewer->painter, requests.focus_x, requests.focus_y);
    if (requests.screenshot && !viewer->screenshot_command) {
        show_view(viewer, nullptr);
        start_screenshot(viewer);
    }
}

static void handle_events(Viewer *viewer) {
    IsomarchFrame *frame = &viewer->state.frame;
    Event event;
    for (;;) {
        bool more = window_poll(viewer->window, &event);
        window_size(viewer->window, &frame->width, &frame->height);
        if (!more) return;
        declare_interface(viewer, &event);
        controls_handle(&viewer->controls, &viewer->state, &viewer->ui.event);
        // The next event must meet the layout that this one leaves.
        if (event.kind != EVENT_MOVE) declare_interface(viewer, nullptr);
        act_on_requests(viewer);
    }
}

static bool present(Viewer *viewer, IsomarchError *error) {
    if (seconds_now() >= viewer->state.notice_until) viewer->state.notice[0] = '\0';
    // The panel's background is as high as its content was in the pass before.
    declare_interface(viewer, nullptr);
    declare_interface(viewer, nullptr);
    window_upload(viewer->window, LAYER_ATLAS, atlas_layer(viewer->canvas.atlas));
    return window_present(viewer->window, &viewer->canvas, error);
}

static bool take_turn(Viewer *viewer, IsomarchError *error) {
    double now = seconds_now();
    controls_advance(&viewer->controls, &viewer->state, now - viewer->turn_started);
    viewer->turn_started = now;
    handle_events(viewer);
    collect_from_painter(viewer);
    collect_from_loader(viewer);
    loader_expect(viewer->loader, &viewer->state.frame);
    show_view(viewer, nullptr);
    print_new_error(viewer);
    return present(viewer, error);
}

static void wait_for_turn(Viewer *viewer) {
    // Without vertical sync, a quick scene or a quick mouse would otherwise spin the loop.
    const double shortest_turn = 1.0 / 144;
    const State *state = &viewer->state;
    double early = viewer->turn_started + shortest_turn - seconds_now();
    if (early > 0) nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * early)}, nullptr);
    double patience = state->notice[0] ? state->notice_until - seconds_now() : INFINITY;
    // Each finished frame rings for a turn, so these matter only when frames are slow.
    if (viewer->controls.flight_keys || state_is_animating(state)) patience = fmin(patience, 1.0 / 30);
    window_wait(viewer->window, patience);
}

// ---- Opening and closing ----

static bool open_viewer(Viewer *viewer, IsomarchError *error) {
    const LiveOptions *options = viewer->options;
    State *state = &viewer->state;
    char title[NAME_MAX + 16];
    snprintf(title, sizeof title, "%s - isomarch", state->scene_name);
    viewer->window = window_create(title, options->frame.width, options->frame.height, error);
    if (viewer->window) viewer->device = isomarch_device_create(&options->device, error);
    if (!viewer->device) return false;
    state->device_name = isomarch_device_name(viewer->device);

    double frames_a_second = isomarch_device_kind(viewer->device) == ISOMARCH_DEVICE_GPU ? 60 : 30;
    Doorbell doorbell = window_doorbell(viewer->window);
    viewer->painter = painter_create(1e3 / frames_a_second, &options->hooks, doorbell, error);
    if (viewer->painter) viewer->loader = loader_create(options, viewer->device, doorbell, error);
    if (!viewer->loader) return false;
    window_size(viewer->window, &state->frame.width, &state->frame.height);
    loader_expect(viewer->loader, &state->frame);
    loader_reload(viewer->loader);
    return true;
}

// `failure` is null if the user closed the window.
static void close_viewer(Viewer *viewer, const IsomarchError *failure) {
    if (viewer->window) window_hide(viewer->window);
    bool compiling = viewer->loader && !loader_destroy(viewer->loader);
    if (viewer->painter) {
        painter_stop(viewer->painter);
        collect_from_painter(viewer);
        painter_destroy(viewer->painter);
    }
    if (viewer->window) window_destroy(viewer->window);
    parameters_free(&viewer->state.parameters);
    canvas_destroy(&viewer->canvas);
    if (compiling) {
        // A compile may take long, and would not survive the compiler's exit handlers.
        if (failure) fprintf(stderr, "%s\n", failure->message);
        _Exit(failure ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    if (viewer->device) isomarch_device_destroy(viewer->device);
}

static State initial_state(const LiveOptions *options) {
    // A time on the command line asks to see that moment.
    State state = {.scene_name = file_name(options->scene.path),
                   .frame = options->frame,
                   .playing = options->frame.time == 0,
                   .magnification = 1};
    const char *magnification = getenv("ISOMARCH_UI_SCALE");
    if (magnification && strtof(magnification, nullptr) > 0)
        state.magnification = strtof(magnification, nullptr);
    return state;
}

bool view_run(const LiveOptions *options, IsomarchError *error) {
    Viewer viewer = {.options = options, .state = initial_state(options), .canvas = canvas_create()};
    viewer.ui = (Ui){.canvas = &viewer.canvas, .x = -1, .y = -1};
    bool working = open_viewer(&viewer, error);
    viewer.turn_started = seconds_now();
    while (working && (working = take_turn(&viewer, error)) && !viewer.state.requests.quit)
        wait_for_turn(&viewer);
    close_viewer(&viewer, working ? nullptr : error);
    return working;
}
