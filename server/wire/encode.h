/* Writes replies and errors. Only members that the action's shape has are sent. */
#pragma once

#include "base/buffer.h"
#include "server/wire/shape.h"

struct encoder;

/* Begins a reply in `out`. The encoder lives in the arena. */
struct encoder *encoder_new(struct buffer *out, const struct api *api, const struct operation *operation,
                            const char *request_id);
/* A `call.emit` for XML protocols: writes an item of the reply's list at once. */
void encoder_emit(void *encoder, const char *member, const json_t *item);
/* Writes the rest of the reply. */
void encoder_finish(struct encoder *encoder, const json_t *reply);

/* The value with only what the shape has. The JSON protocol wants times as numbers. */
json_t *encode_json(const struct shape *shape, const json_t *value, bool numeric_times);
void encode_error(struct buffer *out, enum protocol protocol, const char *xml_namespace,
                  const struct call *call);
