/* Turns a request into the JSON that a handler sees, checked against the action's shape: members
 * exist, have the right type, and are present if required. Absent, empty and empty-list stay apart.
 * On failure each returns NULL with the call failed in the protocol's own terms. */
#pragma once

#include "server/wire/shape.h"

#define DECODE_LONGEST_LIST 10000

MUST_CHECK json_t *decode_form(struct call *call, enum protocol protocol, const struct shape *shape,
                               const json_t *fields);
MUST_CHECK json_t *decode_json(struct call *call, enum protocol protocol, const struct shape *shape,
                               const json_t *document);
