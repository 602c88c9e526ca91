import base64

import pytest
from steps import instance, launch, new_group, refused, root_volume, volume


def attribute(ec2, web, name):
    reply = ec2.describe_instance_attribute(InstanceId=web, Attribute=name)
    return reply[{"kernel": "KernelId", "ramdisk": "RamdiskId"}.get(name, name[0].upper() + name[1:])][
        "Value"
    ]


def modify(ec2, web, name, value):
    ec2.modify_instance_attribute(InstanceId=web, **{name[0].upper() + name[1:]: {"Value": value}})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("instanceType", "c3.large"),
        ("kernel", "aki-12345678"),
        ("ramdisk", "ari-12345678"),
        ("ebsOptimized", True),
        ("enaSupport", False),
        ("sriovNetSupport", "simple"),
    ],
)
def test_some_attributes_need_a_stopped_instance(ec2, name, value):
    web = launch(ec2)
    with refused("IncorrectInstanceState"):
        modify(ec2, web, name, value)
    ec2.stop_instances(InstanceIds=[web])
    modify(ec2, web, name, value)
    assert attribute(ec2, web, name) == value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("disableApiTermination", True),
        ("disableApiStop", True),
        ("instanceInitiatedShutdownBehavior", "terminate"),
        ("sourceDestCheck", False),
    ],
)
def test_others_change_while_it_runs(ec2, name, value):
    web = launch(ec2)
    assert attribute(ec2, web, name) != value
    modify(ec2, web, name, value)
    assert attribute(ec2, web, name) == value


def test_a_call_changes_one_attribute(ec2):
    on = {"Value": True}
    with refused("InvalidParameterCombination"):
        ec2.modify_instance_attribute(InstanceId=launch(ec2), DisableApiStop=on, SourceDestCheck=on)


def test_an_unknown_type_is_refused(ec2):
    web = launch(ec2)
    ec2.stop_instances(InstanceIds=[web])
    with refused("InvalidInstanceAttributeValue"):
        modify(ec2, web, "instanceType", "t3.colossal")


def test_user_data_is_base64_once(ec2):
    web = launch(ec2, UserData="#!/bin/sh\n")
    assert base64.b64decode(attribute(ec2, web, "userData")) == b"#!/bin/sh\n"
    with refused("IncorrectInstanceState"):
        modify(ec2, web, "userData", b"\x00\xff")
    ec2.stop_instances(InstanceIds=[web])
    modify(ec2, web, "userData", b"\x00\xff")
    assert base64.b64decode(attribute(ec2, web, "userData")) == b"\x00\xff"


def test_groups_replace_the_whole_set(ec2):
    web, new = launch(ec2), new_group(ec2)
    ec2.modify_instance_attribute(InstanceId=web, Groups=[new])
    assert instance(ec2, web)["SecurityGroups"] == [{"GroupId": new, "GroupName": "web"}]
    with refused("InvalidParameterCombination"):
        ec2.modify_instance_attribute(InstanceId=web, Groups=[])


def test_a_root_volume_can_be_told_to_outlive_its_instance(ec2):
    web = launch(ec2)
    root, device = root_volume(ec2, web), instance(ec2, web)["RootDeviceName"]
    mapping = {"DeviceName": device, "Ebs": {"DeleteOnTermination": False}}
    ec2.modify_instance_attribute(InstanceId=web, BlockDeviceMappings=[mapping])
    ec2.terminate_instances(InstanceIds=[web])
    assert volume(ec2, root)["State"] == "available"


def test_stop_protection_also_blocks_terminate(ec2):
    web = launch(ec2, DisableApiStop=True)
    for action in ec2.stop_instances, ec2.terminate_instances:
        with refused("OperationNotPermitted"):
            action(InstanceIds=[web])


def test_options_with_actions_of_their_own_are_read_back(ec2):
    web = launch(ec2, InstanceType="t3.xlarge")
    ec2.monitor_instances(InstanceIds=[web])
    ec2.stop_instances(InstanceIds=[web])
    ec2.modify_instance_metadata_options(InstanceId=web, HttpTokens="required")
    ec2.modify_instance_maintenance_options(InstanceId=web, AutoRecovery="disabled")
    ec2.modify_instance_cpu_options(InstanceId=web, CoreCount=1, ThreadsPerCore=1)
    ec2.modify_private_dns_name_options(InstanceId=web, PrivateDnsHostnameType="resource-name")
    credits = [{"InstanceId": web, "CpuCredits": "standard"}]
    ec2.modify_instance_credit_specification(InstanceCreditSpecifications=credits)

    found = instance(ec2, web)
    assert found["Monitoring"]["State"] == "enabled"
    assert found["MetadataOptions"]["HttpTokens"] == "required"
    assert found["MaintenanceOptions"]["AutoRecovery"] == "disabled"
    assert found["CpuOptions"] == {"CoreCount": 1, "ThreadsPerCore": 1}
    assert found["PrivateDnsName"] == f"{web}.ec2.internal"
    assert (
        ec2.describe_instance_credit_specifications(InstanceIds=[web])["InstanceCreditSpecifications"]
        == credits
    )
