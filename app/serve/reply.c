// Every reply has the headers that keep other sites from framing, sniffing or caching it.

#include "live/support.h"
#include "serve/server.h"

#include <string.h>

static const char *const HEADERS[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
     "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"}, // the address holds the token
    {"Cache-Control", "no-store"},
};

const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_argument(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

enum MHD_Result reply_with(const Request *request, unsigned status, const char *type,
                           struct MHD_Response *response) {
    if (!response) return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
        MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
    enum MHD_Result result = MHD_queue_response(request->connection, status, response);
    MHD_destroy_response(response);
    return result;
}

enum MHD_Result reply_text(const Request *request, unsigned status, const char *text) {
    return reply_with(request, status, "text/plain; charset=utf-8",
                      MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_MUST_COPY));
}

enum MHD_Result reply_json(const Request *request, json_t *value) {
    char *text = allocated(json_dumps(value, JSON_COMPACT));
    json_decref(value);
    return reply_with(request, MHD_HTTP_OK, "application/json",
                      MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE));
}
