/* Compares a working folder with a running server, and changes neither. */
#pragma once

#include "scenarios/explain/folder.h"

/* Returns { resources, unmanaged } as docs/explain.md describes them, or NULL with a problem.
 * The endpoint's key is an account's number. `variables` are arguments for `terraform plan`. */
MUST_CHECK json_t *explain(const struct folder *folder, const struct tools *tools, struct endpoint endpoint,
                           const json_t *variables);
/* Prints that for a person. */
void explanation_print(const json_t *explanation);
