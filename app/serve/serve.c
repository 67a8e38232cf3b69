// One thread waits on libmicrohttpd's sockets and on signals, which tell of workers that have ended.

#include "live/support.h"
#include "serve/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <unistd.h>

// It is called for the headers, for each piece of the body, at the end, and again when a worker has ended.
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *, const char *piece, size_t *piece_size,
                                  void **state) {
    Request *request = *state;
    if (!request) {
        *state = request = allocate(sizeof *request);
        request->connection = connection;
        const char *reason;
        unsigned refusal = guard_request(server, request, url, &reason);
        if (refusal) return reply_text(request, refusal, reason);
        request->body = allocate(request->capacity + 1);
        return MHD_YES;
    }
    if (!request->body || *piece_size > request->capacity - request->size) return MHD_NO;
    if (!*piece_size) return routes_answer(server, request, method);
    memcpy(request->body + request->size, piece, *piece_size);
    request->size += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void on_completed(void *, struct MHD_Connection *, void **state, enum MHD_RequestTerminationCode) {
    Request *request = *state;
    if (!request) return;
    if (request->has_output) close(request->worker.output);
    free(request->body);
    free(request);
}

static bool make_token(Server *server, IsomarchError *error) {
    unsigned char bytes[TOKEN_DIGITS / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return report_error(error, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(&server->token[2 * i], 3, "%02x", bytes[i]);
    return true;
}

static struct MHD_Daemon *start_daemon(Server *server) {
    enum { MOST_CONNECTIONS = 64, IDLE_SECONDS = 60 };
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)server->options->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, (uint16_t)server->options->port,
                            nullptr, nullptr, on_request, server, MHD_OPTION_SOCK_ADDR, &address,
                            MHD_OPTION_NOTIFY_COMPLETED, on_completed, nullptr, MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                            MHD_OPTION_END);
}

static void run_until_stopped(Server *server, struct MHD_Daemon *daemon, int signals) {
    struct pollfd sources[] = {
        {.fd = signals, .events = POLLIN},
        {.fd = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, .events = POLLIN}};
    for (bool is_stopping = false; !is_stopping;) {
        MHD_UNSIGNED_LONG_LONG milliseconds;
        poll(sources, COUNT_OF(sources), MHD_get_timeout(daemon, &milliseconds) ? (int)milliseconds : -1);
        for (struct signalfd_siginfo heard; read(signals, &heard, sizeof heard) > 0;)
            is_stopping |= heard.ssi_signo != SIGCHLD;
        routes_collect(server, false);
        MHD_run(daemon);
    }
    routes_collect(server, true);
}

static int listen_to_signals(void) {
    static const int HEARD[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(HEARD); i++) sigaddset(&set, HEARD[i]);
    sigprocmask(SIG_BLOCK, &set, nullptr);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

bool serve_run(const ServeOptions *options, IsomarchError *error) {
    Server server = {.options = options};
    if (!folder_open(&server.folder, options->named.scene.path, error) || !make_token(&server, error))
        return false;
    int signals = listen_to_signals();
    struct MHD_Daemon *daemon = signals < 0 ? nullptr : start_daemon(&server);
    if (daemon) {
        char address[128];
        snprintf(address, sizeof address, "http://127.0.0.1:%u/%s/",
                 MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port, server.token);
        options->on_ready(address);
        run_until_stopped(&server, daemon, signals);
        MHD_stop_daemon(daemon);
    } else {
        report_error(error, "cannot listen on port %d of 127.0.0.1: %s", options->port, strerror(errno));
    }
    if (signals >= 0) close(signals);
    return daemon;
}
