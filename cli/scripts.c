#include "cli/scripts.h"

#include "cli/command.h"
#include "scenarios/terraform/emulator.h"

int scripts_read(struct script *scripts, const json_t *found)
{
    struct emulator emulator = { 0 };
    if (!emulator_start(&emulator, NULL))
        return command_failed();

    int status = EXIT_DONE;
    FOR_EACH (each, found) {
        if (script_read(scripts++, get_str(each, "path"), get_str(each, "name"), emulator.endpoint))
            continue;
        FOR_EACH (line, text_lines(problem_text()))
            fprintf(stderr, "%s\n", text_printable(str(line)));
        status = EXIT_USAGE;
    }
    emulator_stop(&emulator);
    return status;
}
