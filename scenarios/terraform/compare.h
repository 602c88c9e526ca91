/* The three-way table: what the code asks for, what the state remembers, what the cloud has.
 *
 * It needs no map from attributes to EC2's members. The cloud is the plan's refreshed prior state,
 * and the code is its planned values, for just the attributes that the configuration sets. */
#pragma once

#include "base/json.h"

/* Returns rows of { attribute, code, state, cloud, odd }, or NULL with a problem. The values are
 * text, masked if sensitive; `code` is absent if the configuration does not set the attribute.
 * `odd` is "code", "state" or "cloud" for the odd one out, "all" if no two agree, else absent.
 *
 * The rows are those under the named `attributes`. Without any, they are those that differ; and
 * if none does, those that the code sets. `state` comes from state_read(). */
MUST_CHECK json_t *compare_resource(const json_t *plan, const json_t *state, const char *address,
                                    const json_t *attributes);
/* A heading and a line for each row, aligned, with the odd ones out marked. Values are cut to `widest`
 * columns, and `remark` gives what is said beside a row, or "". */
json_t *compare_lines(const json_t *rows, int widest, const char *(*remark)(const json_t *row));
