"""Who changed it: CloudTrail's LookupEvents, and `driftrig log`."""

import json
import subprocess

import pytest
from steps import launch, new_vpc, refused, tagged


def attribute(key, value):
    return {"AttributeKey": key, "AttributeValue": value}


def names(trail, **options):
    return [event["EventName"] for event in trail.lookup_events(**options)["Events"]]


@pytest.fixture
def trail(account):
    return account.client("cloudtrail")


@pytest.fixture
def web(account, ec2):
    new_vpc(ec2)
    web = launch(ec2, **tagged("instance", Name="web"))
    account.driftrig("console", "--as", "alice", "stop", web)
    return web


def test_a_change_by_hand_is_marked_as_aws_marks_it(trail, web):
    stop, run = trail.lookup_events(LookupAttributes=[attribute("ResourceName", web)])["Events"]
    assert (stop["EventName"], stop["Username"]) == ("StopInstances", "alice")
    assert {"ResourceType": "AWS::EC2::Instance", "ResourceName": web} in stop["Resources"]
    record = json.loads(stop["CloudTrailEvent"])
    assert record["sessionCredentialFromConsole"] == "true"
    assert (record["eventSource"], record["readOnly"]) == ("ec2.amazonaws.com", False)
    assert record["requestParameters"] == {"instanceIds": [web]}
    assert "sessionCredentialFromConsole" not in json.loads(run["CloudTrailEvent"])


def test_lookups_filter_and_page_newest_first(account, trail, web):
    assert names(trail, LookupAttributes=[attribute("Username", "alice")]) == ["StopInstances"]
    assert names(trail, LookupAttributes=[attribute("ResourceType", "AWS::EC2::VPC")]) == ["CreateVpc"]
    pages = trail.get_paginator("lookup_events").paginate(PaginationConfig={"PageSize": 2})
    paged = [[event["EventName"] for event in page["Events"]] for page in pages]
    assert paged == [["StopInstances", "RunInstances"], ["CreateVpc"]]
    assert names(account.client("cloudtrail", "eu-west-1")) == []
    account.driftrig("reset")
    assert names(trail) == []


def test_a_refusal_is_an_event_with_its_code(ec2, trail):
    with refused("InvalidVpcID.NotFound"):
        ec2.delete_vpc(VpcId="vpc-12345678")
    (event,) = trail.lookup_events()["Events"]
    assert json.loads(event["CloudTrailEvent"])["errorCode"] == "Client.InvalidVpcID.NotFound"


def test_times_are_inclusive_and_history_lasts_90_days(alone):
    ec2, trail = alone.client(), alone.client("cloudtrail")
    new_vpc(ec2)
    later = alone.admin("clock", {"advance": "1d"})["now"]
    launch(ec2)
    assert names(trail, StartTime=later, EndTime=later) == ["RunInstances"]
    assert names(trail, EndTime="2025-01-31T09:00:00Z") == ["CreateVpc"]
    alone.admin("clock", {"advance": "90d"})
    assert names(trail) == ["RunInstances"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"LookupAttributes": [attribute("Username", "a")] * 2}, "InvalidLookupAttributesException"),
        ({"MaxResults": 51}, "InvalidMaxResultsException"),
        ({"NextToken": "mine"}, "InvalidNextTokenException"),
        ({"StartTime": 2000, "EndTime": 1000}, "InvalidTimeRangeException"),
    ],
)
def test_a_bad_lookup_is_refused(trail, options, code):
    with refused(code):
        trail.lookup_events(**options)


def test_the_log_filters_by_resource_and_actor(account, web):
    def actions(*options):
        return [
            e["action"] for e in json.loads(account.driftrig("log", "--json", *options).stdout)["entries"]
        ]

    assert actions("--resource", web) == actions("--resource", "web") == ["RunInstances", "StopInstances"]
    assert actions("--actor", "boto3") == ["CreateVpc", "RunInstances"]
    assert actions("--actor", "boto3", "--resource", web) == ["RunInstances"]


def test_the_log_follows(account, driftrig, web):
    command = [driftrig, "log", "--follow", "--json", "--actor", "alice"]
    with subprocess.Popen(command, env=account.environment(), stdout=subprocess.PIPE) as log:
        try:
            assert json.loads(log.stdout.readline())["action"] == "StopInstances"
            account.driftrig("console", "--as", "bob", "start", web)
            account.driftrig("console", "--as", "alice", "terminate", web)
            assert json.loads(log.stdout.readline())["action"] == "TerminateInstances"
        finally:
            log.terminate()
