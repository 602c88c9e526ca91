#include "base/memory.h"
#include "cli/scripts.h"
#include "cli/tool_options.h"
#include "scenarios/runner/batch.h"
#include "scenarios/runner/junit.h"
#include "scenarios/runner/library.h"

#define MOST_JOBS 256

static json_t *find_scripts(const json_t *operands)
{
    json_t *found = json_array();
    FOR_EACH (operand, operands) {
        json_t *scripts = library_find_scripts(str(operand));
        if (!scripts)
            return NULL;
        json_array_extend(found, scripts);
    }
    return found;
}

/* Scripts are dealt out like cards, so that one folder of slow ones does not fall to one share. */
static json_t *share_of(const json_t *scripts, int64_t shard, int64_t shards)
{
    json_t *share = json_array();
    for (size_t i = (size_t)shard - 1; i < count(scripts, ""); i += (size_t)shards)
        push(share, json_array_get(scripts, i));
    return share;
}

static bool needs_terraform(struct batch batch)
{
    for (size_t i = 0; i < batch.length; i++)
        if (batch.scripts[i].uses_terraform)
            return true;
    return false;
}

static int report(const json_t *options, const json_t *results)
{
    json_t *failures = collect(results, "[].failure");
    size_t failed = count(failures, ""), passed = count(results, "") - failed;
    if (get_bool(options, "json")) {
        print_json(OBJECT("passed", passed, "failed", failed, "results", results));
    } else {
        if (count(results, "") > 1)
            FOR_EACH (failure, failures)
                puts(text_printable(get_str(text_lines(str(failure)), "[0]")));
        puts(paint(stdout, failed ? RED : GREEN, text_printf("%zu passed, %zu failed", passed, failed)));
    }
    if (has(options, "junit") && !junit_write(get_str(options, "junit"), results))
        return command_failed();
    return failed ? EXIT_FAILED : EXIT_DONE;
}

static int run(const json_t *options, const json_t *operands)
{
    struct run_settings settings = {
        .seed = get_str_or(options, "seed", NULL),
        .pauses = get_bool(options, "step"),
        .keeps = get_bool(options, "keep"),
        .verbose = get_bool(options, "verbose"),
    };
    int64_t jobs = 1, seed, shard, shards;
    if (!option_int(options, "jobs", 1, MOST_JOBS, &jobs) ||
        !option_int(options, "seed", 0, INT64_MAX, &seed) || !option_shard(options, &shard, &shards))
        return command_misused();
    if (settings.pauses && jobs > 1) {
        problem_record("--step runs one scenario at a time; leave out -j");
        return command_misused();
    }
    json_t *found = find_scripts(operands);
    if (!found)
        return command_misused();
    found = share_of(found, shard, shards);

    struct script *scripts = arena_zeroed(count(found, "") * sizeof *scripts);
    int status = scripts_read(scripts, found);
    if (status != EXIT_DONE || get_bool(options, "check"))
        return status;

    struct batch batch = { scripts, count(found, ""), (size_t)jobs,
                           get_bool(options, "json") ? NULL : stdout };
    if (needs_terraform(batch) && (status = option_tools(options, &settings.tools)) != EXIT_DONE)
        return status;
    json_t *results = batch_run(batch, &settings);
    return results ? report(options, results) : command_failed();
}

const struct command run_command = {
    .name = "run",
    .operands = "SCENARIO...",
    .summary = "Run scenarios with real Terraform, each against a private server",
    .details = "A scenario is a .drift file, a folder of them, or a name from `driftrig list`.\n"
               "Terraform works in a scratch copy, with local state and dummy keys.",
    .example = "driftrig run tag-edited",
    .options = OPTIONS(TOOL_OPTIONS, { "jobs", "N", "run N scripts side by side", 'j' }, SHARD_OPTION,
                       { "step", NULL, "wait for Enter before each command" },
                       { "keep", NULL, "keep each scratch folder, and say where it is" },
                       { "verbose", NULL, "show all that Terraform prints", 'v' },
                       { "check", NULL, "check the scripts and run nothing" },
                       { "seed", "N", "choose other IDs and addresses" },
                       { "junit", "FILE", "also write a JUnit XML report" }, JSON_OPTION),
    .least = 1,
    .most = SIZE_MAX,
    .run = run,
};
