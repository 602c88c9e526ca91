/* How much a finding matters, and the usual cure. Neither has any part in the verdict. */
#pragma once

#include "base/json.h"

/* Gives each result its `severity`, and a `cure` where one is known; returns them, worst first. */
json_t *advice_rank(const json_t *results);
/* The cure for a resource that does not plan empty untouched, or NULL. */
const char *advice_for_unsettled(const json_t *change);
