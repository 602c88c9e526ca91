/* Memory that is mapped from a file. */
#pragma once

#include "base/base.h"

/* A core dump would otherwise fill every hole of a sparse file in memory, to read it. */
void mapping_keep_out_of_dumps(void *start, size_t length);
/* Gives the range its pages now. Where that fails, each still comes when it is first written. */
void mapping_fill(void *start, size_t length);
