/* Each other file here is a libFuzzer target. The sanitizers judge it, along with its assertions. */
#pragma once

#include "base/text.h"

#include <assert.h>
#include <string.h>

/* Runs under an arena mark, with an empty store open. A NUL follows the bytes. */
void fuzz(const char *bytes, size_t length);
