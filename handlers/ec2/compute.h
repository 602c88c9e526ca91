/* What the files about images, snapshots and launches offer each other, on the terms of ec2.h. */
#pragma once

#include "handlers/ec2/ec2.h"

extern const struct resource_type launch_template_type, placement_group_type, snapshot_type;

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

/* ---- encryption.c ---- */
/* Gives an encrypted volume or snapshot the ARN of its key. */
void encryption_complete(struct call *call, json_t *view);
/* Sets Encrypted and KmsKeyId from the request, the snapshot if there is one, and the region's defaults. */
MUST_CHECK bool encryption_choose(struct call *call, json_t *record, const json_t *in, const json_t *source);

/* ---- launch_template.c, launch_request.c ---- */
/* The template that LaunchTemplateId or LaunchTemplateName names. */
MUST_CHECK json_t *launch_template_get(struct call *call, const json_t *in);
/* The version is a number, "$Default" or "$Latest". */
MUST_CHECK json_t *launch_template_version(struct call *call, const json_t *template, const char *version);
/* RunInstances' input laid over its template, if it names one; "TemplateTags" then says which. */
MUST_CHECK json_t *launch_request(struct call *call, const json_t *in);
/* The image with that ID, or the one that "resolve:ssm:NAME" points to. */
MUST_CHECK json_t *launch_image(struct call *call, const char *id);

/* ---- instance_state.c ---- */
/* The operating system of InstanceId powers off, which is no action of AWS either. */
extern const struct action instance_guest_shutdown;

/* ---- placement_group.c, profile_association.c ---- */
/* From GroupName or GroupId, and PartitionNumber. Naming no group takes it out of its own. */
MUST_CHECK bool instance_set_placement_group(struct call *call, json_t *instance, const json_t *wanted);
/* From Name or Arn. */
MUST_CHECK bool instance_set_profile(struct call *call, json_t *instance, const json_t *specification);
/* { Arn, Id }, or NULL if it has no profile. */
json_t *instance_profile_view(const struct call *call, const json_t *instance);
