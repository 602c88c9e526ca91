"""Passing states, and what the clock makes due."""

import pytest
from emulator import Account, Server
from steps import instance, instances, launch, refused, state


@pytest.fixture
def slow(driftrig):
    with Server(driftrig, "--settle", "30") as server:
        yield Account(server)


def test_the_clock_moves_only_forwards(alone):
    assert alone.driftrig("clock").stdout == "2025-01-31T09:00:00.000Z\n"
    assert alone.driftrig("clock", "advance", "1h30m").stdout == "2025-01-31T10:30:00.000Z\n"
    for words in (["advance", "-5"], ["advance", "soon"], ["advance"], ["back", "1h"], ["settle", "2d"]):
        alone.driftrig("clock", *words, status=2)
    assert alone.admin("clock") == {"now": "2025-01-31T10:30:00.000Z", "held": True, "settle": 0}


def test_passing_states_last_and_refuse_what_ec2_refuses(slow):
    ec2 = slow.client()
    web = launch(ec2)

    def passes(during, after):
        slow.admin("clock", {"advance": 29})
        assert state(ec2, web) == during
        slow.admin("clock", {"advance": 1})
        assert state(ec2, web) == after

    with refused("IncorrectInstanceState"):
        ec2.stop_instances(InstanceIds=[web])
    passes("pending", "running")

    ec2.stop_instances(InstanceIds=[web])
    with refused("IncorrectInstanceState"):
        ec2.start_instances(InstanceIds=[web])
    with refused("IncorrectInstanceState"):
        ec2.modify_instance_attribute(InstanceId=web, InstanceType={"Value": "t3.large"})
    passes("stopping", "stopped")
    assert "PublicIpAddress" not in instance(ec2, web)

    ec2.terminate_instances(InstanceIds=[web])
    with refused("IncorrectInstanceState"):
        ec2.start_instances(InstanceIds=[web])
    passes("shutting-down", "terminated")


def test_settle_can_be_changed_on_a_running_server(alone):
    ec2 = alone.client()
    alone.driftrig("clock", "settle", "1m")
    assert state(ec2, launch(ec2)) == "pending"
    alone.driftrig("clock", "settle", "0")
    assert state(ec2, launch(ec2)) == "running"


def test_terraform_is_not_left_waiting_on_a_held_clock(slow):
    ec2 = slow.client()
    web = launch(ec2)
    slow.post("ec2", f"Action=TerminateInstances&InstanceId.1={web}", {"User-Agent": "Terraform/1.15.5"})
    assert state(ec2, web) == "terminated"


def test_a_terminated_instance_ages_out_after_an_hour_even_from_a_snapshot(alone):
    ec2 = alone.client()
    web = launch(ec2)
    ec2.terminate_instances(InstanceIds=[web])
    alone.admin("snapshot", alone.admin("snapshot"))
    alone.driftrig("clock", "advance", "59m")
    assert state(ec2, web) == "terminated"
    alone.driftrig("clock", "advance", "1m")
    assert instances(ec2, InstanceIds=[web]) == []
    alone.admin("snapshot", alone.admin("snapshot"))
    assert instances(ec2, InstanceIds=[web]) == []
    with refused("InvalidInstanceID.NotFound"):
        ec2.start_instances(InstanceIds=[web])
