/* The verbs that fit resources of any type. */
#include "server/console/verb.h"

#include <string.h>

/* Outside EC2, each type has tagging actions of its own. */
static const struct tagger {
    const char *type, *add, *remove;
    const char *member, *from; /* the input member that names it, and the view's member that fills that */
    const char *resource_type;
} taggers[] = {
    { "instance-profile", "TagInstanceProfile", "UntagInstanceProfile", "InstanceProfileName",
      "InstanceProfileName" },
    { "parameter", "AddTagsToResource", "RemoveTagsFromResource", "ResourceId", "Name", "Parameter" },
    { "policy", "TagPolicy", "UntagPolicy", "PolicyArn", "Arn" },
    { "role", "TagRole", "UntagRole", "RoleName", "RoleName" },
};

static const char *send_tags(struct call *call, const struct target *target, const json_t *tags, bool add,
                             const char *summary)
{
    for (const struct tagger *tagger = taggers; tagger < taggers + COUNT_OF(taggers); tagger++) {
        if (!text_is(tagger->type, target->type->name))
            continue;
        json_t *input =
            OBJECT(tagger->member, get(target->view, tagger->from), "ResourceType", tagger->resource_type);
        set(input, add ? "Tags" : "TagKeys", add ? tags : collect(tags, "[].Key"));
        return verb_finish(call, add ? tagger->add : tagger->remove, input, summary);
    }
    return verb_finish(call, add ? "CreateTags" : "DeleteTags",
                       OBJECT("Resources", ARRAY(target->id), "Tags", tags), summary);
}

static const char *tag(struct call *call, const struct target *target, const json_t *arguments)
{
    json_t *tags = json_array();
    FOR_EACH (argument, arguments) {
        const char *pair = str(argument), *equals = strchr(pair, '=');
        if (!equals)
            return call_misused(call, "'%s' is not of the form KEY=VALUE", pair);
        push(tags, OBJECT("Key", text_slice(pair, (size_t)(equals - pair)), "Value", equals + 1));
    }
    return send_tags(call, target, tags, true, text_printf("tagged %s", text_join(arguments, ", ")));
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
    return send_tags(call, target, tags, false, text_printf("untagged %s", text_join(arguments, ", ")));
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

static bool aim_at_placement_group(UNUSED struct call *call, const json_t *group, struct deletion *deletion)
{
    deletion->input = OBJECT("GroupName", get(group, "GroupName"));
    return true;
}

static bool empty_profile(struct call *call, const json_t *profile, UNUSED struct deletion *deletion)
{
    json_t *role = get(profile, "Roles[0].RoleName");
    return !role ||
           verb_step(call, "RemoveRoleFromInstanceProfile",
                     OBJECT("InstanceProfileName", get(profile, "InstanceProfileName"), "RoleName", role));
}

/* Sends the action once for each value, which it adds to the input as that member. */
static bool step_for_each(struct call *call, const char *action, const json_t *input, const char *member,
                          const json_t *values)
{
    FOR_EACH (value, values) {
        json_t *each = copy_of(input);
        set(each, member, value);
        if (!verb_step(call, action, each))
            return false;
    }
    return true;
}

static bool strip_role(struct call *call, const json_t *role, struct deletion *deletion)
{
    const json_t *named = deletion->input;
    json_t *profiles = collect(verb_step(call, "ListInstanceProfilesForRole", named),
                               "InstanceProfiles[].InstanceProfileName");
    json_t *policies =
        collect(verb_step(call, "ListAttachedRolePolicies", named), "AttachedPolicies[].PolicyArn");
    return step_for_each(call, "RemoveRoleFromInstanceProfile", named, "InstanceProfileName", profiles) &&
           step_for_each(call, "DetachRolePolicy", named, "PolicyArn", policies) &&
           step_for_each(call, "DeleteRolePolicy", named, "PolicyName",
                         sorted_keys(get(role, "InlinePolicies")));
}

static bool strip_policy(struct call *call, const json_t *policy, struct deletion *deletion)
{
    const json_t *named = deletion->input = OBJECT("PolicyArn", get(policy, "Arn"));
    json_t *roles = collect(verb_step(call, "ListEntitiesForPolicy", named), "PolicyRoles[].RoleName");
    json_t *versions = collect(policy, "Versions[].VersionId");
    list_remove(versions, "", get_str(policy, "DefaultVersionId"));
    return step_for_each(call, "DetachRolePolicy", named, "RoleName", roles) &&
           step_for_each(call, "DeletePolicyVersion", named, "VersionId", versions);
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
    { "instance-profile", "DeleteInstanceProfile", NULL, empty_profile },
    { "internet-gateway", "DeleteInternetGateway", NULL, detach_gateway },
    { "key-pair", "DeleteKeyPair" },
    { "launch-template", "DeleteLaunchTemplate" },
    { "natgateway", "DeleteNatGateway" },
    { "network-acl", "DeleteNetworkAcl" },
    { "network-interface", "DeleteNetworkInterface" },
    { "parameter", "DeleteParameter" },
    { "placement-group", "DeletePlacementGroup", NULL, aim_at_placement_group },
    { "policy", "DeletePolicy", NULL, strip_policy },
    { "role", "DeleteRole", NULL, strip_role },
    { "route-table", "DeleteRouteTable", NULL, disassociate_table },
    { "security-group", "DeleteSecurityGroup" },
    { "security-group-rule", "RevokeSecurityGroupIngress", "SecurityGroupRuleIds", aim_at_rule },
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
    { "delete", "TARGET", NULL, "delete it, first detaching a gateway, route table, address, role or policy",
      delete_resource },
    { 0 },
};
