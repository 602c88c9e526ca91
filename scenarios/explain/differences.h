/* The managed resources whose code, state and cloud disagree, and what an apply would do. */
#pragma once

#include "base/json.h"

/* An array of { address, action, rows, history }. `action` is the plan's,
 * or "import", "move" or "absorb". The rows are compare.h's, each with an `effect`. */
json_t *differences_find(const json_t *plan, const json_t *state, const json_t *journal);
