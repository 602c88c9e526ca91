/* The changes by hand that fit each type of resource. This says what to try, never what comes of it. */
#pragma once

#include "base/http_client.h"

/* Adds to `trials` a { resource, type, change, commands } for each change that fits the resource.
 * One that cannot be spelt for want of something has a `reason` in place of commands. Returns false
 * if no change is defined for the type. `state` comes from state_read(). */
bool changes_list(json_t *trials, struct endpoint endpoint, const json_t *state, const char *address,
                  const char *type);
json_t *changes_names(void);
