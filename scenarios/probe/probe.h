/* Tries changes by hand on a user's configuration, and reports what real Terraform does about each.
 * docs/probe.md describes the report. */
#pragma once

#include "scenarios/terraform/tools.h"

#define VERDICTS "stuck replaced recreated reverted absorbed unseen"

struct probe_settings {
    struct tools tools;
    const char *folder, *region;
    const char *load;        /* a snapshot to start from, or NULL */
    const json_t *variables; /* Terraform's arguments: -var=K=V and -var-file=/ABSOLUTE/PATH */
    const json_t *only;      /* change names and address patterns */
    bool allows;             /* provisioners, and providers that act outside */
    int64_t jobs, timeout;
    int64_t shard, shards; /* counted from 1 */
};

/* Returns the report, having written its findings as scenarios if `emit_to` is not NULL. */
MUST_CHECK json_t *probe_run(const struct probe_settings *settings, const char *emit_to);
