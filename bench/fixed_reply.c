/* libmicrohttpd answering every request with the same bytes: the floor under the server's cost. */
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REPLY_SIZE 4700 /* one instance as XML */

static enum MHD_Result answer(void *reply, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes, size_t *length,
                              void **state)
{
    (void)path, (void)method, (void)version, (void)bytes;
    if (*state && !*length)
        return MHD_queue_response(connection, MHD_HTTP_OK, reply);
    *state = reply;
    *length = 0;
    return MHD_YES;
}

int main(int argc, char **argv)
{
    static char body[REPLY_SIZE];
    memset(body, ' ', sizeof body);
    struct MHD_Response *reply = MHD_create_response_from_buffer(sizeof body, body, MHD_RESPMEM_PERSISTENT);
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(argc > 1 ? (uint16_t)strtol(argv[1], NULL, 10) : 0),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    struct MHD_Daemon *server = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer, reply,
                                                 MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_END);
    while (server && MHD_run_wait(server, -1) == MHD_YES)
        continue;
    perror("fixed_reply");
    return EXIT_FAILURE;
}
