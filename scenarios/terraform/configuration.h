/* The outline of a Terraform module: its blocks, and the text of their arguments. Nothing is
 * evaluated, and mistakes are left for Terraform to report.
 *
 * A block is { type, labels: [...], arguments: { NAME: source text }, blocks: [...] }. */
#pragma once

#include "base/json.h"

/* The top-level blocks of the folder's .tf, .tofu and .tf.json files, or NULL with a problem. */
MUST_CHECK json_t *configuration_read(const char *folder);
/* The value of an argument that is a plain string, or "". */
const char *configuration_string(const json_t *block, const char *argument);
