/* Reading scripts, for the commands that run them. */
#pragma once

#include "scenarios/runner/script.h"

/* Reads and checks each of what library_find_scripts() found into `scripts`, which has room for them
 * all. Prints every mistake, and returns an exit status. */
MUST_CHECK int scripts_read(struct script *scripts, const json_t *found);
