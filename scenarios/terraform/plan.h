/* Questions about a plan in the form that `terraform show -json` prints, from 0.12 on. */
#pragma once

#include "base/json.h"

#define PLAN_ACTIONS "create update replace delete read forget no-op"

/* The resource's { actions, before, after, ... }, or NULL if the plan does not know the address. */
json_t *plan_change(const json_t *plan, const char *address);
/* One of PLAN_ACTIONS, or NULL if the plan does not know the address. */
const char *plan_action(const json_t *plan, const char *address);
/* { add, change, destroy }, counted as in Terraform's own summary. */
json_t *plan_totals(const json_t *plan);
/* A phrase such as "update aws_vpc.main" for each thing that applying would do. It is empty
 * exactly when Terraform says "No changes". */
json_t *plan_changes(const json_t *plan);
/* The resource's entry under "prior_state.values" or "planned_values", in whichever module. */
json_t *plan_resource(const json_t *plan, const char *section, const char *address);
/* The expressions of the resource's block in the configuration, or NULL if it has none. */
json_t *plan_expressions(const json_t *plan, const char *address);
