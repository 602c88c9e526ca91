/* Results in the JUnit XML that CI services read: a test case for each script. */
#pragma once

#include "base/json.h"

/* `results` is an array of what session_run() returns. */
MUST_CHECK bool junit_write(const char *path, const json_t *results);
