/* What EC2's files offer each other. A function that takes a call and returns NULL or false has
 * failed the call. One that changes a record leaves storing it to the caller, unless it says so. */
#pragma once

#include "base/timestamp.h"
#include "handlers/ec2/network.h"
#include "handlers/listing.h"
#include "handlers/service.h"
#include "handlers/tags.h"

extern const struct resource_type image_type, instance_type, key_pair_type, region_type, volume_type;

/* ---- zone.c ---- */
/* An array of the region's zones, each with ZoneName and ZoneId. */
json_t *zones_of_region(const char *region);
/* The zone that AvailabilityZone or AvailabilityZoneId names; the first if neither is set. */
MUST_CHECK const char *zone_requested(struct call *call, const json_t *in);
const char *zone_id(struct call *call, const char *name);
const char *dns_private_domain(const struct call *call);
const char *dns_private_name(const struct call *call, const char *address);
/* Empty unless the VPC has both DNS attributes on. */
const char *dns_public_name(const struct call *call, const json_t *vpc, const char *address);

/* ---- volume.c, volume_kind.c, volume_attachment.c ---- */
/* Fills in a new volume from the members that CreateVolume and a block device mapping share. */
MUST_CHECK bool volume_configure(struct call *call, json_t *volume, const char *zone, int64_t size,
                                 const json_t *in);
/* Sets type, size, IOPS and throughput within the type's limits, keeping what `in` omits. */
MUST_CHECK bool volume_set_performance(struct call *call, json_t *volume, int64_t size, const json_t *in);
json_t *volumes_of_instance(struct call *call, const char *instance_id);
json_t *volume_attachment_to(const json_t *volume, const char *instance_id);
json_t *volume_at_device(struct call *call, const char *instance_id, const char *device);
MUST_CHECK json_t *volume_attach(struct call *call, json_t *volume, const char *instance_id,
                                 const char *device);
/* Whether the names are one device, with or without "/dev/". */
bool device_is(const char *a, const char *b);

/* ---- image.c, image_catalogue.c ---- */
/* The public images that driftrig knows by name, each with the SSM "Parameters" that point to it. */
json_t *catalogue_images(const char *region);
json_t *catalogue_image(const char *region, const char *id);
/* The stored images, and those of the catalogue that are unchanged. */
json_t *images_listed(struct call *call);
/* A plain Linux image with that ID. */
json_t *catalogue_generic_image(const char *region, const char *id);

/* ---- instance_type.c ---- */
/* The type as DescribeInstanceTypes shows it, or NULL. */
json_t *instance_type_info(const char *name);
json_t *instance_type_cpu_options(const json_t *info);
/* "standard" or "unlimited"; NULL for a type that does not burst. */
const char *instance_type_default_credits(const json_t *info);
bool instance_type_runs(const json_t *info, const char *architecture);

/* ---- instance.c, instance_state.c, instance_attribute.c, launch_*.c ---- */
/* The instances of one launch have this many leading characters of their IDs in common. */
#define RESERVATION_PREFIX 15
#define instance_is(instance, names) text_among(get_str(instance, "State.Name"), names)
json_t *instance_state(const char *name);
json_t *reservation_of(struct call *call, json_t *views);
/* Ends a passing state, such as "pending", and stores the instance. */
void instance_settle(struct call *call, json_t *instance);
/* Fails with IncorrectInstanceState unless it is in one of the space-separated states. */
MUST_CHECK bool instance_must_be(struct call *call, const json_t *instance, const char *states);
MUST_CHECK bool instance_set_metadata_options(struct call *call, json_t *instance, const json_t *options);
MUST_CHECK bool instance_set_user_data(struct call *call, json_t *instance, const char *base64);
MUST_CHECK bool instance_set_credits(struct call *call, json_t *instance, const char *credits);
MUST_CHECK bool instance_set_cpu_options(struct call *call, json_t *instance, const json_t *options);
/* RunInstances' networking, as one specification for each interface, the primary first. */
MUST_CHECK json_t *launch_plan_interfaces(struct call *call, const json_t *in);
/* The address or existing interface that the plan insists on, or "". */
const char *launch_fixed_address(const json_t *plan);
/* Block device mappings, with changes laid over them. */
MUST_CHECK json_t *mappings_merge(struct call *call, const json_t *base, const json_t *changes);
/* These two store what they make. */
MUST_CHECK bool launch_interfaces(struct call *call, const json_t *instance, const json_t *plan,
                                  const json_t *tags);
MUST_CHECK bool launch_volumes(struct call *call, const json_t *instance, const json_t *image,
                               const json_t *in, const json_t *tags);
