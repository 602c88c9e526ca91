/* The commands for fixtures, time and trouble on a running server. */
#include "scenarios/runner/controls.h"
#include "cli/command.h"

#include <stdio.h>

static int report(const json_t *options, json_t *reply)
{
    if (!reply)
        return command_refused();
    json_t *lines = get(reply, "lines");
    unset(reply, "lines");
    if (get_bool(options, "json"))
        print_json(reply);
    else
        FOR_EACH (line, lines)
            puts(text_printable(str(line)));
    return EXIT_DONE;
}

static int run_snapshot(const json_t *options, const json_t *operands)
{
    const char *path = get_str(operands, "[1]");
    if (is(operands, "[0]", "restore"))
        return report(options, control_restore(option_endpoint(options), path));
    if (!is(operands, "[0]", "save")) {
        problem_record("expected " SNAPSHOT_OPERANDS);
        return command_misused();
    }
    json_t *reply = control_save(option_endpoint(options), path);
    return reply && text_is(path, "-") ? EXIT_DONE : report(options, reply);
}

const struct command snapshot_command = {
    .name = "snapshot",
    .operands = SNAPSHOT_OPERANDS,
    .summary = "Save an account's resources to a file, or put them back",
    .details = "The file is sorted JSON that covers every region and fits any account; - is standard\n"
               "output or input. A restore replaces all that the account has, and a bad file changes\n"
               "nothing. The account comes from AWS_ACCESS_KEY_ID.",
    .example = "driftrig snapshot save applied.json",
    .options = OPTIONS(ENDPOINT_OPTION, JSON_OPTION),
    .least = 2,
    .most = 2,
    .run = run_snapshot,
};

static int run_reset(const json_t *options, UNUSED const json_t *operands)
{
    return report(options, control_reset(option_endpoint(options)));
}

const struct command reset_command = {
    .name = "reset",
    .summary = "Remove an account's resources and faults",
    .details = "IDs begin again. The journal and the clock stay. The account comes from AWS_ACCESS_KEY_ID.",
    .example = "driftrig reset",
    .options = OPTIONS(ENDPOINT_OPTION, JSON_OPTION),
    .run = run_reset,
};

static int run_clock(const json_t *options, const json_t *operands)
{
    json_t *request = control_clock_request(operands);
    return request ? report(options, control_clock(option_endpoint(options), request)) : command_misused();
}

const struct command clock_command = {
    .name = "clock",
    .operands = CLOCK_OPERANDS,
    .summary = "Show the server's time, or move it on",
    .details = "A DURATION is 90, 15m, 2h, 1d or 1h30m. `settle` sets how long states such as pending and\n"
               "stopping last. All accounts share the clock.",
    .example = "driftrig clock advance 2h",
    .options = OPTIONS(ENDPOINT_OPTION, JSON_OPTION),
    .most = 2,
    .run = run_clock,
};

static int run_fault(const json_t *options, const json_t *operands)
{
    json_t *request = control_fault_request(operands, options);
    return request ? report(options, control_fault(option_endpoint(options), request)) : command_misused();
}

const struct command fault_command = {
    .name = "fault",
    .operands = FAULT_OPERANDS,
    .summary = "Make trouble for an account's next calls",
    .details = "An ACTION is a name or a pattern: RunInstances, 'Describe*', 'ssm:*'.\n\n"
               "Kinds:\n"
               "  error ACTION CODE       refuse the call with that code\n"
               "  throttle ACTION         refuse it as the service does when it is called too often\n"
               "  delay ACTION DURATION   do it, and hold the reply back\n"
               "  lose-reply ACTION       do it, and close the connection without a reply\n"
               "  not-found ACTION        do not find the newly created resource that it names",
    .example = "driftrig fault throttle RunInstances --count 3",
    .options = OPTIONS({ "count", "N", "how many calls (1)" },
                       { "status", "N", "an error's HTTP status, if not the usual one for its code" },
                       ENDPOINT_OPTION, JSON_OPTION),
    .most = 3,
    .run = run_fault,
};
