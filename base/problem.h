/* The latest failure, in words for a person. Whoever finds it records it and returns NULL or
 * false; callers just return, until one of them can show it. */
#pragma once

#include "base/base.h"

/* Replaces the recorded text, which may be among the arguments. */
void problem_record(const char *format, ...) PRINTF_LIKE(1);
const char *problem_text(void);

/* Records the text and yields NULL, which also serves as false. */
#define problem(...) (problem_record(__VA_ARGS__), NULL)
