/* Network interfaces. An interface records its addresses, its groups, its attachment and the
 * public address that was assigned to it automatically; an Elastic IP records its own association. */
#include "handlers/ec2/ec2.h"
#include "store/ids.h"

/* No instance type takes more than this many addresses of a family on one interface. */
#define MOST_ADDRESSES 64

static json_t *association_of(struct call *call, const json_t *interface, const json_t *vpc,
                              const json_t *elastic_ips, const json_t *private_ip)
{
    json_t *association = NULL;
    json_t *elastic = list_find(elastic_ips, "PrivateIpAddress", get_str(private_ip, "PrivateIpAddress"));
    if (elastic) {
        association = OBJECT("IpOwnerId", call->account);
        copy_members(association, elastic, "PublicIp AllocationId AssociationId");
    } else if (has(interface, "PublicIp") && !get_bool(private_ip, "Secondary")) {
        association = OBJECT("IpOwnerId", "amazon", "PublicIp", get(interface, "PublicIp"));
    }
    if (association)
        set(association, "PublicDnsName", dns_public_name(call, vpc, get_str(association, "PublicIp")));
    return association;
}

static void complete_interface(struct call *call, json_t *view)
{
    json_t *vpc = resource_find(call, &vpc_type, get_str(view, "VpcId"));
    json_t *elastic_ips = addresses_of_interface(call, get_str(view, "NetworkInterfaceId"));
    FOR_EACH (address, list_at(view, "PrivateIpAddresses")) {
        set(address, "Primary", (bool)!get_bool(address, "Secondary"));
        /* Absent, never empty: Terraform reads its presence as associate_public_ip_address. */
        set(address, "Association", association_of(call, view, vpc, elastic_ips, address));
        if (get_bool(vpc, "EnableDnsHostnames"))
            set(address, "PrivateDnsName", dns_private_name(call, get_str(address, "PrivateIpAddress")));
    }
    json_t *primary = get(view, "PrivateIpAddresses[0]");
    set(view, "PrivateIpAddress", get(primary, "PrivateIpAddress"));
    set(view, "PrivateDnsName", get(primary, "PrivateDnsName"));
    set(view, "Association", get(primary, "Association"));
    set(view, "Status", has(view, "Attachment") ? "in-use" : "available");
    set(view, "RequesterManaged", get_bool(view, "RequesterManaged"));
    set(view, "Description", get_str(view, "Description"));
    set(view, "AvailabilityZoneId", zone_id(call, get_str(view, "AvailabilityZone")));
    FOR_EACH (address, list_at(view, "Ipv6Addresses"))
        set(address, "IsPrimaryIpv6", get_bool(address, "IsPrimaryIpv6"));
    if (has(view, "Attachment")) {
        set(view, "Attachment.Status", "attached");
        set(view, "Attachment.NetworkCardIndex", 0);
        set(view, "Attachment.InstanceOwnerId",
            has(view, "Attachment.InstanceId") ? call->account : "amazon-aws");
    }
}

const struct resource_type network_interface_type = {
    .name = "network-interface",
    .id_prefix = "eni-",
    .id_member = "NetworkInterfaceId",
    .not_found = "InvalidNetworkInterfaceID.NotFound",
    .malformed = "InvalidNetworkInterfaceId.Malformed",
    .tags_as = "TagSet",
    .shows_empty_tags = true,
    .links = LINKS({ "SubnetId", &subnet_type }, { "Groups[].GroupId", &security_group_type },
                   { "Attachment.InstanceId", &instance_type }),
    .indexes =
        INDEXES("VpcId", "PublicIp", "Attachment.AttachmentId", "PrivateIpAddresses[].PrivateIpAddress",
                "PrivateIpAddresses[].Secondary", "Ipv6Addresses[].Ipv6Address"),
    .complete = complete_interface,
};

static const struct listing interface_listing = {
    .type = &network_interface_type,
    .ids = "NetworkInterfaceIds",
    .result = "NetworkInterfaces",
    .filters = FILTERS({ "group-id", "Groups[].GroupId" }, { "group-name", "Groups[].GroupName" },
                       { "private-ip-address", "PrivateIpAddresses[].PrivateIpAddress" },
                       { "addresses.private-ip-address", "PrivateIpAddresses[].PrivateIpAddress" },
                       { "addresses.primary", "PrivateIpAddresses[].Primary" },
                       { "addresses.association.public-ip", "PrivateIpAddresses[].Association.PublicIp" },
                       { "addresses.association.owner-id", "PrivateIpAddresses[].Association.IpOwnerId" }),
};

static bool check_count(struct call *call, size_t present, size_t listed, int64_t more)
{
    return (more >= 0 && (int64_t)(present + listed) + more <= MOST_ADDRESSES) ||
           call_fail(call, "PrivateIpAddressLimitExceeded",
                     "An interface takes 0 to %d addresses of a family", MOST_ADDRESSES);
}

/* Adds the listed addresses, then as many more as asked. */
static bool assign(struct call *call, json_t *interface, bool ipv6, const json_t *listed, int64_t more)
{
    json_t *subnet = resource_find(call, &subnet_type, get_str(interface, "SubnetId"));
    if (!check_count(call, count(interface, ipv6 ? "Ipv6Addresses" : "PrivateIpAddresses"), count(listed, ""),
                     more))
        return false;
    for (size_t i = 0; i < count(listed, "") + (size_t)more; i++) {
        const char *address = json_string_value(json_array_get(listed, i));
        if (!(ipv6 ? ip_assign_ipv6 : ip_assign_private)(call, interface, subnet, address))
            return false;
    }
    return true;
}

static bool assign_first_private(struct call *call, json_t *interface, const json_t *subnet, const json_t *in)
{
    const char *primary = get_str_or(in, "PrivateIpAddress", NULL);
    json_t *secondaries = json_array();
    FOR_EACH (address, get(in, "PrivateIpAddresses")) {
        const char *text = get_str(address, "PrivateIpAddress");
        if (get_bool(address, "Primary") && primary && !text_is(primary, text))
            return call_fail(call, "InvalidParameterCombination", "Only one address can be the primary");
        if (get_bool(address, "Primary"))
            primary = text;
        else
            push(secondaries, text);
    }
    return ip_assign_private(call, interface, subnet, primary) &&
           assign(call, interface, false, secondaries, get_int(in, "SecondaryPrivateIpAddressCount"));
}

static bool make_ipv6_primary(struct call *call, json_t *interface, bool primary)
{
    if (primary && !has(interface, "Ipv6Addresses"))
        return call_fail(call, "InvalidParameterValue", "The interface has no IPv6 address to make primary");
    if (!primary && get_bool(interface, "Ipv6Addresses[0].IsPrimaryIpv6"))
        return call_fail(call, "InvalidParameterValue", "A primary IPv6 address cannot be given up");
    set(get(interface, "Ipv6Addresses[0]"), "IsPrimaryIpv6", primary ? YES : NULL);
    return true;
}

static const char *mac_address(struct call *call, const char *id)
{
    uint64_t hash = ids_hash(call->region, id);
    const char *text = "06";
    for (int i = 0; i < 5; i++, hash >>= 8)
        text = text_printf("%s:%02x", text, (unsigned)(hash & 0xFF));
    return text;
}

bool interface_configure(struct call *call, json_t *interface, const json_t *subnet, const json_t *in)
{
    json_t *groups = security_groups_for_interface(call, get_str(subnet, "VpcId"), get(in, "Groups"));
    if (!groups || !call_refuses(call, in, "Ipv4Prefixes Ipv6Prefixes"))
        return false;
    if (get_int(in, "Ipv4PrefixCount") || get_int(in, "Ipv6PrefixCount"))
        return call_unsupported(call, "prefix delegation");

    overlay(interface, OBJECT("Groups", groups, "SourceDestCheck", YES, "InterfaceType", "interface",
                              "MacAddress", mac_address(call, get_str(interface, "NetworkInterfaceId"))));
    copy_members(interface, subnet, "SubnetId VpcId AvailabilityZone");
    copy_members(interface, in, "Description InterfaceType");
    set(interface, "ConnectionTrackingConfiguration", get(in, "ConnectionTrackingSpecification"));
    if (!get_bool(subnet, "Ipv6Native") && !assign_first_private(call, interface, subnet, in))
        return false;

    json_t *ipv6 = collect(in, "Ipv6Addresses[].Ipv6Address");
    if (has(ipv6, "") && get_int(in, "Ipv6AddressCount"))
        return call_fail(call, "InvalidParameterCombination",
                         "Give IPv6 addresses or a count of them, not both");
    bool by_default = !has(ipv6, "") && get_bool(subnet, "AssignIpv6AddressOnCreation");
    return assign(call, interface, true, ipv6, get_int_or(in, "Ipv6AddressCount", by_default)) &&
           make_ipv6_primary(call, interface,
                             get_bool(in, "PrimaryIpv6") || get_bool(in, "EnablePrimaryIpv6"));
}

static json_t *create_network_interface(struct call *call, const json_t *in)
{
    json_t *subnet = resource_get(call, &subnet_type, get_str(in, "SubnetId"));
    if (!subnet)
        return NULL;
    json_t *listed = list_sorted(collect(in, "PrivateIpAddresses[].PrivateIpAddress"), "");
    const char *identity = text_printf("%s %s %s %s", get_str(subnet, "SubnetId"), get_str(in, "Description"),
                                       get_str(in, "PrivateIpAddress"), to_text(listed));
    json_t *interface = resource_new(call, &network_interface_type, identity);
    if (!interface || !interface_configure(call, interface, subnet, in))
        return NULL;

    json_t *view = resource_put_and_view(call, &network_interface_type, interface);
    set(view, "Status", "pending");
    return OBJECT("NetworkInterface", view, "ClientToken", get(in, "ClientToken"));
}

void interface_destroy(struct call *call, const json_t *interface)
{
    FOR_EACH (address, addresses_of_interface(call, get_str(interface, "NetworkInterfaceId")))
        address_disassociate(call, address);
    resource_drop(call, &network_interface_type, interface);
}

static json_t *delete_network_interface(struct call *call, const json_t *in)
{
    json_t *interface = resource_get(call, &network_interface_type, get_str(in, "NetworkInterfaceId"));
    if (!interface)
        return NULL;
    if (has(interface, "Attachment"))
        return call_fail(call, "InvalidNetworkInterface.InUse",
                         "The network interface '%s' is currently in use", get_str(in, "NetworkInterfaceId"));
    interface_destroy(call, interface);
    return call_done();
}

json_t *interface_get_own(struct call *call, const char *id)
{
    json_t *interface = resource_get(call, &network_interface_type, id);
    if (get_bool(interface, "RequesterManaged"))
        return call_fail(call, "OperationNotPermitted", "The network interface '%s' is managed by AWS", id);
    return interface;
}

static json_t *describe_network_interface_attribute(struct call *call, const json_t *in)
{
    json_t *interface = resource_get(call, &network_interface_type, get_str(in, "NetworkInterfaceId"));
    if (!interface || !call_requires(call, in, "Attribute"))
        return NULL;

    json_t *view = resource_view(call, &network_interface_type, interface);
    json_t *reply = get(
        OBJECT("description", OBJECT("Description", OBJECT("Value", get(view, "Description"))),
               "sourceDestCheck", OBJECT("SourceDestCheck", OBJECT("Value", get(view, "SourceDestCheck"))),
               "groupSet", OBJECT("Groups", get(view, "Groups")), "attachment",
               OBJECT("Attachment", get(view, "Attachment")), "associatePublicIpAddress",
               OBJECT("AssociatePublicIpAddress", get_bool(view, "WantsPublicIp"))),
        get_str(in, "Attribute"));
    set(reply, "NetworkInterfaceId", get(view, "NetworkInterfaceId"));
    return reply;
}

static json_t *modify_network_interface_attribute(struct call *call, const json_t *in)
{
    json_t *interface = interface_get_own(call, get_str(in, "NetworkInterfaceId"));
    if (!interface || !call_refuses(call, in, "EnaSrdSpecification AssociatedSubnetIds"))
        return NULL;
    if (count(in, "") - has(in, "DryRun") != 2)
        return call_fail(call, "InvalidParameterCombination", "Modify exactly one attribute in each call");

    if (get(in, "Description")) {
        set(interface, "Description", get_str_or(in, "Description.Value", NULL));
    } else if (has(in, "SourceDestCheck")) {
        set(interface, "SourceDestCheck", get_bool(in, "SourceDestCheck.Value"));
    } else if (has(in, "ConnectionTrackingSpecification")) {
        set(interface, "ConnectionTrackingConfiguration", get(in, "ConnectionTrackingSpecification"));
    } else if (has(in, "Attachment")) {
        if (!is(interface, "Attachment.AttachmentId", get_str(in, "Attachment.AttachmentId")))
            return call_fail(call, "InvalidAttachmentID.NotFound", "The interface has no such attachment");
        copy_members(interface, in, "Attachment.DeleteOnTermination");
    } else if (has(in, "EnablePrimaryIpv6")) {
        if (!make_ipv6_primary(call, interface, get_bool(in, "EnablePrimaryIpv6")))
            return NULL;
    } else if (has(in, "AssociatePublicIpAddress")) {
        set(interface, "WantsPublicIp", get(in, "AssociatePublicIpAddress"));
        return interface_refresh_public_ip(call, interface) ? call_done() : NULL;
    } else {
        json_t *groups =
            call_requires(call, in, "Groups")
                ? security_groups_for_interface(call, get_str(interface, "VpcId"), get(in, "Groups"))
                : NULL;
        if (!groups)
            return NULL;
        set(interface, "Groups", groups);
    }
    resource_put(call, &network_interface_type, interface);
    return call_done();
}

/* The elements from the nth on. */
static json_t *tail(const json_t *array, size_t n)
{
    json_t *rest = json_array();
    while (n < json_array_size(array))
        push(rest, json_array_get(array, n++));
    return rest;
}

static json_t *assign_private_ip_addresses(struct call *call, const json_t *in)
{
    json_t *interface = interface_get_own(call, get_str(in, "NetworkInterfaceId"));
    size_t before = count(interface, "PrivateIpAddresses");
    if (!interface || !call_refuses(call, in, "Ipv4Prefixes Ipv4PrefixCount") ||
        !assign(call, interface, false, get(in, "PrivateIpAddresses"),
                get_int(in, "SecondaryPrivateIpAddressCount")))
        return NULL;
    resource_put(call, &network_interface_type, interface);
    return OBJECT("NetworkInterfaceId", get(in, "NetworkInterfaceId"), "AssignedPrivateIpAddresses",
                  tail(get(interface, "PrivateIpAddresses"), before));
}

static json_t *assign_ipv6_addresses(struct call *call, const json_t *in)
{
    json_t *interface = interface_get_own(call, get_str(in, "NetworkInterfaceId"));
    size_t before = count(interface, "Ipv6Addresses");
    if (!interface || !call_refuses(call, in, "Ipv6Prefixes Ipv6PrefixCount") ||
        !assign(call, interface, true, get(in, "Ipv6Addresses"), get_int(in, "Ipv6AddressCount")))
        return NULL;
    resource_put(call, &network_interface_type, interface);
    return OBJECT("NetworkInterfaceId", get(in, "NetworkInterfaceId"), "AssignedIpv6Addresses",
                  tail(collect(interface, "Ipv6Addresses[].Ipv6Address"), before));
}

static json_t *unassign_addresses(struct call *call, const json_t *in)
{
    const char *id = get_str(in, "NetworkInterfaceId");
    json_t *interface = interface_get_own(call, id);
    if (!interface)
        return NULL;

    FOR_EACH (address, get(in, "PrivateIpAddresses")) {
        if (is(interface, "PrivateIpAddresses[0].PrivateIpAddress", str(address)) ||
            !list_remove(get(interface, "PrivateIpAddresses"), "PrivateIpAddress", str(address)))
            return call_fail(call, "InvalidParameterValue", "%s is not a secondary address of %s",
                             str(address), id);
        json_t *elastic = list_find(addresses_of_interface(call, id), "PrivateIpAddress", str(address));
        if (elastic)
            address_disassociate(call, elastic);
    }
    FOR_EACH (address, get(in, "Ipv6Addresses"))
        if (get_bool(list_find(get(interface, "Ipv6Addresses"), "Ipv6Address", str(address)),
                     "IsPrimaryIpv6") ||
            !list_remove(get(interface, "Ipv6Addresses"), "Ipv6Address", str(address)))
            return call_fail(call, "InvalidParameterValue", "%s is not a secondary address of %s",
                             str(address), id);
    resource_put(call, &network_interface_type, interface);
    return OBJECT("NetworkInterfaceId", id, "UnassignedIpv6Addresses", get(in, "Ipv6Addresses"));
}

const struct action network_interface_actions[] = {
    { "AssignIpv6Addresses", assign_ipv6_addresses },
    { "AssignPrivateIpAddresses", assign_private_ip_addresses },
    { "CreateNetworkInterface", create_network_interface, .creates = &network_interface_type,
      .created_as = "NetworkInterface" },
    { "DeleteNetworkInterface", delete_network_interface },
    { "DescribeNetworkInterfaceAttribute", describe_network_interface_attribute },
    { "DescribeNetworkInterfaces", .lists = &interface_listing },
    { "ModifyNetworkInterfaceAttribute", modify_network_interface_attribute },
    { "UnassignIpv6Addresses", unassign_addresses },
    { "UnassignPrivateIpAddresses", unassign_addresses },
    { 0 },
};
