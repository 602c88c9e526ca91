/* What the latest `terraform plan` says, set against what the learner thought it would. */
#pragma once

#include "scenarios/runner/session.h"

/* Returns { answers, changes, tables: [{ address, rows }], prediction?, verdict? }, or NULL with a
 * problem. `answers` are among MAILBOX_PREDICTIONS, and the verdict is "right", "partly" or "wrong".
 * `prediction` may be NULL. */
MUST_CHECK json_t *prediction_judge(struct session *session, const char *prediction);
