#include "base/timestamp.h"
#include "cli/command.h"
#include "server/dispatch.h"
#include "server/server.h"
#include "server/web.h"

#include <stdio.h>
#include <string.h>

static bool read_settings(const json_t *options, struct server_settings *settings)
{
    int64_t port = 4566;
    *settings = (struct server_settings){
        .host = get_str_or(options, "host", "127.0.0.1"),
        .allowed_hosts = get(options, "allow-host"),
        .data = get_str_or(options, "data", NULL),
        .strict = get_bool(options, "strict"),
        .load = get_str_or(options, "load", NULL),
        .account = get_str_or(options, "account", NULL),
    };
    if (!option_int(options, "port", 0, 65535, &port) ||
        !option_int(options, "seed", 0, INT64_MAX, &settings->seed))
        return false;
    settings->port = (int)port;

    const char *settle = get_str_or(options, "settle", "0"), *account = settings->account;
    if (!duration_parse(settle, &settings->settle) || settings->settle > LONGEST_SETTLE)
        return problem("--settle takes a number of seconds, up to a day, not '%s'", settle);
    if (account && (!text_made_of(account, DIGITS) || strlen(account) != strlen(DEFAULT_ACCOUNT)))
        return problem("--account takes 12 digits, not '%s'", account);

    const char *clock = get_str_or(options, "clock", NULL);
    return !clock || (timestamp_parse(clock, &settings->fixed_time) && settings->fixed_time > 0) ||
           problem("--clock takes a time after 1970, such as 2025-01-01T00:00:00Z, not '%s'", clock);
}

static int serve(const json_t *options, UNUSED const json_t *operands)
{
    struct server_settings settings;
    if (!read_settings(options, &settings))
        return command_misused();
    int port = server_start(&settings);
    if (!port)
        return command_failed();

    const char *url =
        text_printf(strchr(settings.host, ':') ? "http://[%s]:%d" : "http://%s:%d", settings.host, port);
    printf("Ready. %s\n", url);
    fflush(stdout);
    if (!get_bool(options, "quiet"))
        fprintf(stderr, "The console is at %s" WEB_HOME "\n", url);
    server_run();
    return EXIT_DONE;
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Run the emulator",
    .details =
        "Point a client at it with AWS_ENDPOINT_URL and any keys; `driftrig env` prints the variables.\n"
        "A 12-digit access key is that account, and any other key is account 000000000000.",
    .example = "driftrig serve --port 4566 --data ./cloud",
    .options = OPTIONS(
        { "host", "ADDRESS", "where to listen (127.0.0.1)" },
        { "port", "N", "the port (4566); 0 picks a free one" },
        { "allow-host", "NAME", "on loopback, answer to this name too, as a proxy needs", .repeats = true },
        { "data", "DIR", "keep the cloud in this folder; without it, all goes at exit" },
        { "seed", "N", "another seed gives other IDs and addresses (0)" },
        { "clock", "TIME", "hold the clock at this time instead of following the wall clock" },
        { "settle", "SECONDS", "how long states such as pending and stopping last (0)" },
        { "load", "FILE", "restore this snapshot before the first call" },
        { "account", "ID", "the account that --load fills (" DEFAULT_ACCOUNT ")" },
        { "quiet", NULL, "do not print the console's address" },
        { "strict", NULL, "refuse image IDs that are neither made here nor in the catalogue" }),
    .run = serve,
};
