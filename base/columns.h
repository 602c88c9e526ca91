/* Text in aligned columns, counting East Asian wide characters twice. */
#pragma once

#include "base/json.h"

/* `rows` is an array of arrays of strings. Returns a line for each, its cells made printable. */
json_t *columns_align(const json_t *rows);
