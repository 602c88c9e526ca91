import pytest
from steps import group, launch, new_group, new_vpc, pick, refused, where


def port(number, block="10.0.0.0/8", protocol="tcp", **entry):
    return {
        "IpProtocol": protocol,
        "FromPort": number,
        "ToPort": number,
        "IpRanges": [{"CidrIp": block, **entry}],
    }


def allow(ec2, web, *permissions):
    reply = ec2.authorize_security_group_ingress(GroupId=web, IpPermissions=permissions)
    return [rule["SecurityGroupRuleId"] for rule in reply["SecurityGroupRules"]]


def rule(ec2, rule_id):
    return ec2.describe_security_group_rules(SecurityGroupRuleIds=[rule_id])["SecurityGroupRules"][0]


@pytest.mark.parametrize("ipv6", [False, True])
def test_a_new_group_lets_everything_out_and_nothing_in(ec2, ipv6):
    web = group(ec2, new_group(ec2, VpcId=new_vpc(ec2, AmazonProvidedIpv6CidrBlock=ipv6)))
    (egress,) = web["IpPermissionsEgress"]
    assert web["IpPermissions"] == []
    assert pick(egress, "IpProtocol", "IpRanges") == ("-1", [{"CidrIp": "0.0.0.0/0"}])
    assert egress["Ipv6Ranges"] == ([{"CidrIpv6": "::/0"}] if ipv6 else [])


def test_names_are_unique_in_a_vpc_whatever_their_case(ec2):
    new_group(ec2, "web")
    new_group(ec2, "web", VpcId=new_vpc(ec2))
    with refused("InvalidGroup.Duplicate"):
        new_group(ec2, "WEB")


@pytest.mark.parametrize("name", ["sg-web", "x" * 256])
def test_some_names_are_refused(ec2, name):
    with refused("InvalidParameterValue"):
        new_group(ec2, name)


def test_rules_are_stored_apart_and_described_together(ec2):
    web = new_group(ec2)
    peers = {"Ipv6Ranges": [{"CidrIpv6": "::/0"}], "UserIdGroupPairs": [{"GroupId": web}]}
    assert len({*allow(ec2, web, port(22) | peers), *allow(ec2, web, port(22, "192.0.2.0/24"))}) == 4
    (merged,) = group(ec2, web)["IpPermissions"]
    assert [len(merged[kind]) for kind in ("IpRanges", "Ipv6Ranges", "UserIdGroupPairs")] == [2, 1, 1]


def test_all_protocols_means_no_ports(ec2):
    web = new_group(ec2)
    (everything_in,) = allow(ec2, web, port(22, protocol="-1"))
    assert pick(rule(ec2, everything_in), "FromPort", "ToPort") == (-1, -1)
    assert pick(group(ec2, web)["IpPermissions"][0], "FromPort", "ToPort") == (None, None)


@pytest.mark.parametrize(("given", "read"), [("TCP", "tcp"), ("6", "tcp"), ("17", "udp"), ("1", "icmp")])
def test_protocols_are_read_back_by_name(ec2, given, read):
    assert rule(ec2, *allow(ec2, new_group(ec2), port(8, protocol=given)))["IpProtocol"] == read


def test_a_duplicate_is_judged_after_rounding_and_fails_the_whole_call(ec2):
    web = new_group(ec2)
    assert rule(ec2, *allow(ec2, web, port(22, "10.1.2.3/8")))["CidrIpv4"] == "10.0.0.0/8"
    with refused("InvalidPermission.Duplicate"):
        allow(ec2, web, port(80), port(22, "10.9.9.9/8", Description="another"))
    assert len(group(ec2, web)["IpPermissions"]) == 1


def test_revoke_is_all_or_nothing_and_ignores_descriptions(ec2):
    web = new_group(ec2, VpcId=new_vpc(ec2))
    allow(ec2, web, port(22, Description="ssh"))
    with refused("InvalidPermission.NotFound"):
        ec2.revoke_security_group_ingress(GroupId=web, IpPermissions=[port(22), port(80)])
    ec2.revoke_security_group_ingress(GroupId=web, IpPermissions=[port(22)])
    assert group(ec2, web)["IpPermissions"] == []


def test_revoke_in_the_default_vpc_lists_what_it_did_not_find(ec2):
    reply = ec2.revoke_security_group_ingress(GroupId=new_group(ec2), IpPermissions=[port(80)])
    assert [p["FromPort"] for p in reply["UnknownIpPermissions"]] == [80]


def test_a_modified_rule_keeps_its_id_and_has_one_source(ec2):
    web = new_group(ec2)
    (ssh,) = allow(ec2, web, port(22))

    def modify(**members):
        change = {"SecurityGroupRuleId": ssh, "SecurityGroupRule": {"FromPort": 53, "ToPort": 53, **members}}
        ec2.modify_security_group_rules(GroupId=web, SecurityGroupRules=[change])

    with refused("InvalidParameterValue"):
        modify(CidrIpv6="::/0")
    with refused("MissingParameter"):
        modify(IpProtocol="udp")
    with refused("InvalidParameterCombination"):
        modify(IpProtocol="udp", CidrIpv4="0.0.0.0/0", CidrIpv6="::/0")
    modify(IpProtocol="udp", CidrIpv6="::/0")
    assert pick(rule(ec2, ssh), "IpProtocol", "FromPort", "CidrIpv4", "CidrIpv6") == ("udp", 53, None, "::/0")


def test_a_group_stays_while_it_is_used_or_referred_to(ec2):
    used, named, naming = (new_group(ec2, name) for name in ("used", "named", "naming"))
    launch(ec2, SecurityGroupIds=[used])
    allow(ec2, naming, {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": named}, {"GroupId": naming}]})
    for held in used, named:
        with refused("DependencyViolation"):
            ec2.delete_security_group(GroupId=held)
    ec2.delete_security_group(GroupId=naming)
    ec2.delete_security_group(GroupId=named)


def test_the_default_group_cannot_be_deleted(ec2):
    with refused("CannotDelete"):
        ec2.delete_security_group(GroupName="default")


def test_a_rules_description_is_checked_however_it_is_given(ec2):
    group_id = new_group(ec2)
    [rule] = ec2.describe_security_group_rules(Filters=where("group-id", group_id))["SecurityGroupRules"]
    by_id = {"SecurityGroupRuleId": rule["SecurityGroupRuleId"]}
    bad = {"Description": "it's <new>"}
    with refused("InvalidParameterValue"):
        ec2.update_security_group_rule_descriptions_egress(
            GroupId=group_id, SecurityGroupRuleDescriptions=[by_id | bad]
        )
    with refused("InvalidParameterValue"):
        permission = {"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"} | bad]}
        ec2.update_security_group_rule_descriptions_egress(GroupId=group_id, IpPermissions=[permission])
    with refused("InvalidParameterValue"):
        changed = {"SecurityGroupRule": {"IpProtocol": "-1", "CidrIpv4": "0.0.0.0/0"} | bad}
        ec2.modify_security_group_rules(GroupId=group_id, SecurityGroupRules=[by_id | changed])
