/* What `serve --class` gives each member of the class: variables to export and a link. */
#pragma once

#include "base/json.h"

/* { teacher, students }, each with name, account, key, variables and link. */
json_t *handouts_make(const char *url);
/* As text to cut up, in which each handout can be pasted into a shell. */
void handouts_print(const json_t *handouts);
