/* Routes. A table stores only those that someone made, each as a destination and a target; the
 * local ones follow from the VPC's blocks, and "blackhole" from whether the target is still there. */
#include "handlers/ec2/ec2.h"

static const struct target {
    const char *member;
    const struct resource_type *type;
    const char *vpc_path;
} targets[] = {
    { "GatewayId", &internet_gateway_type, "Attachments[0].VpcId" },
    { "NetworkInterfaceId", &network_interface_type, "VpcId" },
};

/* Targets of kinds that are not emulated, so that none exists. */
static const struct {
    const char *member, *not_found;
} absent_targets[] = {
    { "TransitGatewayId", "InvalidTransitGatewayID.NotFound" },
    { "VpcPeeringConnectionId", "InvalidVpcPeeringConnectionID.NotFound" },
    { "CarrierGatewayId", "InvalidCarrierGatewayID.NotFound" },
    { "LocalGatewayId", "InvalidLocalGatewayID.NotFound" },
};

static bool forwards(struct call *call, json_t *route, const struct target *target, const char *vpc_id)
{
    json_t *record = resource_find(call, target->type, get_str(route, target->member));
    if (!is(record, target->vpc_path, vpc_id) || is(record, "State", "deleted"))
        return false;
    if (target->type != &network_interface_type)
        return true;

    json_t *instance = resource_find(call, &instance_type, get_str(record, "Attachment.InstanceId"));
    if (instance)
        overlay(route, OBJECT("InstanceId", get(instance, "InstanceId"), "InstanceOwnerId", call->account));
    return instance_is(instance, "pending running");
}

static const char *destination_member(struct cidr block)
{
    return block.width == 32 ? "DestinationCidrBlock" : "DestinationIpv6CidrBlock";
}

json_t *routes_view(struct call *call, const json_t *table)
{
    const char *vpc_id = get_str(table, "VpcId");
    json_t *routes = json_array();
    FOR_EACH (block, vpc_blocks(resource_find(call, &vpc_type, vpc_id)))
        push(routes, OBJECT(destination_member(cidr_parse(str(block))), block, "GatewayId", "local", "Origin",
                            "CreateRouteTable", "State", "active"));

    FOR_EACH (route, json_deep_copy(get(table, "Routes"))) {
        bool active = false;
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            active |= has(route, targets[i].member) && forwards(call, route, &targets[i], vpc_id);
        overlay(route, OBJECT("Origin", "CreateRoute", "State", active ? "active" : "blackhole"));
        push(routes, route);
    }
    return routes;
}

struct destination {
    const char *member, *text;
    json_t *table;
};

static bool read_destination(struct call *call, const json_t *in, struct destination *to)
{
    to->table = resource_get(call, &route_table_type, get_str(in, "RouteTableId"));
    if (!to->table || !call_refuses(call, in, "DestinationPrefixListId"))
        return false;
    if (has(in, "DestinationCidrBlock") == has(in, "DestinationIpv6CidrBlock"))
        return call_fail(call, "InvalidParameterCombination", "Give one destination, IPv4 or IPv6");

    to->member = has(in, "DestinationCidrBlock") ? "DestinationCidrBlock" : "DestinationIpv6CidrBlock";
    struct cidr block = cidr_parse(get_str(in, to->member));
    if (!block.width || !text_is(destination_member(block), to->member))
        return call_fail(call, "InvalidParameterValue", "'%s' is not a valid %s", get_str(in, to->member),
                         to->member);
    to->text = cidr_text(block);
    return true;
}

/* The ID of the one target that the call names; an instance stands for its only interface. */
static const char *read_target_id(struct call *call, const json_t *in)
{
    for (size_t i = 0; i < COUNT_OF(absent_targets); i++)
        if (has(in, absent_targets[i].member))
            return call_fail(call, absent_targets[i].not_found,
                             "'%s' does not exist: driftrig does not emulate its kind",
                             get_str(in, absent_targets[i].member));
    if (!call_refuses(call, in, "VpcEndpointId CoreNetworkArn OdbNetworkArn LocalTarget"))
        return NULL;

    json_t *ids = json_array();
    FOR_EACH (member, ARRAY("GatewayId", "NatGatewayId", "EgressOnlyInternetGatewayId", "NetworkInterfaceId",
                            "InstanceId"))
        push(ids, get_str_or(in, str(member), NULL));
    if (count(ids, "") != 1)
        return call_fail(call, has(ids, "") ? "InvalidParameterCombination" : "MissingParameter",
                         "A route needs exactly one target");
    if (!has(in, "InstanceId"))
        return get_str(ids, "[0]");

    if (!resource_get(call, &instance_type, get_str(in, "InstanceId")))
        return NULL;
    json_t *interfaces = interfaces_of_instance(call, get_str(in, "InstanceId"));
    if (count(interfaces, "") != 1)
        return call_fail(call, "InvalidInstanceID",
                         "The instance does not have exactly one interface: name one");
    return get_str(interfaces, "[0].NetworkInterfaceId");
}

/* The ID's prefix decides the member, as AWS takes a NAT gateway given as GatewayId. */
static json_t *store_route(struct call *call, const json_t *in, const struct destination *to)
{
    const char *id = read_target_id(call, in);
    if (!id)
        return NULL;
    const struct target *target = NULL;
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i].type == type_of_id(id))
            target = &targets[i];
    json_t *record = target && target->type != &internet_gateway_type
                         ? resource_get(call, target->type, id)
                         : resource_find(call, &internet_gateway_type, id);
    if (!target || !record)
        return call->error.code
                   ? NULL
                   : call_fail(call, "InvalidGatewayID.NotFound", "The gateway ID '%s' does not exist", id);
    if (is(record, "State", "deleted"))
        return call_fail(call, target->type->not_found, "%s has been deleted", id);
    if (!is(record, target->vpc_path, get_str(to->table, "VpcId")))
        return call_fail(call, "InvalidParameterValue", "route table %s and %s belong to different networks",
                         get_str(to->table, "RouteTableId"), id);

    FOR_EACH (block, vpc_blocks(resource_find(call, &vpc_type, get_str(to->table, "VpcId"))))
        if (cidr_contains(cidr_parse(str(block)), cidr_parse(to->text)) &&
            text_ends(target->member, "GatewayId") && !text_is(target->member, "NatGatewayId"))
            return call_fail(call, "InvalidParameterValue",
                             "%s is inside the VPC, so it cannot go to a gateway", to->text);

    list_remove(list_at(to->table, "Routes"), to->member, to->text);
    push(get(to->table, "Routes"), OBJECT(to->member, to->text, target->member, id));
    set(to->table, "Routes",
        list_sorted(list_sorted(get(to->table, "Routes"), "DestinationIpv6CidrBlock"),
                    "DestinationCidrBlock"));
    resource_put(call, &route_table_type, to->table);
    return call_done();
}

static json_t *create_route(struct call *call, const json_t *in)
{
    struct destination to;
    if (!read_destination(call, in, &to))
        return NULL;
    if (list_find(routes_view(call, to.table), to.member, to.text))
        return call_fail(call, "RouteAlreadyExists", "The route identified by %s already exists.", to.text);
    return store_route(call, in, &to);
}

static bool check_own_route(struct call *call, const struct destination *to)
{
    if (list_find(get(to->table, "Routes"), to->member, to->text))
        return true;
    if (list_find(routes_view(call, to->table), to->member, to->text))
        return call_fail(call, "InvalidParameterValue", "cannot remove or replace the local route %s",
                         to->text);
    return call_fail(call, "InvalidRoute.NotFound", "no route with destination %s in route table %s",
                     to->text, get_str(to->table, "RouteTableId"));
}

static json_t *replace_route(struct call *call, const json_t *in)
{
    struct destination to;
    return read_destination(call, in, &to) && check_own_route(call, &to) ? store_route(call, in, &to) : NULL;
}

static json_t *delete_route(struct call *call, const json_t *in)
{
    struct destination to;
    if (!read_destination(call, in, &to) || !check_own_route(call, &to))
        return NULL;
    list_remove(get(to.table, "Routes"), to.member, to.text);
    resource_put(call, &route_table_type, to.table);
    return call_done();
}

const struct action route_actions[] = {
    { "CreateRoute", create_route },
    { "DeleteRoute", delete_route },
    { "ReplaceRoute", replace_route },
    { 0 },
};
