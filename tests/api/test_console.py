"""`driftrig console` and `driftrig log`."""

import json

import pytest
from steps import (
    everything,
    group,
    instance,
    launch,
    new_group,
    new_subnet,
    new_volume,
    new_vpc,
    pairs,
    pick,
    refused,
    state,
    tagged,
    tags_of,
    volume,
)


@pytest.fixture
def web(ec2):
    return launch(ec2, **tagged("instance", Name="web"))


@pytest.fixture
def console(account):
    return lambda *arguments, status=0: account.driftrig("console", *arguments, status=status)


def by_hand(account):
    return [e["action"] for e in account.journal() if e["by_hand"] and not e["action"].startswith("Describe")]


def test_power_verbs(console, ec2, web):
    for verb, expected in (
        ("stop", "stopped"),
        ("start", "running"),
        ("reboot", "running"),
        ("terminate", "terminated"),
    ):
        console(verb, "web")
        assert state(ec2, web) == expected


def test_tag_and_untag(console, ec2, web):
    console("tag", web, "Team=a=b", "Empty=", "所有者=山田")
    console("untag", web, "Name")
    assert tags_of(ec2, web) == {"Team": "a=b", "Empty": "", "所有者": "山田"}


def test_set_type_stops_modifies_and_starts(account, console, ec2, web):
    address = instance(ec2, web)["PublicIpAddress"]
    console("set-type", "web", "t3.large")
    assert by_hand(account)[-3:] == ["StopInstances", "ModifyInstanceAttribute", "StartInstances"]
    assert (state(ec2, web), instance(ec2, web)["InstanceType"]) == ("running", "t3.large")
    assert instance(ec2, web)["PublicIpAddress"] != address


def test_set_type_leaves_a_stopped_instance_stopped(console, ec2, web):
    console("stop", "web")
    console("set-type", "web", "t3.large")
    assert (state(ec2, web), instance(ec2, web)["InstanceType"]) == ("stopped", "t3.large")


def test_set_type_to_an_unknown_type_leaves_the_instance_running(console, ec2, web):
    assert "t3.colossal" in console("set-type", "web", "t3.colossal", status=1).stderr
    assert state(ec2, web) == "running"


def test_volume_verbs(console, ec2, web):
    def sizes():
        return [volume(ec2, m["Ebs"]["VolumeId"])["Size"] for m in instance(ec2, web)["BlockDeviceMappings"]]

    disk = new_volume(ec2)
    console("attach-volume", "web", disk, "/dev/sdf")
    console("attach-volume", "web", "5", "/dev/sdg")
    console("grow-volume", "web", "30")
    console("grow-volume", disk, "20")
    console("grow-volume", "web", "6", "/dev/sdg")
    assert sizes() == [30, 20, 6]
    console("detach-volume", disk)
    console("detach-volume", "web", "/dev/sdg")
    assert sizes() == [30]


def test_port_verbs(console, ec2):
    def rules():
        found = group(ec2, sg)["IpPermissions"]
        return {(*pick(p, "IpProtocol", "FromPort", "ToPort"), p["IpRanges"][0]["CidrIp"]) for p in found}

    sg = new_group(ec2)
    console("open-port", sg, "22")
    console("open-port", sg, "5000-5010/udp", "10.0.0.0/8")
    assert rules() == {("tcp", 22, 22, "0.0.0.0/0"), ("udp", 5000, 5010, "10.0.0.0/8")}
    console("close-port", sg, "22")
    assert rules() == {("udp", 5000, 5010, "10.0.0.0/8")}
    console("close-port", sg, "22", status=1)


def test_delete_obeys_dependencies(console, ec2):
    before, vpc = everything(ec2), new_vpc(ec2)
    parts = [new_subnet(ec2, vpc), new_group(ec2, VpcId=vpc), new_volume(ec2)]
    assert "DependencyViolation" in console("delete", vpc, status=1).stderr
    for target in *parts, vpc:
        console("delete", target)
    assert everything(ec2) == before


def test_a_target_is_found_in_whichever_region_holds_it(account, console):
    tokyo = account.client(region="ap-northeast-1")
    far = launch(tokyo, **tagged("instance", Name="far"))
    console("stop", "far")
    assert state(tokyo, far) == "stopped"


def test_an_unknown_or_ambiguous_target_is_an_error(console, ec2, web):
    twin = launch(ec2, **tagged("instance", Name="web"))
    assert "nobody" in console("stop", "nobody", status=1).stderr
    complaint = console("stop", "web", status=1).stderr
    assert web in complaint and twin in complaint


@pytest.mark.parametrize("arguments", [[], ["levitate", "web"], ["stop"], ["set-type", "web"]])
def test_wrong_usage_exits_with_2(console, arguments):
    assert console(*arguments, status=2).stderr


def test_the_log_shows_who_changed_what_from_what_to_what(account, console, web):
    console("--as", "night-shift", "tag", "web", "Name=renamed")
    entry = json.loads(account.driftrig("log", "--json").stdout)["entries"][-1]
    assert pick(entry, "actor", "by_hand", "action") == ("night-shift", True, "CreateTags")
    (change,) = entry["changes"]
    assert (change["id"], change["fields"]) == (web, [{"path": "Tags.Name", "from": "web", "to": "renamed"}])
    shown = account.driftrig("log").stdout
    assert all(word in shown for word in ("night-shift", "CreateTags", web, "renamed"))


def test_the_log_records_refusals(account, ec2):
    with refused("InvalidVpc.Range"):
        new_vpc(ec2, "10.0.0.0/8")
    assert not account.journal()[-1].get("changes")
    assert "InvalidVpc.Range" in account.driftrig("log").stdout


def test_the_log_cannot_steer_a_terminal(account, ec2, web):
    ec2.create_tags(Resources=[web], Tags=pairs({"Note\u009b2J": "a\nforged\u202e"}))
    shown = account.driftrig("log").stdout
    assert "forged" in shown and not any(text in shown for text in ("\u009b", "\u202e", "\nforged"))
