/* A script as a lesson in a browser: the learner says when each step runs, and nothing else. */
#pragma once

#include "scenarios/runner/session.h"

/* Prints the page's address and follows its moves until a signal ends the program. It returns only
 * on failure, with a problem. `settings.port` must be given, as going back starts a new server. */
void workshop_hold(const struct script *script, struct run_settings settings);
