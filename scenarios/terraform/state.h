/* A state file, read as it is: Terraform is not run and nothing is refreshed. */
#pragma once

#include "base/json.h"

/* Returns { serial, resources: { ADDRESS: attributes }, managed: { ADDRESS: type } }, or NULL with a problem.
 */
MUST_CHECK json_t *state_read(const char *file);
/* The resource's attributes, or NULL with a problem that lists the addresses there are. */
MUST_CHECK json_t *state_resource(const json_t *state, const char *address);
/* A copy of the words, in which each Terraform address is replaced by its ID. A word that is not
 * in the state stays, as it may be a Name tag, unless it plainly is an address (aws_TYPE.NAME).
 * The file need not exist, and may be NULL. */
MUST_CHECK json_t *state_replace_addresses(const char *file, const json_t *words);
/* An array of { path, from, to }; a path is "serial" or ADDRESS.ATTRIBUTE. */
json_t *state_differences(const json_t *before, const json_t *after);
