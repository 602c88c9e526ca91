/* The emulator's time: the wall clock or a fixed moment, plus whatever it has been advanced by.
 * The advance is stored, so that time does not run backwards when a server restarts. */
#pragma once

#include "base/base.h"

/* With 0, it follows the wall clock. Call it outside any transaction, as clock_advance(). */
void clock_start(int64_t fixed_at);
int64_t clock_now(void);
/* Whether it moves only when it is advanced. */
bool clock_is_held(void);
MUST_CHECK bool clock_advance(int64_t seconds);
