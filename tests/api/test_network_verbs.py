"""The console verbs for routes, interfaces, groups and Elastic IPs."""

from steps import instance, launch, new_gateway, new_group, new_subnet, new_vpc, tagged, where


def addresses(ec2):
    return ec2.describe_addresses()["Addresses"]


def test_a_subnet_gets_a_table_and_the_table_a_route(account, ec2):
    vpc = new_vpc(ec2)
    subnet, gateway = new_subnet(ec2, vpc), new_gateway(ec2, vpc)

    def table():
        (found,) = ec2.describe_route_tables(Filters=where("association.subnet-id", subnet))["RouteTables"]
        return found

    account.driftrig("console", "set-route-table", subnet, "new")
    first = table()["RouteTableId"]
    named = ec2.create_route_table(VpcId=vpc, **tagged("route-table", Name="other"))["RouteTable"]
    account.driftrig("console", "set-route-table", subnet, "other")
    assert table()["RouteTableId"] == named["RouteTableId"] != first

    account.driftrig("console", "add-route", "other", "0.0.0.0/0", gateway)
    account.driftrig("console", "add-route", "other", "::/0", launch(ec2, SubnetId=subnet))
    account.driftrig("console", "delete-route", "other", "::/0")
    assert [route["GatewayId"] for route in table()["Routes"]] == ["local", gateway]


def test_a_second_target_must_be_in_the_same_region(account, ec2):
    elsewhere = new_group(account.client(region="eu-west-1"))
    assert "eu-west-1" in account.driftrig("console", "set-groups", launch(ec2), elsewhere, status=1).stderr


def test_an_elastic_ip_is_allocated_moved_and_disassociated(account, ec2):
    first, second = launch(ec2), launch(ec2)
    account.driftrig("console", "associate-address", first)
    (address,) = addresses(ec2)
    assert address["InstanceId"] == first
    account.driftrig("console", "associate-address", second, address["AllocationId"])
    assert instance(ec2, second)["PublicIpAddress"] == address["PublicIp"]
    assert "no Elastic IP" in account.driftrig("console", "disassociate-address", first, status=1).stderr
    account.driftrig("console", "disassociate-address", second)
    assert "AssociationId" not in addresses(ec2)[0]


def test_a_refused_association_leaves_no_address_behind(account, ec2):
    isolated = launch(ec2, SubnetId=new_subnet(ec2))
    assert "internet gateway" in account.driftrig("console", "associate-address", isolated, status=1).stderr
    assert addresses(ec2) == []


def test_groups_are_replaced_by_name(account, ec2):
    host, groups = launch(ec2), {new_group(ec2, "one"), new_group(ec2, "two")}
    account.driftrig("console", "set-groups", host, "one", "two")
    assert {each["GroupId"] for each in instance(ec2, host)["SecurityGroups"]} == groups


def test_an_added_interface_has_its_name(account, ec2):
    subnet = new_subnet(ec2)
    account.driftrig("console", "add-interface", subnet, "stray")
    (found,) = ec2.describe_network_interfaces(Filters=where("tag:Name", "stray"))["NetworkInterfaces"]
    assert found["SubnetId"] == subnet
