#include "handlers/ec2/compute.h"

extern const struct action address_actions[], default_vpc_actions[], dhcp_options_actions[], image_actions[],
    instance_actions[], instance_attribute_actions[], instance_option_actions[], instance_state_actions[],
    instance_type_actions[], interface_attachment_actions[], internet_gateway_actions[], key_pair_actions[],
    launch_actions[], network_acl_actions[], network_interface_actions[], route_actions[],
    route_table_actions[], security_group_actions[], security_group_rule_actions[], subnet_actions[],
    tag_actions[], volume_actions[], volume_attachment_actions[], vpc_actions[], vpc_block_actions[],
    zone_actions[];

extern const struct action image_attribute_actions[], image_registration_actions[], snapshot_actions[];

static const struct action *const actions[] = {
    instance_actions,
    launch_actions,
    instance_state_actions,
    instance_attribute_actions,
    instance_option_actions,
    instance_type_actions,
    image_actions,
    image_registration_actions,
    image_attribute_actions,
    snapshot_actions,
    key_pair_actions,
    tag_actions,
    volume_actions,
    volume_attachment_actions,
    vpc_actions,
    vpc_block_actions,
    default_vpc_actions,
    subnet_actions,
    dhcp_options_actions,
    network_acl_actions,
    internet_gateway_actions,
    route_table_actions,
    route_actions,
    security_group_actions,
    security_group_rule_actions,
    network_interface_actions,
    interface_attachment_actions,
    address_actions,
    zone_actions,
    NULL,
};

static const struct resource_type *const types[] = {
    &instance_type,
    &volume_type,
    &image_type,
    &snapshot_type,
    &key_pair_type,
    &vpc_type,
    &subnet_type,
    &network_interface_type,
    &security_group_type,
    &security_group_rule_type,
    &route_table_type,
    &internet_gateway_type,
    &address_type,
    &network_acl_type,
    &dhcp_options_type,
    &region_type,
    NULL,
};

const struct service ec2_service = {
    .name = "ec2",
    .actions = actions,
    .types = types,
    .is_set_up = region_is_set_up,
    .set_up = &region_set_up,
};
