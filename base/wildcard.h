/* EC2's filter patterns: "*" is any run of characters, "?" is zero or one, and a backslash makes
 * either of them, or itself, literal. fnmatch() differs on "?" and gives "[" a meaning. */
#pragma once

#include "base/base.h"

/* Takes time proportional to the product of the two lengths, whatever the pattern. */
bool wildcard_matches(const char *pattern, const char *text);
bool wildcard_is_literal(const char *pattern);
