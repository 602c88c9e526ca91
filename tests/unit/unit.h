/* What each unit test program needs. One file is one program. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* cmocka.h expects these to come first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Compares with JSON text, which has its keys sorted and no spaces. */
#define assert_json(value, text) assert_string_equal(to_text(value), text)
