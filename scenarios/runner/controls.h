/* Snapshots, the clock and faults, as words. A script line and the command of the same name both
 * come here, so they cannot grow apart.
 *
 * Each returns the server's reply with "lines" added, which say it for a person; or NULL with a
 * problem. */
#pragma once

#include "base/http_client.h"

#define CLOCK_OPERANDS "[advance DURATION | settle DURATION]"
#define FAULT_OPERANDS "KIND ACTION [CODE|DURATION] | list | clear"
#define SNAPSHOT_OPERANDS "save|restore FILE"

/* These two turn words into a request, or fail with a problem if they are wrong usage. The server
 * only checks a request that has "check". */
MUST_CHECK json_t *control_clock_request(const json_t *words);
MUST_CHECK json_t *control_fault_request(const json_t *words, const json_t *options);

MUST_CHECK json_t *control_clock(struct endpoint endpoint, const json_t *request);
MUST_CHECK json_t *control_fault(struct endpoint endpoint, const json_t *request);
MUST_CHECK json_t *control_save(struct endpoint endpoint, const char *path);
MUST_CHECK json_t *control_restore(struct endpoint endpoint, const char *path);
MUST_CHECK json_t *control_reset(struct endpoint endpoint);
