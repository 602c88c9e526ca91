/* Rules and routes are sets. Compared by position, one new element makes all after it differ. */
#pragma once

#include "base/json.h"

#define SET_ATTRIBUTES "ingress egress route"

/* Replaces the rows under such an attribute with one for each element that some side lacks.
 * `change` is the resource's in the plan, and `remembered` its attributes in the state. */
json_t *sets_regroup(const json_t *rows, const json_t *change, const json_t *remembered);
