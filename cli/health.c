#include "base/timestamp.h"
#include "cli/command.h"

#include <stdio.h>
#include <unistd.h>

#define LONGEST_WAIT 3600
#define PATIENCE_SECONDS 5
#define PAUSE_MICROSECONDS 50000

static json_t *await_health(struct endpoint endpoint, int64_t seconds)
{
    double deadline = stopwatch() + (double)seconds;
    json_t *health;
    while (!(health = http_get(endpoint, "health", NULL)) && stopwatch() < deadline)
        usleep(PAUSE_MICROSECONDS);
    return health;
}

static int check_health(const json_t *options, UNUSED const json_t *operands)
{
    int64_t port = 0, seconds = 0;
    if (!option_int(options, "port", 1, 65535, &port) ||
        !option_int(options, "wait", 0, LONGEST_WAIT, &seconds))
        return command_misused();

    /* No key is sent: a class would refuse one that is not on its handouts. */
    struct endpoint endpoint = { .url = option_endpoint(options).url, .patience = PATIENCE_SECONDS };
    if (port && !has(options, "endpoint"))
        endpoint.url = text_printf("http://127.0.0.1:%ld", port);
    json_t *health = await_health(endpoint, seconds);
    if (!health)
        return command_failed();
    if (get_bool(options, "json"))
        print_json(health);
    else
        puts(text_printable(
            text_printf("driftrig %s is running at %s", get_str(health, "version"), endpoint.url)));
    return EXIT_DONE;
}

const struct command health_command = {
    .name = "health",
    .summary = "Succeed if a server answers, for health checks and start-up scripts",
    .example = "driftrig health --wait 10",
    .options = OPTIONS(ENDPOINT_OPTION, { "port", "N", "without --endpoint, ask this port of this machine" },
                       { "wait", "SECONDS", "keep asking for this long (0)" }, JSON_OPTION),
    .run = check_health,
};
