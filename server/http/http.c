#include "server/http/http.h"

#include "base/memory.h"
#include "base/problem.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "server/http/connections.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define IDLE_SECONDS 120
#define LONGEST_WAIT_MS 250 /* bounds the delay should a signal land just before the wait */

/* One request, from its first line until its reply has gone. */
struct exchange {
    struct request request;
    char *target;
    bool started, answered, is_unacknowledged;
    unsigned status;
    struct MHD_Response *reply; /* NULL if it is to be lost */
    double due;
    LIST_ENTRY(exchange) link; /* among the unacknowledged before its answer, and the delayed after it */
};

static struct MHD_Daemon *server;
static const struct http_service *served;
static LIST_HEAD(, exchange) delayed;
static LIST_HEAD(, exchange) unacknowledged;
static volatile sig_atomic_t stopping;

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result add_to_headers(void *headers, UNUSED enum MHD_ValueKind kind, const char *name,
                                      const char *value)
{
    name = text_lower(name);
    const json_t *earlier = json_object_get(headers, name);
    json_object_set_nocheck(headers, name,
                            json_string_nocheck(earlier ? text_printf("%s,%s", str(earlier), value) : value));
    return MHD_YES;
}

json_t *request_headers(const struct request *request)
{
    json_t *headers = json_object();
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, add_to_headers, headers);
    return headers;
}

void response_add_header(struct response *response, const char *name, const char *value)
{
    json_object_set_nocheck(response->headers, name, json_string_nocheck(value));
}

/* A client that takes this server for its proxy sends a whole URL. */
static const char *without_origin(const char *target)
{
    if (!text_starts(target, "http://"))
        return target;
    const char *slash = strchr(target + strlen("http://"), '/');
    return slash ? slash : "/";
}

static void *on_request_line(UNUSED void *context, const char *target, struct MHD_Connection *connection)
{
    struct exchange *exchange = heap_zeroed(sizeof *exchange);
    connections_touch(connection);
    exchange->request.connection = connection;
    exchange->target = heap_copy(target);
    exchange->request.query = "";
    size_t length = strcspn(target, "?");
    if (target[length]) {
        exchange->target[length] = '\0';
        exchange->request.query = exchange->target + length + 1;
        /* Hides the query from libmicrohttpd, which hangs when some 400 arguments exhaust its pool. */
        ((char *)target)[length + 1] = '\0';
    }
    exchange->request.raw_path = without_origin(exchange->target);
    return exchange;
}

static void leave_unacknowledged(struct exchange *exchange)
{
    if (exchange->is_unacknowledged)
        LIST_REMOVE(exchange, link);
    exchange->is_unacknowledged = false;
}

/* A client that sends its body apart from its headers would otherwise wait 40 ms for our ACK. Most bodies
 * come in the same turn as their headers, and the reply carries the ACK. */
static void acknowledge_headers(void)
{
    for (struct exchange *exchange; (exchange = LIST_FIRST(&unacknowledged));) {
        int fd = MHD_get_connection_info(exchange->request.connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                     ->connect_fd;
        setsockopt(fd, IPPROTO_TCP, TCP_QUICKACK, &(int){ 1 }, sizeof(int));
        leave_unacknowledged(exchange);
    }
}

static void on_completed(UNUSED void *context, UNUSED struct MHD_Connection *connection, void **state,
                         UNUSED enum MHD_RequestTerminationCode why)
{
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    leave_unacknowledged(exchange);
    if (exchange->reply)
        MHD_destroy_response(exchange->reply);
    body_release(&exchange->request.body);
    free(exchange->target);
    free(exchange);
    *state = NULL;
}

static void start(struct exchange *exchange)
{
    struct request *request = &exchange->request;
    const char *length = request_header(request, "Content-Length");
    exchange->started = true;
    request->body = body_begin(served->body_limit(request), length ? strtoull(length, NULL, 10) : 0);
    exchange->is_unacknowledged = true;
    LIST_INSERT_HEAD(&unacknowledged, exchange, link);
}

static struct MHD_Response *reply_of(const struct request *request, struct response *response)
{
    const char *length = get_str(response->headers, "Content-Length");
    bool only_tells_length = *length && text_is(request->method, "HEAD") && !response->body.data;
    struct MHD_Response *reply = only_tells_length ? stream_head_response(strtoull(length, NULL, 10))
                                                   : stream_response(response->body, response->rest);
    if (response->content_type && !has(response->headers, "Content-Type"))
        MHD_add_response_header(reply, "Content-Type", response->content_type);
    /* libmicrohttpd leaves out a value that is empty or has a line end. */
    FOR_EACH_MEMBER (name, value, response->headers)
        if (!text_is(name, "Content-Length"))
            MHD_add_response_header(reply, name, str(value));
    return reply;
}

static void answer(struct exchange *exchange)
{
    struct arena_mark mark = arena_mark();
    struct response response = { .status = MHD_HTTP_OK, .headers = json_object() };
    leave_unacknowledged(exchange);
    served->answer(&exchange->request, &response);
    body_release(&exchange->request.body);

    exchange->answered = true;
    exchange->status = response.status;
    exchange->due = response.delay > 0 ? stopwatch() + response.delay : 0;
    if (response.lost)
        buffer_release(&response.body);
    else
        exchange->reply = reply_of(&exchange->request, &response);
    arena_release(mark);
}

/* Called once for the headers, once for each piece of the body, once at its end, and once more if
 * the reply was delayed. */
static enum MHD_Result on_progress(UNUSED void *context, struct MHD_Connection *connection, const char *path,
                                   const char *method, UNUSED const char *version, const char *bytes,
                                   size_t *length, void **state)
{
    struct exchange *exchange = *state;
    struct request *request = &exchange->request;
    request->method = method;
    request->path = without_origin(path);
    if (!exchange->started) {
        start(exchange);
        if (request->body.fate == BODY_KEPT || !request_header(request, "Expect"))
            return MHD_YES;
    } else if (*length) {
        body_add(&request->body, bytes, *length);
        *length = 0;
        return MHD_YES;
    }

    if (!exchange->answered) {
        answer(exchange);
        if (exchange->due > 0 && !stopping) {
            LIST_INSERT_HEAD(&delayed, exchange, link);
            MHD_suspend_connection(connection);
            return MHD_YES;
        }
    }
    return exchange->reply ? MHD_queue_response(connection, exchange->status, exchange->reply) : MHD_NO;
}

/* Lets go of the replies that are due, and returns how long the loop may sleep. */
static int resume_delayed(void)
{
    int wait = LONGEST_WAIT_MS;
    for (struct exchange *exchange = LIST_FIRST(&delayed), *next; exchange; exchange = next) {
        next = LIST_NEXT(exchange, link);
        double left = stopping ? 0 : (exchange->due - stopwatch()) * 1000;
        if (left <= 0) {
            LIST_REMOVE(exchange, link);
            MHD_resume_connection(exchange->request.connection);
        }
        wait = left <= 0 ? 0 : left < wait ? (int)left + 1 : wait;
    }
    return wait;
}

static int open_socket(const char *host, int port)
{
    struct addrinfo *address, hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
    int status = getaddrinfo(text_is(host, "localhost") ? "127.0.0.1" : host, text_printf("%d", port), &hints,
                             &address);
    if (status) {
        problem_record("cannot listen on '%s': %s", host, gai_strerror(status));
        return -1;
    }
    /* SO_REUSEADDR alone: libmicrohttpd's own option adds SO_REUSEPORT, and two servers share a port. */
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
        bind(fd, address->ai_addr, address->ai_addrlen) || listen(fd, SOMAXCONN)) {
        problem_record("cannot listen on %s port %d: %s%s", host, port, strerror(errno),
                       errno == EADDRINUSE ? "; stop what is using it, or choose another with --port" : "");
        if (fd >= 0)
            close(fd);
        fd = -1;
    }
    freeaddrinfo(address);
    return fd;
}

static void on_stop_signal(UNUSED int number)
{
    stopping = 1;
}

static void prepare_process(void)
{
    struct sigaction stop = { .sa_handler = on_stop_signal };
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    signal(SIGPIPE, SIG_IGN);
}

int http_listen(const char *host, int port, const struct http_service *service)
{
    int fd = open_socket(host, port);
    if (fd < 0)
        return 0;

    prepare_process();
    served = service;
    /* clang-format off */
    server = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_progress, NULL,
                              MHD_OPTION_LISTEN_SOCKET, fd,
                              MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
                              MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
                              MHD_OPTION_NOTIFY_CONNECTION, connections_track, NULL,
                              MHD_OPTION_CONNECTION_LIMIT, connections_start(),
                              MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
                              MHD_OPTION_END);
    /* clang-format on */
    struct sockaddr_in6 bound = { 0 }; /* the port lies at the same place in both families */
    if (!server || getsockname(fd, (struct sockaddr *)&bound, &(socklen_t){ sizeof bound })) {
        problem_record("cannot start the HTTP server: %s", strerror(errno));
        return 0;
    }
    return ntohs(bound.sin6_port);
}

void http_serve(void)
{
    while (!stopping) {
        MHD_run_wait(server, resume_delayed());
        acknowledge_headers();
    }
    resume_delayed();
    MHD_run(server);
    MHD_stop_daemon(server);
}
