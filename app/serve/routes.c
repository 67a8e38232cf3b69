// What the studio may ask for. web/studio/server.js is the other end.

#include "live/support.h"
#include "serve/assets.h"
#include "serve/server.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static enum MHD_Result refuse_name(const Request *request) {
    return reply_text(
        request, MHD_HTTP_FORBIDDEN,
        "A scene must be a .glsl, .frag or .json file inside the studio's folder, and not a hidden one.");
}

static enum MHD_Result reply_errno(const Request *request) {
    return reply_text(request, errno == ENOENT ? MHD_HTTP_NOT_FOUND : MHD_HTTP_INTERNAL_SERVER_ERROR,
                      strerror(errno));
}

// ---- The studio itself ----

static enum MHD_Result send_asset(const Request *request) {
    static const char *const TYPES[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"}};
    const char *name = *request->route ? request->route : "studio/studio.html",
               *text = serve_find_asset(name);
    if (!text) return reply_text(request, MHD_HTTP_NOT_FOUND, "There is no such page.");
    const char *type = "text/plain; charset=utf-8";
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (!strcmp(strrchr(name, '.'), TYPES[i][0])) type = TYPES[i][1];
    return reply_with(request, MHD_HTTP_OK, type,
                      MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_PERSISTENT));
}

static enum MHD_Result send_listing(Server *server, Request *request) {
    const Folder *folder = &server->folder;
    return reply_json(request,
                      json_pack("{so* ss so so}", "folder", json_string(folder->path), "scene", folder->scene,
                                "files", folder_list_scenes(folder), "examples", serve_list_examples()));
}

// ---- Files ----

static enum MHD_Result send_file(Server *server, Request *request) {
    char path[PATH_MAX];
    struct stat status;
    if (!folder_resolve(&server->folder, request_argument(request, "name"), path))
        return refuse_name(request);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (descriptor < 0) return reply_errno(request);
    fstat(descriptor, &status);
    struct MHD_Response *response =
        allocated(MHD_create_response_from_fd((size_t)status.st_size, descriptor));
    MHD_add_response_header(response, "ETag", folder_stamp(&status).text);
    return reply_with(request, MHD_HTTP_OK, "application/octet-stream", response);
}

static enum MHD_Result save_file(Server *server, Request *request) {
    char path[PATH_MAX];
    Stamp saved;
    if (!folder_resolve(&server->folder, request_argument(request, "name"), path))
        return refuse_name(request);
    switch (folder_save(path, request->body, request->size, request_header(request, "If-Match"), &saved)) {
    case SAVE_DONE: return reply_text(request, MHD_HTTP_OK, saved.text);
    case SAVE_CONFLICT:
        return reply_text(request, MHD_HTTP_PRECONDITION_FAILED,
                          "The file on disk is not the one that was read.");
    default: return reply_errno(request);
    }
}

static bool may_be_read(const Server *server, const char *path) {
    const IsomarchSceneOptions *scene = &server->options->named.scene;
    bool allowed = folder_holds(server->folder.path, path) || folder_holds(scene->media_directory, path);
    for (const char *const *folder = scene->include_directories; folder && *folder; folder++)
        allowed |= folder_holds(*folder, path);
    return allowed;
}

// Of the files that a compile has read, so that the studio can follow them. Any other has an empty stamp.
static enum MHD_Result send_stamps(Server *server, Request *request) {
    json_t *paths = json_loadb(request->body, request->size, 0, nullptr), *stamps = json_array();
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        struct stat status;
        bool is_known = path && may_be_read(server, path) && stat(path, &status) == 0;
        json_array_append_new(stamps, json_string(is_known ? folder_stamp(&status).text : ""));
    }
    json_decref(paths);
    return reply_json(request, stamps);
}

// ---- The compiler ----

static void wake(Request **waiting) {
    MHD_resume_connection((*waiting)->connection);
    *waiting = nullptr;
}

void routes_collect(Server *server, bool stop) {
    for (Request **waiting = server->waiting; waiting < server->waiting + MOST_WORKERS; waiting++) {
        if (*waiting && stop) worker_stop(&(*waiting)->worker);
        if (*waiting && worker_poll(&(*waiting)->worker)) wake(waiting);
    }
}

// A request in a lane takes the place of the one before it, whose answer nobody now wants. A new plan
// also ends a profile, which is out of date and would slow it.
static Request **find_place(Server *server, TaskKind kind, const char *lane) {
    Request **place = nullptr;
    for (Request **waiting = server->waiting; waiting < server->waiting + MOST_WORKERS; waiting++) {
        const char *other = *waiting ? request_argument(*waiting, "lane") : nullptr;
        bool is_stale = *waiting && kind == TASK_PLAN && (*waiting)->kind == TASK_PROFILE;
        if (is_stale || (lane && other && !strcmp(lane, other))) {
            worker_stop(&(*waiting)->worker);
            wake(waiting);
        }
        if (!*waiting) place = waiting;
    }
    return place;
}

static enum MHD_Result send_output(Request *request) {
    const char *failure = worker_failure(&request->worker);
    if (failure) return reply_json(request, json_pack("{s[] s[] ss}", "files", "notes", "error", failure));
    int output = request->worker.output;
    request->has_output = false;
    return reply_with(request, MHD_HTTP_OK, "application/json",
                      MHD_create_response_from_fd((size_t)lseek(output, 0, SEEK_END), output));
}

static enum MHD_Result start_task(Server *server, Request *request, TaskKind kind) {
    char path[PATH_MAX];
    const char *name = request_argument(request, "name"), *named = server->folder.scene;
    if (!folder_resolve(&server->folder, name, path)) return refuse_name(request);
    Task task = {kind, !*named || !strcmp(name, named) ? server->options->named : server->options->others,
                 request->body, request->size};
    task.options.scene.path = path;
    Request **place = find_place(server, kind, request_argument(request, "lane"));
    if (!place)
        return reply_text(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                          "Too many scenes are being compiled at once.");
    if (!worker_start(&request->worker, &task)) return reply_errno(request);
    request->kind = kind;
    request->has_output = true;
    *place = request;
    MHD_suspend_connection(request->connection);
    return MHD_YES;
}

static enum MHD_Result start_plan(Server *server, Request *request) {
    return start_task(server, request, TASK_PLAN);
}
static enum MHD_Result start_page(Server *server, Request *request) {
    return start_task(server, request, TASK_PAGE);
}
static enum MHD_Result start_profile(Server *server, Request *request) {
    return start_task(server, request, TASK_PROFILE);
}

enum MHD_Result routes_answer(Server *server, Request *request, const char *method) {
    static const struct {
        const char *method, *route;
        enum MHD_Result (*answer)(Server *server, Request *request);
    } ROUTES[] = {{"GET", "listing", send_listing},  {"GET", "file", send_file},
                  {"PUT", "file", save_file},        {"POST", "stamps", send_stamps},
                  {"POST", "plan", start_plan},      {"POST", "page", start_page},
                  {"POST", "profile", start_profile}};
    if (request->has_output) return send_output(request);
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++)
        if (!strcmp(method, ROUTES[i].method) && !strcmp(request->route, ROUTES[i].route))
            return ROUTES[i].answer(server, request);
    return strcmp(method, "GET") != 0 ? reply_text(request, MHD_HTTP_NOT_FOUND, "There is no such route.")
                                      : send_asset(request);
}
