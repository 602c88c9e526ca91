/* A command of the binary: its help, its options, and what it runs. */
#pragma once

#include "base/http_client.h"
#include "base/problem.h"
#include "base/text.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1, /* an expectation or the work failed */
    EXIT_USAGE = 2,  /* wrong usage, or a script that does not parse */
};

/* Each option has a twin in the environment: --plugin-dir is DRIFTRIG_PLUGIN_DIR. */
struct cli_option {
    const char *name;
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
    char letter;
    bool repeats; /* its values are gathered in an array */
};

#define OPTIONS(...) ((const struct cli_option[]){ __VA_ARGS__, { 0 } })
/* clang-format off */
#define ENDPOINT_OPTION { "endpoint", "URL", "the server; else AWS_ENDPOINT_URL, else port 4566" }
#define JSON_OPTION { "json", NULL, "print JSON" }
/* clang-format on */

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;  /* one line */
    const char *details;  /* optional paragraphs */
    const char *example;
    const struct cli_option *options;
    size_t least, most;      /* how many operands; SIZE_MAX for any number */
    bool wraps_command;      /* options end at the first operand */
    void (*more_help)(void); /* optional; prints after the details */
    /* `options` maps a name to its text, to true for a switch, or to an array if it repeats. */
    int (*run)(const json_t *options, const json_t *operands);
};

/* Parses the arguments after the command's name, then runs it or prints its help. */
int command_run(const struct command *command, char **arguments);
/* Print the recorded problem and return EXIT_FAILED and EXIT_USAGE. */
int command_failed(void);
int command_misused(void);
/* After a failed request: misused if the server called it wrong usage, else failed. */
int command_refused(void);

/* Leaves *value alone if the option is absent; fails with a problem if it is out of bounds. */
MUST_CHECK bool option_int(const json_t *options, const char *name, int64_t least, int64_t most,
                           int64_t *value);
/* The running server, and the account and region that the AWS_* variables choose. */
struct endpoint option_endpoint(const json_t *options);
void print_json(const json_t *value);
