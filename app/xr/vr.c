// The frame loop. A visit lasts as long as the headset and its runtime do, and owns everything made on their
// GPU; where the user is, and the time, carry over to the next.

#include "xr/vr.h"

#include "live/loader.h"
#include "xr/budget.h"
#include "xr/display.h"
#include "xr/input.h"

#include <stdio.h>
#include <time.h>

// The runtime needs the rest of a display's period for its own drawing.
static const double SHARE_OF_PERIOD = 0.9;
static const double IDLE_SECONDS = 0.02, RETRY_SECONDS = 1;

typedef struct Visit {
    Runtime runtime;
    Session session;
    Display display;
    Input input;
    Loader *loader;
    IsomarchScene *scene; // Null while there is none that draws
    Budget budget;
    XrDuration period; // the shortest so far, since a runtime doubles it for a program that is late
    XrTime last_time;
} Visit;

typedef struct Vr {
    const VrOptions *options;
    LiveOptions live; // as the loader needs them
    Visit visit;
    bool has_home;
    IsomarchCamera home;
    Flight flight;
    double seconds;
    int frames, late_frames;
} Vr;

static void pause_for(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * fmod(seconds, 1))}, nullptr);
}

static bool should_go_on(const Vr *vr) {
    const VrOptions *options = vr->options;
    return options->progress.report(options->progress.user, 0) &&
           (!options->frames || vr->frames < options->frames);
}

// ---- The scene ----

static void go_home(Vr *vr) {
    const float usual_ipd = 0.064F, ipd = vr->live.frame.stereo.ipd;
    vr->flight = flight_start(&vr->home, ipd ? ipd / usual_ipd : isomarch_camera_scale(&vr->home));
}

static void replace_scene(Visit *visit, IsomarchScene *scene) {
    isomarch_scene_destroy(visit->scene);
    visit->scene = scene;
}

// A fault in a later save leaves the scene as it was, but at the start there is nothing to show.
static bool collect_from_loader(Vr *vr, IsomarchError *error) {
    Load load;
    if (!loader_take(vr->visit.loader, &load)) return true;
    if (load.error.message[0] && !vr->has_home) {
        isomarch_scene_destroy(load.scene);
        *error = load.error;
        return false;
    }
    if (load.error.message[0]) fprintf(stderr, "%s\n", load.error.message);
    if (!load.scene) return true;
    replace_scene(&vr->visit, load.scene);
    vr->home = load.camera;
    if (vr->has_home)
        fprintf(stderr, "Reloaded in %.0f ms.\n", load.milliseconds);
    else
        go_home(vr);
    vr->has_home = true;
    return true;
}

// ---- A frame ----

// The camera stays at home, so that fog and shadows keep their reach, and rays go further as the user leaves
// it.
static IsomarchCamera camera_for(const Vr *vr) {
    IsomarchCamera camera = isomarch_frame_complete(&(IsomarchFrame){.camera = vr->home}).camera;
    const float *eye = camera.eye, *target = camera.target, *here = vr->flight.origin.raw;
    float now = hypotf(here[0] - target[0], hypotf(here[1] - target[1], here[2] - target[2])),
          at_first = hypotf(eye[0] - target[0], hypotf(eye[1] - target[1], eye[2] - target[2]));
    camera.far += 2 * fmaxf(now - at_first, 0);
    return camera;
}

static IsomarchFrame frame_for(const Vr *vr, const SessionFrame *moment) {
    const Visit *visit = &vr->visit;
    IsomarchSceneInfo info = isomarch_scene_info(visit->scene);
    double resolution = info.has_memory ? 1 : budget_resolution(&visit->budget);
    IsomarchFrame frame = vr->live.frame;
    frame.width = EYE_COUNT * (int)ceil(visit->display.width * resolution);
    frame.height = (int)ceil(visit->display.height * resolution);
    frame.camera = camera_for(vr);
    frame.time += (float)vr->seconds;
    frame.frame_rate = 1e9F / (float)visit->period;
    frame.input.is_live = info.is_shader;
    frame.stereo.foveation = budget_foveation(&visit->budget);
    XrQuaternionf gaze;
    bool has_gaze = input_find_gaze(&visit->input, moment->time, &gaze);
    flight_look(&vr->flight, moment->eyes, has_gaze ? &gaze : nullptr, &frame.stereo);
    return frame;
}

static bool move(Vr *vr, const SessionFrame *moment, IsomarchError *error) {
    Visit *visit = &vr->visit;
    Controls controls;
    if (!input_read(&visit->input, &controls, error)) return false;
    double seconds = visit->last_time ? 1e-9 * (double)(moment->time - visit->last_time) : 0;
    if (!visit->period || moment->period < visit->period) visit->period = moment->period;
    visit->last_time = moment->time;
    vr->seconds += seconds;
    flight_steer(&vr->flight, &controls, moment->eyes, (float)seconds);
    if (controls.go_home) go_home(vr);
    return true;
}

// A scene that fails is dropped until its next save, unless the run has a set length.
static bool draw(Vr *vr, const SessionFrame *moment, IsomarchError *error) {
    Visit *visit = &vr->visit;
    IsomarchFrame frame = frame_for(vr, moment);
    double start = seconds_now();
    if (!isomarch_scene_draw(visit->scene, &frame, nullptr, error)) {
        if (vr->options->frames) return false;
        fprintf(stderr, "%s\n", error->message);
        replace_scene(visit, nullptr);
        return true;
    }
    if (!display_take(&visit->display, moment, visit->scene, &frame, vr->flight.scale, error)) return false;
    double milliseconds = 1e3 * (seconds_now() - start), period = 1e-6 * (double)visit->period;
    budget_record(&visit->budget, milliseconds, SHARE_OF_PERIOD * period);
    vr->frames++;
    vr->late_frames += milliseconds > period;
    return true;
}

static bool run_frame(Vr *vr, IsomarchError *error) {
    Visit *visit = &vr->visit;
    SessionFrame moment;
    if (!session_begin_frame(&visit->session, &moment, error)) return false;
    bool wanted = moment.is_wanted && visit->scene && !visit->session.is_leaving;
    if (!wanted) visit->last_time = 0; // time stands still while nobody looks
    if (wanted && !(move(vr, &moment, error) && draw(vr, &moment, error))) return false;
    return session_end_frame(&visit->session, &moment,
                             wanted && visit->scene ? visit->display.views : nullptr, error);
}

// ---- Visits ----

static void ignore_ring(void *) {}

static bool open_visit(Vr *vr, IsomarchError *error) {
    Visit *visit = &vr->visit;
    const IsomarchFrame *asked = &vr->options->live.frame;
    *visit = (Visit){.budget.least_foveation = asked->stereo.foveation};
    if (!runtime_open(&visit->runtime, &vr->live.device, error) ||
        !session_open(&visit->session, &visit->runtime, error) ||
        !display_open(&visit->display, &visit->session, asked->width, asked->height, error) ||
        !input_open(&visit->input, &visit->session, error))
        return false;
    fprintf(stderr, "%s: %dx%d an eye%s%s, on %s\n", visit->runtime.headset_name, visit->display.width,
            visit->display.height, visit->display.depths[0].handle ? ", with depth" : "",
            visit->runtime.tracks_gaze ? ", following the gaze" : "",
            isomarch_device_name(visit->runtime.device));
    visit->loader = loader_create(&vr->live, visit->runtime.device, (Doorbell){ignore_ring, nullptr}, error);
    if (!visit->loader) return false;
    loader_expect(visit->loader, &(IsomarchFrame){.width = EYE_COUNT * visit->display.width,
                                                  .height = visit->display.height,
                                                  .pass = asked->pass});
    loader_reload(visit->loader);
    return true;
}

static bool run_visit(Vr *vr, IsomarchError *error) {
    Session *session = &vr->visit.session;
    while (session_poll(session, error) && (should_go_on(vr) || session_leave(session, error))) {
        if (session->is_over) return true;
        if (!collect_from_loader(vr, error) || (session->is_running && !run_frame(vr, error))) return false;
        if (!session->is_running) pause_for(IDLE_SECONDS);
        if (!session->is_running) vr->visit.last_time = 0;
    }
    return false;
}

// A compile cannot be interrupted, and uses the device.
static void close_visit(Visit *visit) {
    while (visit->loader && !loader_destroy(visit->loader)) pause_for(IDLE_SECONDS);
    replace_scene(visit, nullptr);
    session_close(&visit->session);
    runtime_close(&visit->runtime);
}

bool vr_run(const VrOptions *options, IsomarchError *error) {
    Vr vr = {.options = options, .live = options->live};
    vr.live.scene.stereo = true;
    vr.live.frame.stereo.layout = ISOMARCH_STEREO_SIDE_BY_SIDE;
    vr.live.frame.stereo.is_tracked = true;
    bool done = false, is_waiting = false;
    while (!done) {
        // A runtime that is coming back may fail in any way until it has.
        bool opened = open_visit(&vr, error);
        is_waiting &= !opened;
        done = opened && run_visit(&vr, error);
        bool is_gone = vr.visit.runtime.is_gone || (is_waiting && !vr.visit.session.handle);
        close_visit(&vr.visit);
        if (done) break;
        if (!is_gone) return false;
        if (!is_waiting) fputs("The headset or its runtime is away. Waiting for it; Ctrl-C stops.\n", stderr);
        is_waiting = true;
        pause_for(RETRY_SECONDS);
        done = !should_go_on(&vr);
    }
    fprintf(stderr, "Showed %d frames, of which %d took longer than the display allows.\n", vr.frames,
            vr.late_frames);
    return true;
}
