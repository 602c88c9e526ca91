/* The options of the commands that run Terraform. */
#pragma once

#include "cli/command.h"
#include "scenarios/terraform/fast/fast.h"

/* clang-format off */
#define PLUGIN_DIR_OPTION { "plugin-dir", "DIR", "take providers from this mirror or folder; may repeat", .repeats = true }
#define MOST_PROVIDERS_OPTION { "max-providers", "N", "keep at most N provider processes (as memory allows)" }
#define SHARD_OPTION { "shard", "I/N", "do the Ith of N equal shares, for a CI matrix" }
#define TOOL_OPTIONS                                            \
    { "terraform", "BIN", "the terraform or tofu to run" },     \
    PLUGIN_DIR_OPTION,                                          \
    { "stock", NULL, "turn fast mode off" },                    \
    MOST_PROVIDERS_OPTION
/* clang-format on */

MUST_CHECK bool option_most_providers(const json_t *options, struct fast_settings *settings);
/* Without the option, it is share 1 of 1. */
MUST_CHECK bool option_shard(const json_t *options, int64_t *shard, int64_t *shards);
/* Finds the tools and, without --stock, starts fast mode. Prints any problem; returns an exit status. */
MUST_CHECK int option_tools(const json_t *options, struct tools *tools);
