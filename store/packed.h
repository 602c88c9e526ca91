/* JSON values as CBOR, which is how the store holds them: it reads several times faster than text. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"

void packed_write(struct buffer *out, const json_t *value);
/* NULL if the bytes are not what packed_write() makes. */
json_t *packed_read(const void *bytes, size_t length);
