"""Accounts, regions, repeatable IDs and state that lasts."""

import json
import random

from emulator import Account, Server
from steps import IMAGE, everything, instances, launch, new_group, new_subnet, new_vpc, refused, state, tagged


def test_a_twelve_digit_key_is_the_account(server, account):
    assert account.client("sts").get_caller_identity()["Account"] == account.key
    assert Account(server, "anything").client("sts").get_caller_identity()["Account"] == "000000000000"


def test_accounts_and_regions_are_separate(server, account, ec2):
    web = launch(ec2)
    for other in account.client(region="eu-west-1"), Account(server, "999999999999").client():
        assert instances(other) == []
        with refused("InvalidInstanceID.NotFound"):
            other.terminate_instances(InstanceIds=[web])
    assert state(ec2, web) == "running"


def build_stack(ec2, shuffle):
    """Makes the same stack in any order that its dependencies allow, as Terraform does."""

    def in_any_order(items):
        for item in shuffle.sample(list(items), len(items)):
            if shuffle.random() < 0.3:
                everything(ec2)
            yield item

    vpcs = {n: new_vpc(ec2, f"10.{n}.0.0/16") for n in in_any_order(range(2))}
    places = [(n, m) for n in range(2) for m in range(2)]
    subnets = {(n, m): new_subnet(ec2, vpcs[n], f"10.{n}.{m}.0/24") for n, m in in_any_order(places)}
    groups = {n: new_group(ec2, f"web{n}", VpcId=vpcs[n]) for n in in_any_order(range(2))}
    for (n, m), name in in_any_order([(place, name) for place in places for name in "ab"]):
        tags = dict(shuffle.sample([("Name", name), ("Team", "data"), ("Env", "test")], 3))
        network = {"SubnetId": subnets[n, m], "Groups": [groups[n]], "AssociatePublicIpAddress": True}
        launch(ec2, NetworkInterfaces=[{"DeviceIndex": 0, **network}], **tagged("instance", **tags))
    stack = everything(ec2)
    for reservation in stack["instances"]["Reservations"]:
        del reservation["Instances"][0]["ClientToken"]  # boto3 makes one up
    return stack


def test_ids_and_addresses_repeat_in_any_order_and_differ_by_seed(driftrig):
    def stack(seed, order):
        with Server(driftrig, "--seed", seed) as server:
            return build_stack(Account(server).client(), random.Random(order))

    def each(stack, member):
        return {r["Instances"][0][member] for r in stack["instances"]["Reservations"]}

    first, reseeded = stack("1", 0), stack("2", 0)
    assert len(each(first, "InstanceId")) == 8
    assert first == stack("1", 1) == stack("1", 2)
    for member in "InstanceId", "SubnetId", "PublicIpAddress":
        assert not each(first, member) & each(reseeded, member)


def test_a_replacement_gets_a_new_id(ec2):
    first = new_vpc(ec2)
    ec2.delete_vpc(VpcId=first)
    assert new_vpc(ec2) != first


def test_data_survives_a_restart(driftrig, tmp_path):
    with Server(driftrig, "--data", tmp_path / "my data") as server:
        account = Account(server)
        web = launch(account.client())
        before, journal = everything(account.client()), account.journal()
    with Server(driftrig, "--data", tmp_path / "my data") as server:
        account = Account(server)
        assert (everything(account.client()), account.journal()) == (before, journal)
        assert launch(account.client()) != web


def test_the_aws_cli_needs_only_the_endpoint_and_dummy_keys(account, cache, ec2):
    def aws(line):
        return account.run(cache / "python/bin/aws", *line.split())

    assert json.loads(aws("sts get-caller-identity").stdout)["Account"] == account.key
    web = json.loads(aws(f"ec2 run-instances --image-id {IMAGE} --query Instances[0].InstanceId").stdout)
    aws(f"ec2 stop-instances --instance-ids {web}")
    aws(f"ec2 wait instance-stopped --instance-ids {web}")
    assert state(ec2, web) == "stopped"
