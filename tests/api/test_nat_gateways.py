import pytest
from emulator import Account, Server
from steps import (
    interface,
    new_gateway,
    new_interface,
    new_subnet,
    new_table,
    new_vpc,
    pick,
    refused,
    tagged,
    where,
)


@pytest.fixture
def vpc(ec2):
    vpc = new_vpc(ec2)
    new_gateway(ec2, vpc)
    return vpc


@pytest.fixture
def subnet(ec2, vpc):
    return new_subnet(ec2, vpc)


def allocate(ec2):
    return ec2.allocate_address()["AllocationId"]


def create(ec2, subnet, **options):
    kind = {} if "AllocationId" in options else {"ConnectivityType": "private"}
    return ec2.create_nat_gateway(SubnetId=subnet, **kind | options)["NatGateway"]["NatGatewayId"]


def nat(ec2, gateway):
    return ec2.describe_nat_gateways(NatGatewayIds=[gateway])["NatGateways"][0]


def private_ips(ec2, gateway):
    return [address["PrivateIp"] for address in nat(ec2, gateway)["NatGatewayAddresses"]]


def test_a_public_gateway_holds_its_address_on_an_interface_that_aws_manages(ec2, subnet):
    allocation = allocate(ec2)
    gateway = create(ec2, subnet, AllocationId=allocation, **tagged("natgateway", Name="out"))
    (found,) = ec2.describe_nat_gateways(Filters=where("tag:Name", "out"))["NatGateways"]
    assert pick(found, "NatGatewayId", "State", "ConnectivityType") == (gateway, "available", "public")

    (held,) = found["NatGatewayAddresses"]
    (address,) = ec2.describe_addresses()["Addresses"]
    shared = "AllocationId", "AssociationId", "PublicIp", "NetworkInterfaceId"
    assert pick(held, *shared) == pick(address, *shared)
    managed = interface(ec2, held["NetworkInterfaceId"])
    assert pick(managed, "InterfaceType", "RequesterManaged", "Groups") == ("nat_gateway", True, [])

    with refused("DependencyViolation"):
        ec2.delete_subnet(SubnetId=subnet)
    with refused("InvalidIPAddress.InUse"):
        ec2.release_address(AllocationId=allocation)
    with refused("OperationNotPermitted"):
        ec2.disassociate_address(AssociationId=held["AssociationId"])
    with refused("OperationNotPermitted"):
        ec2.detach_network_interface(AttachmentId=managed["Attachment"]["AttachmentId"])


def test_a_deleted_gateway_frees_everything_and_leaves_a_blackhole(ec2, vpc, subnet):
    allocation = allocate(ec2)
    gateway = create(ec2, subnet, AllocationId=allocation)
    table = new_table(ec2, vpc)
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)

    def route():
        routes = ec2.describe_route_tables(RouteTableIds=[table])["RouteTables"][0]["Routes"]
        return pick(routes[-1], "NatGatewayId", "GatewayId", "State")

    assert route() == (gateway, None, "active")
    ec2.delete_nat_gateway(NatGatewayId=gateway)
    assert route() == (gateway, None, "blackhole")
    assert nat(ec2, gateway)["NatGatewayAddresses"][0]["AllocationId"] == allocation
    with refused("InvalidNatGatewayID.NotFound"):
        ec2.create_route(RouteTableId=table, DestinationCidrBlock="8.0.0.0/8", NatGatewayId=gateway)
    ec2.release_address(AllocationId=allocation)
    ec2.delete_subnet(SubnetId=subnet)


def test_states_follow_the_clock_and_a_deleted_gateway_is_listed_for_an_hour(driftrig):
    with Server(driftrig, "--settle", "30") as server:
        account = Account(server)
        ec2 = account.client()
        gateway = create(ec2, new_subnet(ec2))

        def state_after(seconds):
            if seconds:
                account.admin("clock", {"advance": seconds})
            return nat(ec2, gateway)["State"]

        assert [state_after(0), state_after(30)] == ["pending", "available"]
        ec2.delete_nat_gateway(NatGatewayId=gateway)
        assert [state_after(0), state_after(30), state_after(3599)] == ["deleting", "deleted", "deleted"]
        with refused("NatGatewayNotFound"):
            state_after(1)


def test_a_public_gateway_fails_without_an_internet_gateway(ec2):
    gateway = create(ec2, new_subnet(ec2), AllocationId=allocate(ec2))
    assert pick(nat(ec2, gateway), "State", "FailureCode") == ("failed", "Gateway.NotAttached")
    assert "AssociationId" not in ec2.describe_addresses()["Addresses"][0]
    assert ec2.describe_network_interfaces()["NetworkInterfaces"] == []


def test_a_gateway_fails_rather_than_take_an_address_in_use(ec2, subnet):
    allocation, holder = allocate(ec2), new_interface(ec2, subnet)
    ec2.associate_address(AllocationId=allocation, NetworkInterfaceId=holder)
    gateway = create(ec2, subnet, AllocationId=allocation)
    assert pick(nat(ec2, gateway), "State", "FailureCode") == ("failed", "Resource.AlreadyAssociated")
    assert ec2.describe_addresses()["Addresses"][0]["NetworkInterfaceId"] == holder


def test_secondary_elastic_ips_come_and_go_with_private_addresses(ec2, subnet):
    first = {"AllocationId": allocate(ec2), "PrivateIpAddress": "10.0.1.10"}
    second = {"SecondaryAllocationIds": [allocate(ec2)], "SecondaryPrivateIpAddresses": ["10.0.1.11"]}
    gateway = create(ec2, subnet, **first, **second)
    ec2.associate_nat_gateway_address(
        NatGatewayId=gateway, AllocationIds=[allocate(ec2)], PrivateIpAddresses=["10.0.1.12"]
    )
    primary, secondary, _ = (a["AssociationId"] for a in nat(ec2, gateway)["NatGatewayAddresses"])
    with refused("InvalidParameterValue"):
        ec2.disassociate_nat_gateway_address(NatGatewayId=gateway, AssociationIds=[primary])
    ec2.disassociate_nat_gateway_address(NatGatewayId=gateway, AssociationIds=[secondary])
    assert private_ips(ec2, gateway) == ["10.0.1.10", "10.0.1.12"]
    ec2.release_address(AllocationId=second["SecondaryAllocationIds"][0])


def test_a_private_gateway_takes_private_addresses_only(ec2, subnet):
    gateway = create(ec2, subnet, SecondaryPrivateIpAddressCount=2)
    primary, *others = private_ips(ec2, gateway)
    ec2.unassign_private_nat_gateway_address(NatGatewayId=gateway, PrivateIpAddresses=others)
    ec2.assign_private_nat_gateway_address(NatGatewayId=gateway, PrivateIpAddresses=others[1:])
    assert private_ips(ec2, gateway) == [primary, others[1]]
    with refused("InvalidParameterValue"):
        ec2.associate_nat_gateway_address(NatGatewayId=gateway, AllocationIds=[allocate(ec2)])
    with refused("InvalidParameterCombination"):
        create(ec2, subnet, ConnectivityType="private", AllocationId=allocate(ec2))
    with refused("MissingParameter"):
        create(ec2, subnet, ConnectivityType="public")


def test_a_repeated_token_makes_no_second_gateway(ec2, subnet):
    assert create(ec2, subnet, ClientToken="once") == create(ec2, subnet, ClientToken="once")
    with refused("IdempotentParameterMismatch"):
        create(ec2, subnet, ClientToken="once", PrivateIpAddress="10.0.1.9")
