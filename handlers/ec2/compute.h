/* What the files about images, snapshots and launches offer each other, on the terms of ec2.h. */
#pragma once

#include "handlers/ec2/ec2.h"

extern const struct resource_type snapshot_type;

/* ---- image.c, image_registration.c ---- */
/* Whether an Owners list is empty, or names the view's owner by ID, alias or "self". */
bool owners_include(const struct call *call, const json_t *owners, const json_t *view);
/* Like resource_get(), but refuses an image that someone else published. */
MUST_CHECK json_t *image_get_own(struct call *call, const char *id);
/* What an image's publisher does, which no action of AWS can stand for: a newer image appears
 * beside ImageId, with the same owner. */
extern const struct action image_publish;

/* ---- snapshot.c, sharing.c ---- */
/* Stores a snapshot of the volume, and returns it. */
json_t *snapshot_take(struct call *call, const json_t *volume, const char *description, const json_t *tags);
/* Applies { Add, Remove }, or the call's OperationType form, to the record's Public and SharedWith. */
MUST_CHECK bool sharing_change(struct call *call, json_t *record, const json_t *changes, const json_t *in,
                               const char *groups);
/* The record's launch or create-volume permissions. */
json_t *sharing_permissions(const json_t *record);
/* Whether a list of users is empty, or names one whom the record is shared with. */
bool sharing_includes(const json_t *record, const json_t *users);
