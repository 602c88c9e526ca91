#include "scenarios/workshop/workshop.h"

#include "base/file.h"
#include "cli/scripts.h"
#include "cli/tool_options.h"
#include "scenarios/runner/library.h"

/* Of a folder with several scripts, the lesson is the one named after it. */
static json_t *find_script(const char *scenario)
{
    json_t *found = library_find_scripts(scenario);
    if (count(found, "") <= 1)
        return get(found, "[0]");
    const char *folder = folder_exists(scenario) ? file_real_path(scenario) : scenario;
    FOR_EACH (each, found)
        if (text_is(file_name(get_str(each, "path")), text_printf("%s.drift", file_name(folder))))
            return each;
    return problem("a lesson is one script; choose from %s", text_join(collect(found, "[].name"), ", "));
}

static int workshop(const json_t *options, const json_t *operands)
{
    int64_t port = 0, seed;
    if (!option_int(options, "port", 0, 65535, &port) || !option_int(options, "seed", 0, INT64_MAX, &seed))
        return command_misused();
    json_t *found = find_script(get_str(operands, "[0]"));
    if (!found)
        return command_misused();

    struct script script = { 0 };
    struct run_settings settings = { .seed = get_str_or(options, "seed", NULL) };
    int status = scripts_read(&script, ARRAY(found));
    if (status == EXIT_DONE && script.uses_terraform)
        status = option_tools(options, &settings.tools);
    if (status != EXIT_DONE)
        return status;
    settings.port = port ? (int)port : emulator_reserve_port();
    workshop_hold(&script, settings);
    return command_failed();
}

const struct command workshop_command = {
    .name = "workshop",
    .operands = "SCENARIO",
    .summary = "Take a scenario as a lesson in a browser",
    .details = "A scenario is a .drift file, a folder with one, or a name from `driftrig list`.\n"
               "The page runs each step with real Terraform, asks for a prediction before each plan,\n"
               "and has a console in which to make the changes by hand. It listens on loopback only.",
    .example = "driftrig workshop tag-edited",
    .options = OPTIONS({ "port", "N", "the page's port (a free one)" }, TOOL_OPTIONS,
                       { "seed", "N", "choose other IDs and addresses" }),
    .least = 1,
    .most = 1,
    .run = workshop,
};
