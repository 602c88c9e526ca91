/* The verbs that fit resources of any type. */
#include "server/console/verb.h"

#include <string.h>

static const char *tag(struct call *call, const struct target *target, const json_t *arguments)
{
    json_t *tags = json_array();
    FOR_EACH (argument, arguments) {
        const char *pair = str(argument), *equals = strchr(pair, '=');
        if (!equals)
            return call_misused(call, "'%s' is not of the form KEY=VALUE", pair);
        push(tags, OBJECT("Key", text_slice(pair, (size_t)(equals - pair)), "Value", equals + 1));
    }
    return verb_finish(call, "CreateTags", OBJECT("Resources", ARRAY(target->id), "Tags", tags),
                       text_printf("tagged %s", text_join(arguments, ", ")));
}

static const char *untag(struct call *call, const struct target *target, const json_t *arguments)
{
    json_t *present = get(target->view, target->type->tags_as ? target->type->tags_as : "Tags"),
           *tags = json_array();
    FOR_EACH (key, arguments) {
        if (!list_find(present, "Key", str(key)))
            return call_fail(call, "TagNotFound", "%s has no tag '%s'", target->id, str(key));
        push(tags, OBJECT("Key", key));
    }
    return verb_finish(call, "DeleteTags", OBJECT("Resources", ARRAY(target->id), "Tags", tags),
                       text_printf("untagged %s", text_join(arguments, ", ")));
}

/* Each of these does what the console does first, and may change the action and its input. */
struct deletion {
    const char *action;
    json_t *input;
};

static bool detach_gateway(struct call *call, const json_t *gateway, struct deletion *deletion)
{
    json_t *vpc_id = get(gateway, "Attachments[0].VpcId");
    return !vpc_id ||
           verb_step(call, "DetachInternetGateway",
                     OBJECT("InternetGatewayId", get(deletion->input, "InternetGatewayId"), "VpcId", vpc_id));
}

static bool disassociate_table(struct call *call, const json_t *table, UNUSED struct deletion *deletion)
{
    FOR_EACH (association, get(table, "Associations"))
        if (get_bool(association, "Main")) /* the deletion will be refused */
            return true;
    FOR_EACH (id, collect(table, "Associations[].RouteTableAssociationId"))
        if (!verb_step(call, "DisassociateRouteTable", OBJECT("AssociationId", id)))
            return false;
    return true;
}

static bool disassociate_address(struct call *call, const json_t *address, UNUSED struct deletion *deletion)
{
    json_t *id = get(address, "AssociationId");
    return !id || verb_step(call, "DisassociateAddress", OBJECT("AssociationId", id));
}

static bool aim_at_rule(UNUSED struct call *call, const json_t *rule, struct deletion *deletion)
{
    set(deletion->input, "GroupId", get(rule, "GroupId"));
    if (get_bool(rule, "IsEgress"))
        deletion->action = "RevokeSecurityGroupEgress";
    return true;
}

static const struct deleter {
    const char *type, *action;
    const char *list; /* the input member, if it is a list rather than the type's ID member */
    bool (*prepare)(struct call *call, const json_t *view, struct deletion *deletion);
} deleters[] = {
    { "dhcp-options", "DeleteDhcpOptions" },
    { "egress-only-internet-gateway", "DeleteEgressOnlyInternetGateway" },
    { "elastic-ip", "ReleaseAddress", NULL, disassociate_address },
    { "image", "DeregisterImage" },
    { "instance", "TerminateInstances", "InstanceIds" },
    { "internet-gateway", "DeleteInternetGateway", NULL, detach_gateway },
    { "key-pair", "DeleteKeyPair" },
    { "natgateway", "DeleteNatGateway" },
    { "network-acl", "DeleteNetworkAcl" },
    { "network-interface", "DeleteNetworkInterface" },
    { "route-table", "DeleteRouteTable", NULL, disassociate_table },
    { "security-group", "DeleteSecurityGroup" },
    { "security-group-rule", "RevokeSecurityGroupIngress", "SecurityGroupRuleIds", aim_at_rule },
    { "parameter", "DeleteParameter" },
    { "snapshot", "DeleteSnapshot" },
    { "subnet", "DeleteSubnet" },
    { "volume", "DeleteVolume" },
    { "vpc", "DeleteVpc" },
    { "vpc-endpoint", "DeleteVpcEndpoints", "VpcEndpointIds" },
};

static const char *delete_resource(struct call *call, const struct target *target,
                                   UNUSED const json_t *arguments)
{
    for (const struct deleter *deleter = deleters; deleter < deleters + COUNT_OF(deleters); deleter++) {
        if (!text_is(deleter->type, target->type->name))
            continue;
        struct deletion deletion = { deleter->action, deleter->list
                                                          ? OBJECT(deleter->list, ARRAY(target->id))
                                                          : OBJECT(target->type->id_member, target->id) };
        if (deleter->prepare && !deleter->prepare(call, target->view, &deletion))
            return NULL;
        return verb_finish(call, deletion.action, deletion.input, "deleted");
    }
    return call_fail(call, "InvalidTarget", "%s is of type %s, which cannot be deleted", target->id,
                     target->type->name);
}

const struct verb resource_verbs[] = {
    { "tag", "TARGET KEY=VALUE...", NULL, "add or change tags", tag },
    { "untag", "TARGET KEY...", NULL, "remove tags", untag },
    { "delete", "TARGET", NULL, "delete it, first detaching a gateway, route table or address",
      delete_resource },
    { 0 },
};
