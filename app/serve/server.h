// What the server's files share.

#pragma once

#include "serve/folder.h"
#include "serve/serve.h"
#include "serve/worker.h"

#include <microhttpd.h>

enum { TOKEN_DIGITS = 32, MOST_WORKERS = 8 };

typedef struct Request {
    struct MHD_Connection *connection;
    const char *route; // what follows the token
    char *body;
    size_t size, capacity;
    TaskKind kind;
    Worker worker;
    bool has_output; // of its worker, and has not sent it
} Request;

typedef struct Server {
    const ServeOptions *options;
    Folder folder;
    char token[TOKEN_DIGITS + 1];
    Request *waiting[MOST_WORKERS]; // for a worker; their connections are suspended
} Server;

// reply.c. Each takes over what it is given.
const char *request_header(const Request *request, const char *name);
const char *request_argument(const Request *request, const char *name);
enum MHD_Result reply_with(const Request *request, unsigned status, const char *type,
                           struct MHD_Response *response);
enum MHD_Result reply_text(const Request *request, unsigned status, const char *text);
enum MHD_Result reply_json(const Request *request, json_t *value);

// guard.c: returns 0, or the status of a refusal with its reason. It sets the request's route and capacity.
unsigned guard_request(const Server *server, Request *request, const char *url, const char **reason);

// routes.c: for a request that has passed the guard, and whose body is whole.
enum MHD_Result routes_answer(Server *server, Request *request, const char *method);
// Wakes the requests whose workers have ended, or with `stop`, all of them.
void routes_collect(Server *server, bool stop);
