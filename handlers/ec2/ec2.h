/* What EC2's files offer each other. A function that takes a call and returns NULL or false has
 * failed the call. One that changes a record leaves storing it to the caller, unless it says so. */
#pragma once

#include "base/cidr.h"
#include "base/timestamp.h"
#include "handlers/listing.h"
#include "handlers/service.h"
#include "handlers/tags.h"

extern const struct resource_type address_type, dhcp_options_type, image_type, instance_type,
    internet_gateway_type, key_pair_type, network_acl_type, network_interface_type, region_type,
    route_table_type, security_group_type, security_group_rule_type, subnet_type, volume_type, vpc_type;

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

/* ---- vpc.c, vpc_block.c, default_vpc.c ---- */
/* Stores a new VPC with its main route table, default ACL and default group. */
void vpc_establish(struct call *call, json_t *vpc, struct cidr block);
/* The VPC's associated blocks of both families, as text. */
json_t *vpc_blocks(const json_t *vpc);
/* Parses an IPv4 block of /16 to /28; width is 0 on failure. */
MUST_CHECK struct cidr vpc_read_block(struct call *call, const char *text, const char *range_error);
json_t *vpc_add_block(struct call *call, json_t *vpc, struct cidr block);
json_t *vpc_add_ipv6_block(struct call *call, json_t *vpc);
MUST_CHECK json_t *default_vpc(struct call *call);
/* The default subnet of the zone or, with NULL, the first that has a free address. */
MUST_CHECK json_t *default_subnet(struct call *call, const char *zone);
bool region_is_set_up(struct call *call);
extern const struct action region_set_up;

/* ---- subnet.c ---- */
void subnet_establish(struct call *call, json_t *subnet, const json_t *vpc, const char *zone,
                      const char *block);
struct cidr subnet_ipv6_block(const json_t *subnet);

/* ---- ip_allocation.c ---- */
int64_t ip_free_in_subnet(struct call *call, const json_t *subnet);
bool ip_subnet_has_room(struct call *call, const json_t *subnet);
/* Each adds the address to the interface; NULL has one chosen. */
MUST_CHECK bool ip_assign_private(struct call *call, json_t *interface, const json_t *subnet,
                                  const char *address);
MUST_CHECK bool ip_assign_ipv6(struct call *call, json_t *interface, const json_t *subnet,
                               const char *address);
MUST_CHECK const char *ip_choose_public(struct call *call, const char *identity);

/* ---- dhcp_options.c, network_acl.c, internet_gateway.c, route_table.c, route.c ---- */
/* Stores the region's default set and returns its ID. */
const char *dhcp_options_make_default(struct call *call);
void network_acl_make_default(struct call *call, const json_t *vpc);
json_t *network_acl_default(struct call *call, const char *vpc_id);
/* Adds or removes the IPv6 twins of the entries that AWS itself makes, and stores the ACLs. */
void network_acls_follow_ipv6(struct call *call, const json_t *vpc);
json_t *internet_gateway_of_vpc(struct call *call, const char *vpc_id);
void route_table_make_main(struct call *call, const char *vpc_id);
json_t *route_table_main(struct call *call, const char *vpc_id);
/* Stores the tables that the subnet leaves. */
void route_tables_forget_subnet(struct call *call, const char *subnet_id);
/* A table's routes as Describe shows them, the implied ones included. */
json_t *routes_view(struct call *call, const json_t *table);

/* ---- security_group.c, security_group_rule.c ---- */
void security_group_make_default(struct call *call, const json_t *vpc);
json_t *security_group_named(struct call *call, const char *vpc_id, const char *name);
/* The group that GroupId names, or GroupName in the default VPC. */
MUST_CHECK json_t *security_group_requested(struct call *call, const json_t *in);
/* An interface's Groups from IDs that must be in the VPC; the default group if there are none. */
MUST_CHECK json_t *security_groups_for_interface(struct call *call, const char *vpc_id, const json_t *ids);
/* Stores a rule that allows all traffic to or from { CidrIpv4 }, { CidrIpv6 } or a group. */
void rule_allow_all(struct call *call, const char *group_id, bool egress, json_t *peer);
/* Rules, merged into IpPermissions. */
json_t *rules_as_permissions(struct call *call, const json_t *rules, bool egress);
/* "tcp", "udp", "icmp" or "icmpv6" for its number, else the number; NULL if it is neither. */
const char *protocol_name(const char *text);

/* ---- network_interface.c, interface_attachment.c, address.c ---- */
/* Fills in a new interface from the members that CreateNetworkInterface and RunInstances share. */
MUST_CHECK bool interface_configure(struct call *call, json_t *interface, const json_t *subnet,
                                    const json_t *in);
/* An instance's interfaces, by device index. */
json_t *interfaces_of_instance(struct call *call, const char *instance_id);
json_t *interface_primary(struct call *call, const char *instance_id);
MUST_CHECK bool interface_attach(struct call *call, json_t *interface, const json_t *instance, int64_t index);
/* Deletes it, and ends the associations of its Elastic IPs. */
void interface_destroy(struct call *call, const json_t *interface);
/* Stores the interface. */
void interface_detach(struct call *call, json_t *interface);
/* Like resource_get(), but refuses an interface that AWS manages. */
MUST_CHECK json_t *interface_get_own(struct call *call, const char *id);
/* Gives or takes the automatic public address as the instance's state demands, and stores it. */
MUST_CHECK bool interface_refresh_public_ip(struct call *call, json_t *interface);
json_t *addresses_of_interface(struct call *call, const char *interface_id);
/* These two store the address. */
MUST_CHECK bool address_associate(struct call *call, json_t *address, const char *interface_id,
                                  const char *private_ip);
void address_disassociate(struct call *call, json_t *address);

/* ---- volume.c, volume_kind.c, volume_attachment.c ---- */
/* Fills in a new volume from the members that CreateVolume and a block device mapping share. */
MUST_CHECK bool volume_configure(struct call *call, json_t *volume, const char *zone, int64_t size,
                                 const json_t *in);
/* Sets type, size, IOPS and throughput within the type's limits, keeping what `in` omits. */
MUST_CHECK bool volume_set_performance(struct call *call, json_t *volume, int64_t size, const json_t *in);
json_t *volumes_of_instance(struct call *call, const char *instance_id);
json_t *volume_attachment_to(const json_t *volume, const char *instance_id);
json_t *volume_at_device(struct call *call, const char *instance_id, const char *device);
/* Gives an encrypted volume or snapshot the ARN of its key. */
void encryption_complete(struct call *call, json_t *view);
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
