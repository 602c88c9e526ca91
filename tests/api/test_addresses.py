from ipaddress import ip_address, ip_network

import pytest
from steps import (
    instance,
    interface,
    launch,
    new_gateway,
    new_interface,
    new_subnet,
    new_vpc,
    pick,
    refused,
    run_instances,
)


def public_ip(ec2, web):
    return instance(ec2, web).get("PublicIpAddress")


def associate(ec2, web):
    address = ec2.allocate_address(Domain="vpc")
    return address | ec2.associate_address(AllocationId=address["AllocationId"], InstanceId=web)


def restart(ec2, web):
    ec2.stop_instances(InstanceIds=[web])
    ec2.start_instances(InstanceIds=[web])


def test_a_restart_brings_a_new_address_that_is_never_a_strangers(ec2):
    web = launch(ec2)
    first = public_ip(ec2, web)
    restart(ec2, web)
    assert public_ip(ec2, web) != first
    assert all(ip_address(a) in ip_network("198.18.0.0/15") for a in (first, public_ip(ec2, web)))


def test_an_elastic_ip_displaces_the_automatic_one_and_survives_a_stop(ec2):
    web = launch(ec2)
    automatic, elastic = public_ip(ec2, web), associate(ec2, web)
    ec2.stop_instances(InstanceIds=[web])
    assert public_ip(ec2, web) == elastic["PublicIp"]
    ec2.start_instances(InstanceIds=[web])
    ec2.disassociate_address(AssociationId=elastic["AssociationId"])
    assert public_ip(ec2, web) not in (None, automatic, elastic["PublicIp"])


def test_no_automatic_address_comes_with_a_second_interface(ec2):
    web = launch(ec2)
    extra = new_interface(ec2, instance(ec2, web)["SubnetId"])
    ec2.attach_network_interface(InstanceId=web, NetworkInterfaceId=extra, DeviceIndex=1)
    restart(ec2, web)
    assert public_ip(ec2, web) is None


def test_no_automatic_address_comes_to_an_instance_that_never_had_one(ec2):
    web = launch(ec2, NetworkInterfaces=[{"DeviceIndex": 0, "AssociatePublicIpAddress": False}])
    ec2.disassociate_address(AssociationId=associate(ec2, web)["AssociationId"])
    assert public_ip(ec2, web) is None


def test_the_launch_flag_overrides_the_subnet(ec2):
    subnet = new_subnet(ec2)
    asking = [{"DeviceIndex": 0, "SubnetId": subnet, "AssociatePublicIpAddress": True}]
    assert not public_ip(ec2, launch(ec2, SubnetId=subnet))
    assert public_ip(ec2, launch(ec2, NetworkInterfaces=asking))
    ec2.modify_subnet_attribute(SubnetId=subnet, MapPublicIpOnLaunch={"Value": True})
    assert public_ip(ec2, launch(ec2, SubnetId=subnet))


@pytest.mark.parametrize("attribute", ["EnableDnsSupport", "EnableDnsHostnames"])
def test_a_public_name_needs_both_dns_attributes(ec2, attribute):
    web = launch(ec2)
    ec2.modify_vpc_attribute(VpcId=instance(ec2, web)["VpcId"], **{attribute: {"Value": False}})
    assert instance(ec2, web)["PublicDnsName"] == ""


@pytest.mark.parametrize(
    ("region", "public", "private"),
    [
        ("us-east-1", "compute-1.amazonaws.com", "ec2.internal"),
        ("eu-west-1", "eu-west-1.compute.amazonaws.com", "eu-west-1.compute.internal"),
    ],
)
def test_names_follow_the_region(account, region, public, private):
    ec2 = account.client(region=region)
    web = instance(ec2, launch(ec2))
    assert web["PublicDnsName"] == f"ec2-{web['PublicIpAddress'].replace('.', '-')}.{public}"
    assert web["PrivateDnsName"] == f"ip-{web['PrivateIpAddress'].replace('.', '-')}.{private}"


def test_a_moved_elastic_ip_has_a_new_association(ec2):
    old, other = associate(ec2, launch(ec2)), launch(ec2)
    move = {"AllocationId": old["AllocationId"], "InstanceId": other}
    with refused("Resource.AlreadyAssociated"):
        ec2.associate_address(**move, AllowReassociation=False)
    assert ec2.associate_address(**move, AllowReassociation=True)["AssociationId"] != old["AssociationId"]
    assert public_ip(ec2, other) == old["PublicIp"]
    with refused("InvalidAssociationID.NotFound"):
        ec2.disassociate_address(AssociationId=old["AssociationId"])


def test_an_elastic_ip_in_use_is_released_only_in_the_default_vpc(ec2):
    ec2.release_address(AllocationId=associate(ec2, launch(ec2))["AllocationId"])
    assert ec2.describe_addresses()["Addresses"] == []

    vpc = new_vpc(ec2)
    new_gateway(ec2, vpc)
    address = associate(ec2, launch(ec2, SubnetId=new_subnet(ec2, vpc)))
    with refused("InvalidIPAddress.InUse"):
        ec2.release_address(AllocationId=address["AllocationId"])


def test_an_elastic_ip_needs_a_gateway(ec2):
    web = launch(ec2, SubnetId=new_subnet(ec2))
    with refused("Gateway.NotAttached"):
        associate(ec2, web)


def test_an_elastic_ip_outlives_its_instance(ec2):
    web = launch(ec2)
    address = associate(ec2, web)
    ec2.terminate_instances(InstanceIds=[web])
    (left,) = ec2.describe_addresses()["Addresses"]
    assert pick(left, "PublicIp", "AssociationId", "InstanceId") == (address["PublicIp"], None, None)


def test_a_subnet_gives_out_every_address_but_the_reserved_five(ec2):
    subnet = new_subnet(ec2, block="10.0.1.0/28")
    given = {i["PrivateIpAddress"] for i in run_instances(ec2, SubnetId=subnet, MaxCount=20)}
    assert given == {f"10.0.1.{n}" for n in range(4, 15)}
    with refused("InsufficientFreeAddressesInSubnet"):
        launch(ec2, SubnetId=subnet)


def test_a_launch_that_names_no_subnet_goes_where_it_fits(account, ec2):
    # No action makes a default subnet this small, with room for eleven.
    ec2.describe_subnets()
    cloud = account.admin("snapshot")
    subnets = sorted(cloud["regions"]["us-east-1"]["subnet"].values(), key=lambda s: s["AvailabilityZone"])
    for subnet in subnets:
        subnet["CidrBlock"] = subnet["CidrBlock"].replace("/20", "/28")
    account.admin("snapshot", cloud)

    def zones(least, most):
        return [
            i["Placement"]["AvailabilityZone"][-1] for i in run_instances(ec2, MinCount=least, MaxCount=most)
        ]

    assert zones(8, 8) == ["a"] * 8
    assert zones(4, 4) == ["b"] * 4
    assert zones(1, 3) == ["a"] * 3
    assert zones(1, 1) == ["b"]
    assert zones(1, 20) == ["c"] * 11
    with refused("InsufficientFreeAddressesInSubnet"):
        zones(12, 12)


def test_secondary_addresses_come_and_go(ec2):
    eni = new_interface(ec2, new_subnet(ec2), PrivateIpAddress="10.0.1.10")
    ec2.assign_private_ip_addresses(NetworkInterfaceId=eni, PrivateIpAddresses=["10.0.1.11", "10.0.1.12"])
    ec2.unassign_private_ip_addresses(NetworkInterfaceId=eni, PrivateIpAddresses=["10.0.1.11"])
    held = [pick(a, "PrivateIpAddress", "Primary") for a in interface(ec2, eni)["PrivateIpAddresses"]]
    assert held == [("10.0.1.10", True), ("10.0.1.12", False)]
