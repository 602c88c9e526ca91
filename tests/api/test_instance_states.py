from steps import (
    ZONE,
    instance,
    instances,
    launch,
    new_interface,
    new_subnet,
    new_volume,
    pick,
    refused,
    run_instances,
    state,
)


def move(reply, member):
    change = reply[member][0]
    return pick(change["PreviousState"], "Code", "Name") + pick(change["CurrentState"], "Code", "Name")


def test_replies_carry_the_passing_state_and_the_true_previous_one(ec2):
    ids = {"InstanceIds": [launch(ec2)]}
    assert move(ec2.start_instances(**ids), "StartingInstances") == (16, "running", 16, "running")
    assert move(ec2.stop_instances(**ids), "StoppingInstances") == (16, "running", 64, "stopping")
    assert move(ec2.stop_instances(**ids), "StoppingInstances") == (80, "stopped", 80, "stopped")
    assert move(ec2.start_instances(**ids), "StartingInstances") == (80, "stopped", 0, "pending")
    assert move(ec2.terminate_instances(**ids), "TerminatingInstances") == (
        16,
        "running",
        32,
        "shutting-down",
    )
    assert move(ec2.terminate_instances(**ids), "TerminatingInstances") == (
        48,
        "terminated",
        48,
        "terminated",
    )


def test_a_terminated_instance_refuses_start_and_stop_and_ignores_reboot(ec2):
    web = launch(ec2)
    ec2.terminate_instances(InstanceIds=[web])
    for action in ec2.start_instances, ec2.stop_instances:
        with refused("IncorrectInstanceState"):
            action(InstanceIds=[web])
    ec2.reboot_instances(InstanceIds=[web])
    assert state(ec2, web) == "terminated"


def test_a_stopped_instance_cannot_reboot(ec2):
    web = launch(ec2)
    ec2.stop_instances(InstanceIds=[web])
    with refused("IncorrectState"):
        ec2.reboot_instances(InstanceIds=[web])


def test_one_bad_id_spares_every_instance(ec2):
    web = launch(ec2)
    with refused("InvalidInstanceID.NotFound"):
        ec2.terminate_instances(InstanceIds=[web, "i-00000000"])
    assert state(ec2, web) == "running"


def test_a_protected_instance_spares_only_its_own_zone(ec2):
    guarded = launch(ec2, DisableApiTermination=True, Placement={"AvailabilityZone": ZONE})
    near = launch(ec2, Placement={"AvailabilityZone": ZONE})
    far = launch(ec2, Placement={"AvailabilityZone": "us-east-1b"})
    with refused("OperationNotPermitted"):
        ec2.terminate_instances(InstanceIds=[guarded, near, far])
    assert [state(ec2, i) for i in (guarded, near, far)] == ["running", "running", "terminated"]


def test_status_lists_only_running_instances_unless_asked(ec2):
    running, stopped = launch(ec2), launch(ec2)
    ec2.stop_instances(InstanceIds=[stopped])
    assert [s["InstanceId"] for s in ec2.describe_instance_status()["InstanceStatuses"]] == [running]
    assert len(ec2.describe_instance_status(IncludeAllInstances=True)["InstanceStatuses"]) == 2


def test_the_launch_reply_shows_an_instance_that_is_not_ready(ec2):
    (new,) = run_instances(ec2)
    assert new["State"] == {"Code": 0, "Name": "pending"}
    assert new["PrivateDnsName"] == f"ip-{new['PrivateIpAddress'].replace('.', '-')}.ec2.internal"
    assert pick(new, "BlockDeviceMappings", "PublicDnsName", "StateTransitionReason") == ([], "", "")
    assert new["NetworkInterfaces"][0]["Attachment"]["Status"] == "attaching"


def test_instances_launched_together_share_a_reservation(ec2):
    run_instances(ec2, MinCount=2, MaxCount=3)
    (reservation,) = ec2.describe_instances()["Reservations"]
    assert [i["AmiLaunchIndex"] for i in reservation["Instances"]] == [0, 1, 2]
    assert len({i["PrivateIpAddress"] for i in reservation["Instances"]}) == 3


def test_stop_takes_only_the_public_address_and_start_clears_the_reasons(ec2):
    web = launch(ec2)
    before = instance(ec2, web)
    ec2.stop_instances(InstanceIds=[web])
    after = instance(ec2, web)
    assert pick(after, "PublicIpAddress", "PublicDnsName") == (None, "")
    assert "Association" not in after["NetworkInterfaces"][0]
    kept = "PrivateIpAddress", "PrivateDnsName", "SubnetId", "VpcId", "SecurityGroups", "BlockDeviceMappings"
    assert pick(after, *kept) == pick(before, *kept)
    assert after["BlockDeviceMappings"][0]["Ebs"]["Status"] == "attached"
    assert after["StateTransitionReason"] == "User initiated (2025-01-31 09:00:00 GMT)"
    assert after["StateReason"]["Code"] == "Client.UserInitiatedShutdown"

    ec2.start_instances(InstanceIds=[web])
    assert pick(instance(ec2, web), "StateReason", "StateTransitionReason") == (None, "")


def test_terminate_leaves_a_husk(ec2):
    ec2.create_key_pair(KeyName="mine", KeyType="ed25519")
    web = launch(ec2, KeyName="mine")
    before = instance(ec2, web)
    ec2.terminate_instances(InstanceIds=[web])
    after = instance(ec2, web)
    assert not {"PublicIpAddress", "PrivateIpAddress", "SubnetId", "VpcId"} & set(after)
    assert pick(after, "PublicDnsName", "PrivateDnsName") == ("", "")
    assert pick(after, "NetworkInterfaces", "BlockDeviceMappings", "SecurityGroups") == ([], [], [])
    kept = "ImageId", "InstanceType", "KeyName", "Placement", "RootDeviceName"
    assert pick(after, *kept) == pick(before, *kept)
    assert after["StateReason"]["Message"] == "Client.UserInitiatedShutdown: User initiated shutdown"


def test_terminate_deletes_only_what_is_marked(ec2):
    subnet = new_subnet(ec2)
    web, disk, extra = launch(ec2, SubnetId=subnet), new_volume(ec2), new_interface(ec2, subnet)
    ec2.attach_volume(InstanceId=web, VolumeId=disk, Device="/dev/sdf")
    ec2.attach_network_interface(InstanceId=web, NetworkInterfaceId=extra, DeviceIndex=1)
    ec2.terminate_instances(InstanceIds=[web])
    assert [pick(v, "VolumeId", "State") for v in ec2.describe_volumes()["Volumes"]] == [(disk, "available")]
    (left,) = ec2.describe_network_interfaces()["NetworkInterfaces"]
    assert pick(left, "NetworkInterfaceId", "Status") == (extra, "available")


def test_launch_time_is_the_latest_start(alone):
    ec2 = alone.client()
    web = launch(ec2)
    first = instance(ec2, web)["LaunchTime"]
    ec2.stop_instances(InstanceIds=[web])
    alone.admin("clock", {"advance": 90})
    ec2.start_instances(InstanceIds=[web])
    assert (instance(ec2, web)["LaunchTime"] - first).total_seconds() == 90


def test_a_terminated_instance_is_listed_for_an_hour_and_then_is_an_empty_answer(alone):
    ec2 = alone.client()
    web = launch(ec2)
    ec2.terminate_instances(InstanceIds=[web])
    alone.admin("clock", {"advance": 3599})
    assert state(ec2, web) == "terminated"
    alone.admin("clock", {"advance": 2})
    assert instances(ec2, InstanceIds=[web]) == instances(ec2) == []
