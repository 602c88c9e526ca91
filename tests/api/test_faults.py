"""Injected faults, and changes by hand that an API call sets off."""

import select
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from botocore.exceptions import ConnectionClosedError
from emulator import Account, Server
from reply_check import check_reply
from steps import instances, launch, new_vpc, refused, state, tagged, tags_of, where


@pytest.fixture
def ec2(account):
    """A client that takes a 5xx, which only a fault may cause."""
    client = account.client()
    client.meta.events.unregister("after-call", check_reply)
    return client


def test_an_error_meets_the_next_matching_calls_of_one_account(account, ec2, server):
    assert instances(ec2) == []
    account.driftrig("fault", "error", "Run*", "InsufficientInstanceCapacity", "--count", "2")
    assert "the next 2 of Run*" in account.driftrig("fault", "list").stdout
    launch(Account(server, "999999999999").client())
    for _ in range(2):
        with refused("InsufficientInstanceCapacity", 500):
            launch(ec2, ClientToken="retried")
        assert instances(ec2) == []
    launch(ec2)
    faulted, retried = account.journal()[-2:]
    assert (faulted["fault"], faulted["repeats"], retried.get("fault")) == ("error", 1, None)
    assert account.admin("faults") == {"faults": []}


def test_each_protocol_throttles_in_its_own_words(account, ec2):
    account.driftrig("fault", "throttle", "*", "--count", "4")
    with refused("RequestLimitExceeded", 503):
        ec2.describe_vpcs()
    with refused("Throttling"):
        account.client("sts").get_caller_identity()
    with refused("ThrottlingException"):
        account.client("ssm").get_parameter(Name="a")
    assert account.driftrig("fault", "clear").stdout == "cleared 1\n"
    assert ec2.describe_vpcs()["Vpcs"]


def test_a_lost_reply_hides_a_change_that_a_token_keeps_from_doubling(account, ec2):
    account.driftrig("fault", "lose-reply", "ec2:RunInstances")
    with pytest.raises(ConnectionClosedError):
        launch(ec2, ClientToken="once")
    (made,) = instances(ec2)
    assert launch(ec2, ClientToken="once") == made["InstanceId"]
    assert "fault: lose-reply" in account.driftrig("log").stdout


def test_a_delayed_reply_holds_up_neither_other_calls_nor_the_exit(driftrig):
    with Server(driftrig) as server:
        account = Account(server)
        account.driftrig("fault", "delay", "DescribeVpcs", "50ms")
        assert account.client().describe_vpcs()["Vpcs"]

        account.driftrig("fault", "delay", "CreateVpc", "10m")
        waiting = HTTPConnection(urlsplit(server.url).netloc)
        waiting.request("GET", "/?Action=CreateVpc&CidrBlock=10.9.0.0/16")
        while account.admin("faults")["faults"]:
            pass
        assert account.client().describe_vpcs(Filters=where("cidr", "10.9.0.0/16"))["Vpcs"]
        assert select.select([waiting.sock], [], [], 0)[0] == []
    waiting.close()


def test_only_a_new_resource_is_not_found(alone):
    ec2 = alone.client()
    old = new_vpc(ec2)
    alone.driftrig("clock", "advance", "1m")
    alone.driftrig("fault", "not-found", "DescribeVpcs", "--count", "2")
    new = new_vpc(ec2)
    assert ec2.describe_vpcs(VpcIds=[old])["Vpcs"]
    with refused("InvalidVpcID.NotFound"):
        ec2.describe_vpcs(VpcIds=[new])
    assert ec2.describe_vpcs(Filters=where("vpc-id", new))["Vpcs"] == []
    assert ec2.describe_vpcs(VpcIds=[new])["Vpcs"]


@pytest.mark.parametrize(
    "words",
    [
        "explode RunInstances",
        "throttle RunInstance",
        "throttle RunInstances --count 0",
        "throttle RunInstances --status 500",
        "error RunInstances",
        "error RunInstances <b>",
        "error RunInstances Oops --status 200",
        "delay RunInstances nan",
        "delay RunInstances 1d",
        "clear RunInstances",
    ],
)
def test_wrong_usage_sets_no_fault(account, words):
    account.driftrig("fault", *words.split(), status=2)
    assert account.admin("faults") == {"faults": []}


def test_a_change_can_follow_a_call_and_name_what_it_made(account, ec2):
    account.driftrig("console", "--as", "alice", "--on", "RunInstances", "stop", "web")
    launch(ec2, **tagged("instance", Name="web"))
    assert instances(ec2)[0]["State"]["Name"] == "stopped"
    assert [(e["actor"], e["by_hand"]) for e in account.journal()[-2:]] == [("boto3", False), ("alice", True)]
    assert account.admin("faults") == {"faults": []}


def test_a_change_can_get_in_before_a_call(account, ec2):
    web = launch(ec2)
    account.driftrig("console", "--on", "StopInstances", "--before", "terminate", web)
    assert state(ec2, web) == "running"
    with refused("IncorrectInstanceState"):
        ec2.stop_instances(InstanceIds=[web])


def test_a_triggered_change_that_fails_is_journalled_and_spares_the_call(account, ec2):
    account.driftrig("console", "--on", "CreateVpc", "tag", "nobody", "a=b")
    assert tags_of(ec2, new_vpc(ec2)) == {}
    assert account.journal()[-1]["error"]["code"] == "TargetNotFound"
