/* A probe's report, for people. docs/probe.md describes the JSON that each of these is made from.
 * Whatever the configuration or Terraform wrote stays text in all three. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Fitted to the stream's width, and coloured if it takes colour. */
const char *report_table(const json_t *report, FILE *stream);
/* For a pull request. */
const char *report_markdown(const json_t *report);
/* One page, which has no script and loads nothing. */
const char *report_html(const json_t *report);
