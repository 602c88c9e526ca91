/* What somebody made in the cloud, and the configuration does not manage. */
#pragma once

#include "scenarios/explain/coverage.h"

/* An array of { type, id, region, about, record, destination }, for all of a snapshot's regions.
 * `type` is Terraform's, and `id` is what it imports by. `record` is the ID in the journal. Only a
 * route has a `destination`, and what is global has no `region`. */
json_t *unmanaged_find(const json_t *snapshot, const char *account, const struct coverage *coverage);
