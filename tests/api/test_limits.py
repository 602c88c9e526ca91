"""The limits of docs/limits.md. Past one, the refusal must come within a cap on memory and CPU time,
which the kernel enforces. The sanitizers cannot run under such a cap, so those tests use the plain build."""

import json
import socket
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from emulator import Account, Server
from steps import IMAGE, launch, new_volume, refused, run_instances, tagged, where

MIB = 2**20
CAPS = ["prlimit", f"--data={128 * MIB}", "--cpu=5"]
RUN = f"Action=RunInstances&ImageId={IMAGE}"
FILTER = "Action=DescribeVolumes&Filter.1.Name=tag:Name"


@pytest.fixture
def capped(pytestconfig):
    with Server(pytestconfig.rootpath / "build/driftrig", under=CAPS) as server:
        yield Account(server)
        assert Account(server).client().describe_vpcs()["Vpcs"]


@pytest.fixture
def plain(pytestconfig):
    """For what is too large to send through the sanitizers."""
    with Server(pytestconfig.rootpath / "build/driftrig") as server:
        yield Account(server)


def numbered(pattern, count):
    return "".join(pattern.format(n + 1) for n in range(count))


EXCESSES = {
    "a billion instances": (f"{RUN}&MinCount={10**9}&MaxCount={10**9}", 400, "InstanceLimitExceeded"),
    "a billion addresses": (
        f"{RUN}&MinCount=1&MaxCount=1&Ipv6AddressCount={10**9}",
        400,
        "PrivateIpAddressLimitExceeded",
    ),
    "an index of two billion": (f"{FILTER}&Filter.1.Value.{2 * 10**9}=a", 400, "InvalidParameterValue"),
    "too many parameters": (FILTER + numbered("&a{}=", 20_000), 400, "MalformedQueryString"),
    "too many filter values": (FILTER + numbered("&Filter.1.Value.{}=a", 201), 400, "FilterLimitExceeded"),
    "a long pattern": (f"{FILTER}&Filter.1.Value.1={'*a' * 400_000}", 400, "FilterLimitExceeded"),
    "a deep name": (f"{FILTER}&{'Filter.1.' * 100_000}=a", 400, "UnknownParameter"),
    "too many items": ("Action=DescribeVolumes&VolumeId.10001=a", 400, "InvalidParameterValue"),
    "8 MiB": (f"{FILTER}&Filter.1.Value.1={'a' * 8 * MIB}", 413, "RequestEntityTooLarge"),
}


@pytest.mark.parametrize("excess", EXCESSES)
def test_an_excessive_call_is_refused(capped, excess):
    body, status, code = EXCESSES[excess]
    reply = capped.post("ec2", body)
    assert reply[0] == status and f"<Code>{code}</Code>".encode() in reply[1], reply[1][:300]


def test_a_body_of_unknown_length_is_not_kept_past_the_limit(capped):
    status, _ = capped.post("ec2", (b"a" * MIB for _ in range(200)))
    assert status == 413


def test_a_wish_for_a_billion_instances_gets_a_thousand(capped):
    status, reply = capped.post("ec2", f"{RUN}&MinCount=1&MaxCount={10**9}")
    assert (status, reply.count(b"<amiLaunchIndex>")) == (200, 1000)


def test_a_wildcard_built_to_backtrack_is_answered(capped):
    ec2 = capped.client()
    new_volume(ec2, **tagged("volume", Name="a" * 256))
    for pattern, matches in [("*a" * 127 + "b", 0), ("?a" * 127 + "b", 0), ("*a" * 127, 1)]:
        assert len(ec2.describe_volumes(Filters=where("tag:Name", pattern))["Volumes"]) == matches


@pytest.mark.parametrize(
    ("route", "piece", "count", "status", "code"),
    [
        ("call", "[", MIB // 2, 400, "InvalidJson"),
        ("call", " ", 8 * MIB, 413, "RequestEntityTooLarge"),
        ("snapshot", '{"a":', MIB, 400, "InvalidJson"),
        ("snapshot", "{},", 6_000_000, 400, "InvalidSnapshot"),
        ("snapshot", " ", 385 * MIB, 413, "RequestEntityTooLarge"),
    ],
)
def test_excessive_json_is_refused(capped, route, piece, count, status, code):
    reply = capped.server.request("POST", f"/_driftrig/{route}", "[" + piece * count)
    assert reply[0] == status and code.encode() in reply[1], reply


@pytest.mark.parametrize(
    ("command", "piece", "count", "limit"),
    [
        (["run"], "\n", 4_000_000, "10000 lines"),
        (["run"], "#", 5 * MIB, "4 MiB"),
        (["snapshot", "restore"], "[{},", 4_000_000, "10000000 values"),
    ],
)
def test_an_excessive_file_is_refused(capped, tmp_path, command, piece, count, limit):
    file = tmp_path / "large.drift"
    file.write_text(piece * count)
    done = capped.run(*CAPS, capped.server.binary, *command, file, status=2 if command == ["run"] else 1)
    assert limit in done.stdout + done.stderr


def test_punctuation_in_text_does_not_count_as_values(plain):
    commas = {f"{key}": ",[{" * 85 for key in range(50)}
    run_instances(plain.client(), MinCount=800, MaxCount=800, **tagged("instance", **commas))
    assert plain.admin("snapshot", plain.admin("snapshot"))["resources"] > 800


def test_a_snapshot_that_could_not_be_restored_is_not_passed_off_as_saved(plain, tmp_path):
    """Padding, in place of the 120,000 instances that would take a minute to make and save."""
    plain.client().describe_vpcs()
    snapshot = plain.admin("snapshot")
    room = 10_000_000 - sum(json.dumps(snapshot).count(mark) for mark in "{[,")
    snapshot["regions"]["us-east-1"]["region"]["us-east-1"]["Padding"] = [True] * (room - 1)
    plain.admin("snapshot", snapshot)
    launch(plain.client())

    file = tmp_path / "large.json"
    assert "cannot be restored" in plain.driftrig("snapshot", "save", file, status=1).stderr
    assert "InstanceId" in file.read_text()
    file.unlink()


def test_an_account_has_only_so_many_instances(driftrig, tmp_path):
    flags = ("--max-instances", "3", "--data", tmp_path)
    with Server(driftrig, *flags) as server:
        account = Account(server)
        ec2, abroad = account.client(), account.client(region="eu-west-1")
        first = launch(ec2)
        ec2.stop_instances(InstanceIds=[first])
        with refused("DryRunOperation", 412):
            launch(ec2, DryRun=True)
        with refused("InstanceLimitExceeded"):
            run_instances(ec2, MinCount=3, MaxCount=3)
        assert len(run_instances(abroad, MaxCount=9)) == 2
        launch(Account(server, "111111111111").client())

        ec2.terminate_instances(InstanceIds=[first])
        account.admin("clock", {"advance": "2h"})
        assert len(run_instances(ec2, MaxCount=9)) == 1
        full = account.admin("snapshot")
        account.admin("reset", {"actor": "test"})
        assert len(run_instances(ec2, MinCount=2, MaxCount=2)) == 2
        account.admin("snapshot", full)

    with Server(driftrig, *flags) as server, refused("InstanceLimitExceeded"):
        launch(Account(server).client())


def connect(server, sent):
    address = urlsplit(server.url)
    client = socket.create_connection((address.hostname, address.port), timeout=60)
    client.sendall(sent)
    return client


@pytest.mark.parametrize(
    "sent",
    [b"", b"POST / HTT", b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nAction="],
    ids=["idle", "slow headers", "slow body"],
)
def test_more_stalled_clients_than_the_server_has_room_for_lock_nobody_out(driftrig, sent):
    with Server(driftrig, under=["prlimit", "--nofile=100"]) as server, ExitStack() as stack:
        for _ in range(300):
            stack.enter_context(connect(server, sent))
        assert launch(Account(server).client())


def test_a_client_that_does_not_read_holds_nobody_up(alone):
    assert alone.post("ec2", f"{RUN}&MinCount=200&MaxCount=200")[0] == 200
    with connect(alone.server, b"GET /?Action=DescribeInstances HTTP/1.1\r\nHost: localhost\r\n\r\n" * 40):
        assert launch(alone.client())


def wait_until_all_is_read(server):
    port, deadline = f":{urlsplit(server.url).port:04X}", time.monotonic() + 60
    while True:
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        queues = {row[4] for row in sockets if row[1].endswith(port) or row[2].endswith(port)}
        if queues == {"00000000:00000000"}:
            return
        assert time.monotonic() < deadline, queues
        time.sleep(0.05)


def test_stalled_uploads_share_a_limit_and_keep_no_ordinary_call_out(plain):
    large_call = "Action=DescribeVpcs" + "&" * (MIB // 2)
    head = f"POST /_driftrig/snapshot HTTP/1.1\r\nHost: localhost\r\nContent-Length: {300 * MIB}\r\n\r\n"
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(connect(plain.server, head.encode() + b" " * 256 * MIB))
        wait_until_all_is_read(plain.server)
        status, reply = plain.post("ec2", large_call)
        assert status == 429 and b"<Code>RequestLimitExceeded</Code>" in reply
        assert launch(plain.client())
    wait_until_all_is_read(plain.server)
    assert plain.post("ec2", large_call)[0] == 200


def test_a_request_line_or_header_past_the_limit_is_refused(capped):
    assert capped.server.request("GET", "/?Action=" + "a" * 64 * 1024)[0] == 414
    assert capped.post("ec2", "Action=DescribeVpcs", {"X-Padding": "a" * 64 * 1024})[0] == 431
