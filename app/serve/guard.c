// Who may talk to the server, judged from the headers before any body is read. Host stops a site whose name
// has been pointed at this machine, Origin stops other sites' scripts, and the token stops other users of the
// machine.

#include "live/support.h"
#include "serve/server.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BODY_BYTES = 16 << 20 }; // a scene may have 8 MB, and JSON's escapes add to that

// With any port, since a tunnel may have its own.
static bool names_loopback(const char *host) {
    static const char *const NAMES[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < COUNT_OF(NAMES); i++) {
        if (strncmp(host, NAMES[i], strlen(NAMES[i])) != 0) continue;
        const char *port = host + strlen(NAMES[i]);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

static bool is_own_origin(const char *origin, const char *host) {
    size_t scheme = strlen("http://");
    return !origin || (!strncmp(origin, "http://", scheme) && !strcmp(origin + scheme, host));
}

// It takes as long wherever the first wrong digit is.
static bool has_token(const Server *server, const char *url) {
    if (strlen(url) < TOKEN_DIGITS + 2 || url[0] != '/' || url[TOKEN_DIGITS + 1] != '/') return false;
    volatile int difference = 0;
    for (int i = 0; i < TOKEN_DIGITS; i++) difference |= url[1 + i] ^ server->token[i];
    return !difference;
}

static unsigned refuse(unsigned status, const char **reason, const char *text) {
    *reason = text;
    return status;
}

unsigned guard_request(const Server *server, Request *request, const char *url, const char **reason) {
    const char *host = request_header(request, "Host"), *length = request_header(request, "Content-Length");
    if (!names_loopback(host))
        return refuse(MHD_HTTP_FORBIDDEN, reason, "This server answers only as 127.0.0.1 or localhost.");
    if (!is_own_origin(request_header(request, "Origin"), host))
        return refuse(MHD_HTTP_FORBIDDEN, reason, "This server answers only its own pages.");
    if (!has_token(server, url))
        return refuse(MHD_HTTP_FORBIDDEN, reason,
                      "Open the whole address that isomarch serve printed. It is new at each run.");
    if (request_header(request, "Transfer-Encoding"))
        return refuse(MHD_HTTP_LENGTH_REQUIRED, reason, "A request must state its length.");
    unsigned long long size = length ? strtoull(length, nullptr, 10) : 0;
    if (size > MOST_BODY_BYTES)
        return refuse(MHD_HTTP_CONTENT_TOO_LARGE, reason, "A request may have at most 16 MB.");
    request->capacity = size;
    request->route = url + TOKEN_DIGITS + 2;
    return 0;
}
