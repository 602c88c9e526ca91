/* The built-in scenarios, and finding the scripts that a SCENARIO operand means. */
#pragma once

#include "base/json.h"

/* An array of { name, summary, scripts: [file names] }. The summary is the first line of NAME.drift. */
json_t *library_list(void);
/* Writes a built-in's files into the folder. It overwrites nothing. */
MUST_CHECK bool library_extract(const char *name, const char *folder);
/* An array of { path, name } for a .drift file, a folder of them at any depth, or a built-in. */
MUST_CHECK json_t *library_find_scripts(const char *scenario);
