/* Decides whether a report should fail a CI job. */
#pragma once

#include "base/json.h"

/* Reads an earlier --json report; NULL with a problem. */
MUST_CHECK json_t *gate_read_baseline(const char *path);
/* Marks each finding as `new` or not. */
void gate_mark_new(json_t *report, const json_t *baseline);
/* A line for each finding that has one of the verdicts and is not in the baseline. */
json_t *gate_failures(const json_t *report, const json_t *verdicts);
