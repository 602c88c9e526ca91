"""Auto Scaling."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from emulator import Server
from services import populate_autoscaling
from steps import (
    IMAGE,
    ZONE,
    instance,
    instances,
    launch,
    new_subnet,
    new_vpc,
    pick,
    refused,
    state,
    tags_of,
    where,
)

WEB = {"AutoScalingGroupName": "web"}
INVALID = "ValidationError"


@pytest.fixture
def server(driftrig):
    """Many of these tests move the clock, so each has a server of its own."""
    with Server(driftrig, "--clock", "2100-06-30T00:00:00Z") as server:
        yield server


@pytest.fixture
def scaling(account):
    return account.client("autoscaling")


@pytest.fixture
def create(ec2, scaling):
    data = {"ImageId": IMAGE, "InstanceType": "t3.micro"}
    ec2.create_launch_template(LaunchTemplateName="web", LaunchTemplateData=data)
    usual = WEB | {"MinSize": 0, "MaxSize": 10, "DesiredCapacity": 2, "AvailabilityZones": [ZONE]}
    usual["LaunchTemplate"] = {"LaunchTemplateName": "web", "Version": "$Latest"}

    def create_group(**options):
        given = {name: value for name, value in (usual | options).items() if value is not None}
        scaling.create_auto_scaling_group(**given)
        return members(scaling)

    return create_group


def group(scaling):
    return scaling.describe_auto_scaling_groups(AutoScalingGroupNames=["web"])["AutoScalingGroups"][0]


def members(scaling):
    return {each["InstanceId"] for each in group(scaling)["Instances"]}


def tally(scaling, member):
    return Counter(each[member] for each in group(scaling)["Instances"])


def activities(scaling):
    pages = scaling.get_paginator("describe_scaling_activities").paginate(**WEB)
    return [each for page in pages for each in page["Activities"]]


def advance(account, duration):
    account.admin("clock", {"advance": duration})


def new_version(ec2, **data):
    ec2.create_launch_template_version(LaunchTemplateName="web", SourceVersion="1", LaunchTemplateData=data)


def test_a_group_spreads_tagged_instances_over_its_zones(ec2, scaling, create):
    tags = [{"Key": "Team", "Value": "web"}, {"Key": "Own", "Value": "1", "PropagateAtLaunch": False}]
    ids = create(DesiredCapacity=4, AvailabilityZones=[ZONE, "us-east-1b"], Tags=tags)
    assert tally(scaling, "AvailabilityZone") == {ZONE: 2, "us-east-1b": 2}
    given = tags_of(ec2, min(ids))
    assert (given["Team"], given["aws:autoscaling:groupName"], "Own" in given) == ("web", "web", False)
    assert len(scaling.describe_tags(Filters=where("propagate-at-launch", "false"))["Tags"]) == 1

    scaling.update_auto_scaling_group(**WEB, MaxSize=2)
    assert tally(scaling, "AvailabilityZone") == {ZONE: 1, "us-east-1b": 1}
    assert Counter(state(ec2, each) for each in ids) == {"running": 2, "terminated": 2}
    scaling.update_auto_scaling_group(**WEB, AvailabilityZones=["us-east-1c"])
    assert tally(scaling, "AvailabilityZone") == {"us-east-1c": 2}


@pytest.mark.parametrize("action", ["stop_instances", "terminate_instances"])
def test_an_instance_that_stops_or_ends_is_replaced(ec2, scaling, create, action):
    lost, kept = create()
    getattr(ec2, action)(InstanceIds=[lost])
    (new,) = members(scaling) - {kept}
    assert (state(ec2, lost), state(ec2, new)) == ("terminated", "running")
    assert [each["Description"].split()[-1] for each in activities(scaling)[:2]] == [new, lost]


def test_a_template_version_that_was_not_given_is_not_shown(scaling, create):
    assert len(create(LaunchTemplate={"LaunchTemplateName": "web"})) == 2
    assert "Version" not in group(scaling)["LaunchTemplate"]


def test_replacement_waits_while_it_is_suspended(account, ec2, scaling, create):
    ids = create()
    scaling.suspend_processes(**WEB, ScalingProcesses=["ReplaceUnhealthy"])
    ec2.terminate_instances(InstanceIds=[min(ids)])
    ec2.modify_instance_attribute(InstanceId=max(ids), DisableApiTermination={"Value": True})
    ec2.stop_instances(InstanceIds=[max(ids)])
    advance(account, "2h")
    assert tally(scaling, "HealthStatus") == {"Unhealthy": 2}
    scaling.resume_processes(**WEB)
    assert (len(members(scaling) - ids), state(ec2, max(ids))) == (2, "terminated")


def test_scaling_in_takes_outdated_instances_and_spares_protected_ones(ec2, scaling, create):
    protected, _ = old = create()
    new_version(ec2, InstanceType="t3.small")
    scaling.set_desired_capacity(**WEB, DesiredCapacity=3)
    new = members(scaling) - old
    scaling.set_instance_protection(**WEB, InstanceIds=[protected], ProtectedFromScaleIn=True)
    scaling.set_desired_capacity(**WEB, DesiredCapacity=2)
    assert members(scaling) == new | {protected}
    scaling.set_desired_capacity(**WEB, DesiredCapacity=0)
    assert members(scaling) == {protected}
    with refused("ResourceInUse"):
        scaling.delete_auto_scaling_group(**WEB)
    scaling.delete_auto_scaling_group(**WEB, ForceDelete=True)
    assert state(ec2, protected) == "terminated"


def test_a_launch_without_room_fails_as_an_activity_and_is_tried_again(account, ec2, scaling, create):
    subnet = new_subnet(ec2, new_vpc(ec2), "10.0.0.0/28")
    other = launch(ec2, SubnetId=subnet)
    assert len(create(AvailabilityZones=None, VPCZoneIdentifier=subnet, DesiredCapacity=11, MaxSize=11)) == 10
    assert activities(scaling)[0]["StatusCode"] == "Failed"
    ec2.terminate_instances(InstanceIds=[other])
    advance(account, "1m")
    assert len(members(scaling)) == 11


def test_a_launch_that_fails_halfway_leaves_nothing_and_spares_the_work_before_it(account, ec2, create):
    subnet = new_subnet(ec2, new_vpc(ec2), "10.0.0.0/28")
    made = create(AvailabilityZones=None, VPCZoneIdentifier=subnet, DesiredCapacity=14, MaxSize=14)
    stored = account.admin("snapshot")
    assert made == set(stored["regions"]["us-east-1"]["instance"])
    assert made == {each["InstanceId"] for each in instances(ec2, Filters=where("subnet-id", subnet))}
    assert len(ec2.describe_volumes()["Volumes"]) == len(made) == 11
    account.admin("snapshot", stored)  # a restore checks every link


def test_a_large_group_launches_in_few_calls_and_lists_every_activity(account, scaling, create):
    ids = create(DesiredCapacity=120, MaxSize=120)
    assert {each["Description"].split()[-1] for each in activities(scaling)} == ids
    assert [each["actor"] for each in account.journal() if each["action"] == "RunInstances"] == [
        "autoscaling"
    ]
    assert account.key not in json.dumps(account.admin("snapshot"))


def test_what_could_never_work_is_refused(ec2, scaling, create):
    for options in (
        {"MinSize": 3},
        {"AvailabilityZones": None},
        {"AvailabilityZones": ["mars-1a"]},
        {"VPCZoneIdentifier": "subnet-0123456789abcdef0"},
        {"LaunchTemplate": {"LaunchTemplateName": "missing"}},
        {"LaunchConfigurationName": "both"},
        {"AutoScalingGroupName": "a:b"},
        {"MaxInstanceLifetime": 60},
        {"Tags": [{"Key": "aws:mine"}]},
    ):
        with refused(INVALID):
            create(**options)
    with refused("LimitExceeded"):
        create(DesiredCapacity=10**9, MaxSize=10**9)
    new_version(ec2, KeyName="missing")
    with refused(INVALID):
        create()
    assert scaling.describe_auto_scaling_groups()["AutoScalingGroups"] == []


def test_instances_move_in_and_out(ec2, scaling, create):
    resting, leaving = create()
    scaling.enter_standby(**WEB, InstanceIds=[resting], ShouldDecrementDesiredCapacity=True)
    scaling.detach_instances(**WEB, InstanceIds=[leaving], ShouldDecrementDesiredCapacity=False)
    assert tally(scaling, "LifecycleState") == {"Standby": 1, "InService": 1}
    assert "aws:autoscaling:groupName" not in tags_of(ec2, leaving)
    scaling.exit_standby(**WEB, InstanceIds=[resting])
    scaling.attach_instances(**WEB, InstanceIds=[leaving])
    assert tally(scaling, "LifecycleState") == {"InService": 3}
    scaling.terminate_instance_in_auto_scaling_group(InstanceId=leaving, ShouldDecrementDesiredCapacity=True)
    assert (group(scaling)["DesiredCapacity"], state(ec2, leaving)) == (2, "terminated")


def test_instances_are_replaced_at_their_greatest_age(account, scaling, create):
    ids = create(MaxInstanceLifetime=86400)
    advance(account, "23h")
    assert members(scaling) == ids
    advance(account, "2h")
    assert len(members(scaling) - ids) == 2


def test_policies_change_the_capacity_within_its_bounds(scaling, create):
    create()
    half = {"AdjustmentType": "PercentChangeInCapacity", "ScalingAdjustment": 50}
    arn = scaling.put_scaling_policy(**WEB, PolicyName="half", **half)["PolicyARN"]
    scaling.execute_policy(PolicyName=arn)
    assert len(members(scaling)) == 3
    with refused("ScalingActivityInProgress"):
        scaling.execute_policy(PolicyName=arn, HonorCooldown=True)

    policy = WEB | {"PolicyName": "steps", "PolicyType": "StepScaling", "AdjustmentType": "ChangeInCapacity"}
    low = {"MetricIntervalLowerBound": 0, "MetricIntervalUpperBound": 10, "ScalingAdjustment": 1}
    high = {"MetricIntervalLowerBound": 10, "ScalingAdjustment": 20}
    with refused(INVALID):
        scaling.put_scaling_policy(**policy, StepAdjustments=[low, high | {"MetricIntervalLowerBound": 11}])
    scaling.put_scaling_policy(**policy, StepAdjustments=[low, high])
    scaling.execute_policy(**WEB, PolicyName="steps", MetricValue=60, BreachThreshold=50)
    assert len(members(scaling)) == 10


def schedules(scaling):
    return scaling.describe_scheduled_actions(**WEB)["ScheduledUpdateGroupActions"]


@pytest.mark.parametrize(
    ("recurrence", "zone", "following"),
    [
        ("*/20 9-17 * * *", "Etc/UTC", "2100-07-01 09:00"),
        ("30 8 * * mon", "Europe/Paris", "2100-07-05 06:30"),
        ("0 0 15 * 7", "Etc/UTC", "2100-07-04 00:00"),
        ("0 12 29 FEB *", "Asia/Kolkata", "2104-02-29 06:30"),
    ],
)
def test_a_schedule_runs_and_its_start_moves_on(account, scaling, recurrence, zone, following):
    start = datetime(2100, 7, 1, tzinfo=UTC)
    populate_autoscaling(scaling)
    when = {"StartTime": start, "Recurrence": recurrence, "TimeZone": zone}
    scaling.put_scheduled_update_group_action(**WEB, ScheduledActionName="web", MinSize=3, **when)
    advance(account, "1d")
    assert len(members(scaling)) == 3
    assert f"{schedules(scaling)[0]['StartTime']:%F %R}" == following


def test_a_schedule_that_has_run_its_course_is_gone(account, scaling, create):
    create()
    once = WEB | {"ScheduledActionName": "once", "DesiredCapacity": 4}
    now = datetime.fromisoformat(account.admin("clock")["now"])
    for wrong in (
        {"StartTime": now - timedelta(hours=1)},
        {"Recurrence": "60 * * * *"},
        {"Recurrence": "0 0 30 2 *"},
        {"Recurrence": "0 0 * * *", "TimeZone": "Europe/Nowhere"},
    ):
        with refused(INVALID):
            scaling.put_scheduled_update_group_action(**once, **wrong)
    scaling.put_scheduled_update_group_action(**once, StartTime=now + timedelta(hours=1))
    advance(account, "2h")
    assert (len(members(scaling)), schedules(scaling)) == (4, [])


def test_hooks_hold_instances_while_passing_states_last(account, scaling):
    account.admin("clock", {"settle": "1m"})
    populate_autoscaling(scaling)
    scaling.set_desired_capacity(**WEB, DesiredCapacity=2)
    assert tally(scaling, "LifecycleState") == {"Pending": 2}
    advance(account, "2m")
    assert tally(scaling, "LifecycleState") == {"Pending:Wait": 2}
    ready, late = members(scaling)
    answer = {"LifecycleHookName": "web", "LifecycleActionResult": "CONTINUE"}
    scaling.complete_lifecycle_action(**WEB, **answer, InstanceId=ready)
    advance(account, "1h")
    assert members(scaling) & {ready, late} == {ready}
    assert tally(scaling, "LifecycleState")["InService"] == 1


def latest_refresh(scaling):
    return scaling.describe_instance_refreshes(**WEB)["InstanceRefreshes"][0]


def test_a_refresh_replaces_instances_and_waits_for_protected_ones(ec2, scaling, create):
    protected, _ = create()
    scaling.set_instance_protection(**WEB, InstanceIds=[protected], ProtectedFromScaleIn=True)
    new_version(ec2, InstanceType="t3.small")
    scaling.start_instance_refresh(**WEB)
    assert pick(latest_refresh(scaling), "Status", "PercentageComplete") == ("InProgress", 50)
    with refused("InstanceRefreshInProgress"):
        scaling.start_instance_refresh(**WEB)
    scaling.cancel_instance_refresh(**WEB)

    fresh = members(scaling) - {protected}
    preferences = {"SkipMatching": True, "ScaleInProtectedInstances": "Refresh"}
    scaling.start_instance_refresh(**WEB, Preferences=preferences)
    assert latest_refresh(scaling)["Status"] == "Successful"
    assert (tally(scaling, "InstanceType"), fresh < members(scaling)) == ({"t3.small": 2}, True)

    new_version(ec2, KeyName="missing")
    scaling.start_instance_refresh(**WEB)
    assert (latest_refresh(scaling)["Status"], len(members(scaling))) == ("Failed", 1)


def test_target_groups_follow_the_group(account, ec2, scaling, create):
    elbv2, vpc = account.client("elbv2"), ec2.describe_vpcs()["Vpcs"][0]["VpcId"]

    def target_group(name, **options):
        made = elbv2.create_target_group(Name=name, Protocol="HTTP", Port=80, VpcId=vpc, **options)
        return made["TargetGroups"][0]["TargetGroupArn"]

    def targets(arn):
        found = elbv2.describe_target_health(TargetGroupArn=arn)["TargetHealthDescriptions"]
        return {each["Target"]["Id"] for each in found}

    first, second = target_group("first"), target_group("second")
    for wrong in target_group("addresses", TargetType="ip"), first.replace("first", "missing"):
        with refused(INVALID):
            create(TargetGroupARNs=[wrong])
    ids = create(TargetGroupARNs=[first])
    scaling.attach_traffic_sources(**WEB, TrafficSources=[{"Identifier": second}])
    ec2.stop_instances(InstanceIds=[min(ids)])
    assert targets(first) == targets(second) == members(scaling) != ids

    account.driftrig("console", "detach-target-group", group(scaling)["AutoScalingGroupARN"], "first")
    assert (targets(first), group(scaling)["TargetGroupARNs"]) == (set(), [second])
    elbv2.delete_target_group(TargetGroupArn=second)
    scaling.set_desired_capacity(**WEB, DesiredCapacity=3)
    assert [each["StatusCode"] for each in activities(scaling)[:2]] == ["Successful", "Failed"]


def test_a_mixed_group_fills_up_with_spot_and_replaces_what_is_interrupted(account, ec2, scaling, create):
    policy = {
        "LaunchTemplate": {"LaunchTemplateSpecification": {"LaunchTemplateName": "web"}},
        "InstancesDistribution": {"OnDemandBaseCapacity": 1, "OnDemandPercentageAboveBaseCapacity": 25},
    }

    def spot():
        return {each for each in members(scaling) if "InstanceLifecycle" in instance(ec2, each)}

    create(LaunchTemplate=None, MixedInstancesPolicy=policy, DesiredCapacity=5)
    before = spot()
    account.driftrig("console", "interrupt", min(before))
    assert (len(before), len(spot()), len(spot() & before)) == (3, 3, 2)


def test_nobody_is_told_to_import_what_a_group_launched(account, ec2, create):
    new_version(ec2, BlockDeviceMappings=[{"DeviceName": "/dev/sdf", "Ebs": {"VolumeSize": 10}}])
    create()
    offered = {each["type"] for each in account.admin("importable")["importable"]}
    assert offered == {"aws_autoscaling_group", "aws_launch_template"}


def test_a_launch_configuration_in_use_stays(scaling):
    populate_autoscaling(scaling)
    with refused("ResourceInUse"):
        scaling.delete_launch_configuration(LaunchConfigurationName="web")


def test_the_console_tags_a_group_and_aws_scales_it(account, scaling, create):
    ids = create()
    for words in ("tag web A=1 B=2", "untag web A", "scale-out web", "replace-instance web"):
        verb, _, *rest = words.split()
        account.driftrig("console", verb, group(scaling)["AutoScalingGroupARN"], *rest)
    assert [each["Key"] for each in group(scaling)["Tags"]] == ["B"]
    assert (len(members(scaling)), len(members(scaling) & ids)) == (3, 1)
    assert account.journal()[-1]["actor"] == "aws"
