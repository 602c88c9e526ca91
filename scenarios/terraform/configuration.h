/* The outline of a Terraform module: its blocks, and the text of their arguments. Nothing is
 * evaluated, and mistakes are left for Terraform to report.
 *
 * A block is { type, labels: [...], arguments: { NAME: source text }, blocks: [...] }. */
#pragma once

#include "base/json.h"

/* The top-level blocks of the folder's .tf, .tofu and .tf.json files, or NULL with a problem. */
MUST_CHECK json_t *configuration_read(const char *folder);
/* The same for a folder that the user named, which must exist and hold some. */
MUST_CHECK json_t *configuration_read_root(const char *folder);
/* What `init` recorded in that data folder: a { Key, Dir } for each module, with Dir as seen from the
 * root module. Empty if it recorded none; NULL with a problem if the record is damaged. */
MUST_CHECK json_t *configuration_modules(const char *data_folder);
/* The value of an argument that is a plain string, or "". */
const char *configuration_string(const json_t *block, const char *argument);
