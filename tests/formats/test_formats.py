"""What a released driftrig wrote must open whole. If this fails, migrate: never change the sample."""

import gzip
import json
from pathlib import Path

import pytest
from emulator import Account, Server
from sample import views
from steps import instances, launch, refused, tagged, where


@pytest.fixture(params=["1"])
def sample(request):
    return Path(__file__).parent / request.param


@pytest.fixture
def answers(sample):
    return json.loads(gzip.decompress((sample / "answers.json.gz").read_bytes()))


@pytest.fixture
def folder(sample, tmp_path):
    (tmp_path / "data.mdb").write_bytes(gzip.decompress((sample / "data.mdb.gz").read_bytes()))
    return tmp_path


@pytest.fixture(params=["--data", "--load"])
def opened(request, driftrig, sample, folder):
    source = folder if request.param == "--data" else sample / "snapshot.json"
    with Server(driftrig, request.param, source) as server:
        yield Account(server)


def narrowed(now, then):
    """`now` without the members that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: narrowed(now[name], then[name]) for name in now if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [narrowed(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_every_resource_is_described_as_it_was(opened, answers):
    assert narrowed(views(opened), answers["views"]) == answers["views"]


def test_links_timers_and_id_counts_still_work(opened):
    ec2 = opened.client()
    [web], [old] = (instances(ec2, Filters=where("tag:Name", name)) for name in ("web", "old"))
    with refused("DependencyViolation"):
        ec2.delete_security_group(GroupId=web["SecurityGroups"][0]["GroupId"])
    opened.admin("clock", {"advance": "2h"})
    assert [each["InstanceId"] for each in instances(ec2)] == [web["InstanceId"]]
    assert launch(ec2, **tagged("instance", Name="old")) != old["InstanceId"]
    ec2.terminate_instances(InstanceIds=[web["InstanceId"]])


def test_the_folder_holds_the_snapshot_the_journal_and_the_clock(driftrig, sample, folder, answers):
    with Server(driftrig, "--load", sample / "snapshot.json") as server:
        loaded = Account(server).admin("snapshot")
    with Server(driftrig, "--data", folder) as server:
        account = Account(server)
        assert account.admin("snapshot") == loaded
        assert narrowed(account.journal(), answers["journal"]) == answers["journal"]
        assert account.admin("clock")["now"].startswith("2025-01-31T09:01:00")
