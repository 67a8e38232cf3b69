// Everything slow about a new scene happens here, while the old one is still being drawn.

#include "live/loader.h"

#include "live/watcher.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

// One save is several events, and the file may be missing or half written between them.
enum { SETTLE_MILLISECONDS = 15 };
enum { FEWEST_DEFAULT_SAMPLES = 16 };

struct Loader {
    const LiveOptions *options;
    IsomarchDevice *device;
    Doorbell doorbell;
    pthread_t thread;
    int requests; // an eventfd

    // The thread's own.
    Watcher watcher;
    bool loaded_before;

    pthread_mutex_t lock; // guards the rest
    IsomarchFrame expected;
    Load result;
    bool has_result, busy, stopping;
};

static void watch_file(void *watcher, const char *path) { watcher_add(watcher, path); }

// A missing include may yet be created in any of the include folders.
static void watch_roots(Watcher *watcher, const IsomarchSceneOptions *options) {
    watcher_forget(watcher);
    watcher_add(watcher, options->path);
    for (const char *const *folder = options->include_directories; folder && *folder; folder++) {
        char inside[4096];
        snprintf(inside, sizeof inside, "%s/.", *folder);
        watcher_add(watcher, inside);
    }
}

static bool make_ready(const Loader *loader, const IsomarchFrame *expected, Load *load) {
    const LiveHooks *hooks = &loader->options->hooks;
    // A bad --set is worth saying once, but must not block a scene whose author has since renamed things.
    IsomarchError ignored;
    hooks->set_parameters(hooks->user, load->scene, loader->loaded_before ? &ignored : &load->error);
    IsomarchFrame start = loader->options->frame;
    start.width = expected->width;
    start.height = expected->height;
    if (!isomarch_scene_check(load->scene, &start, &load->error) ||
        !hooks->find_viewpoint(hooks->user, load->scene, &start, &load->error))
        return false;
    load->viewpoint = start.camera;
    load->camera = start.camera = hooks->adjust_camera(hooks->user, load->scene, &start);
    start.pass = ISOMARCH_PASS_COLOR;
    load->samples = isomarch_scene_complete_frame(load->scene, &start).samples;
    if (!start.samples && load->samples < FEWEST_DEFAULT_SAMPLES) load->samples = FEWEST_DEFAULT_SAMPLES;
    start.pass = expected->pass;
    start.samples = 1;
    return isomarch_scene_prepare(load->scene, &start, &load->error);
}

static void compile(Loader *loader, const IsomarchFrame *expected, Load *load) {
    double start = seconds_now();
    IsomarchSceneOptions options = loader->options->scene;
    options.on_file = watch_file;
    options.user = &loader->watcher;
    watch_roots(&loader->watcher, &options);
    load->scene = isomarch_scene_create(loader->device, &options, &load->error);
    loader->watcher.any_file = !load->scene;
    if (load->scene && !make_ready(loader, expected, load)) {
        isomarch_scene_destroy(load->scene);
        load->scene = nullptr;
    }
    loader->loaded_before |= load->scene != nullptr;
    load->milliseconds = 1e3 * (seconds_now() - start);
}

static bool begin(Loader *loader, IsomarchFrame *expected) {
    pthread_mutex_lock(&loader->lock);
    bool going = !loader->stopping;
    loader->busy = going;
    *expected = loader->expected;
    if (going) loader->doorbell.ring(loader->doorbell.user);
    pthread_mutex_unlock(&loader->lock);
    return going;
}

static void publish(Loader *loader, const Load *load) {
    pthread_mutex_lock(&loader->lock);
    if (load->scene) {
        if (loader->result.scene) isomarch_scene_destroy(loader->result.scene);
        loader->result = *load;
    }
    loader->result.error = load->error;
    loader->has_result = true;
    loader->busy = false;
    if (!loader->stopping) loader->doorbell.ring(loader->doorbell.user);
    pthread_mutex_unlock(&loader->lock);
}

static void wait_for_cause(Loader *loader) {
    struct pollfd sources[] = {{loader->requests, POLLIN, 0}, {loader->watcher.descriptor, POLLIN, 0}};
    double due = INFINITY;
    while (seconds_now() < due) {
        poll(sources, COUNT_OF(sources), isinf(due) ? -1 : SETTLE_MILLISECONDS);
        eventfd_t count = 0;
        if (eventfd_read(loader->requests, &count) == 0) return;
        if (watcher_changed(&loader->watcher)) due = seconds_now() + SETTLE_MILLISECONDS / 1e3;
    }
}

static void *run(void *user) {
    Loader *loader = user;
    for (;;) {
        wait_for_cause(loader);
        IsomarchFrame expected;
        if (!begin(loader, &expected)) return nullptr;
        Load load = {};
        compile(loader, &expected, &load);
        publish(loader, &load);
    }
}

static void release(Loader *loader) {
    if (loader->result.scene) isomarch_scene_destroy(loader->result.scene);
    if (loader->requests >= 0) close(loader->requests);
    watcher_close(&loader->watcher);
    pthread_mutex_destroy(&loader->lock);
    free(loader);
}

Loader *loader_create(const LiveOptions *options, IsomarchDevice *device, Doorbell doorbell,
                      IsomarchError *error) {
    Loader *loader = allocate(sizeof *loader);
    *loader = (Loader){.options = options, .device = device, .doorbell = doorbell};
    pthread_mutex_init(&loader->lock, nullptr);
    if (!watcher_open(&loader->watcher, error)) fprintf(stderr, "%s; press R to reload\n", error->message);
    loader->requests = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    int failure = loader->requests < 0 ? errno : pthread_create(&loader->thread, nullptr, run, loader);
    if (!failure) return loader;
    report_error(error, "cannot start a thread: %s", strerror(failure));
    release(loader);
    return nullptr;
}

bool loader_destroy(Loader *loader) {
    pthread_mutex_lock(&loader->lock);
    loader->stopping = true;
    bool busy = loader->busy;
    pthread_mutex_unlock(&loader->lock);
    if (busy) return false;
    loader_reload(loader);
    pthread_join(loader->thread, nullptr);
    release(loader);
    return true;
}

void loader_reload(Loader *loader) { eventfd_write(loader->requests, 1); }

void loader_expect(Loader *loader, const IsomarchFrame *frame) {
    pthread_mutex_lock(&loader->lock);
    loader->expected = *frame;
    pthread_mutex_unlock(&loader->lock);
}

bool loader_is_busy(Loader *loader) {
    pthread_mutex_lock(&loader->lock);
    bool busy = loader->busy;
    pthread_mutex_unlock(&loader->lock);
    return busy;
}

bool loader_take(Loader *loader, Load *load) {
    pthread_mutex_lock(&loader->lock);
    bool taken = loader->has_result;
    if (taken) *load = loader->result;
    loader->result.scene = nullptr;
    loader->has_result = false;
    pthread_mutex_unlock(&loader->lock);
    return taken;
}
