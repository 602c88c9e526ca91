/* The part of Terraform's output that a reader needs. */
#pragma once

#include "base/json.h"

/* An array of lines. Of a plan: each resource's fate, the attributes that change, and the totals.
 * Of an apply: what was done, without timings and in a fixed order. Of the rest: the beginning. */
json_t *excerpt_output(const char *subcommand, const char *output);
