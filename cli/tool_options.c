#include "cli/tool_options.h"

bool option_most_providers(const json_t *options, struct fast_settings *settings)
{
    int64_t most = 0;
    if (!option_int(options, "max-providers", 1, 1000, &most))
        return false;
    settings->most_providers = (int)most;
    return true;
}

int option_tools(const json_t *options, struct tools *tools)
{
    struct fast_settings settings = { 0 };
    const char *terraform = get_str_or(options, "terraform", NULL);
    if (!option_most_providers(options, &settings))
        return command_misused();
    if (!tools_find(tools, terraform, get(options, "plugin-dir")))
        return terraform || tools->terraform ? command_misused() : command_failed();
    return get_bool(options, "stock") || fast_start(tools, settings) ? EXIT_DONE : command_failed();
}
