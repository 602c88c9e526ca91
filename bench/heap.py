"""The server's heap over a million mixed calls: writes, reads and refusals."""

import struct
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from peers import LIST, by_id, launch, touch
from report import print_table
from scale import filtered, new_subnet
from servers import Call, Server, serving, texts

CALLS_PER_ROUND = 10
ROUNDS_PER_VISIT = 100
CHECKPOINTS = [10_000, 100_000, 250_000, 500_000, 750_000, 1_000_000]


def refuse(server: Server, call: Call) -> None:
    with suppress(RuntimeError):
        server.call(call)
        raise AssertionError(f"{call} was not refused")


def play_round(server: Server, vpc: str, subnet: str) -> None:
    (instance,) = texts(server.call(launch(SubnetId=subnet)), "instanceId")
    server.call(by_id([instance])[0])
    touch(server, instance)
    server.call(filtered("DescribeInstances", "vpc-id", vpc))
    server.call({"Action": "StopInstances", "InstanceId.1": instance})
    server.call(filtered("DescribeVolumes", "attachment.instance-id", instance))
    refuse(server, {"Action": "DeleteSubnet", "SubnetId": subnet})
    refuse(server, {**LIST, "MaxResults": "many"})
    server.call({"Action": "TerminateInstances", "InstanceId.1": instance})
    server.call(filtered("DescribeSubnets", "cidr-block", "10.*"))


def visit(server: Server, vpc: str) -> None:
    """What a test suite does between its calls, on a new connection."""
    server.connection.close()
    server.own_route("faults", {"kind": "throttle", "action": "DescribeVpcs"})
    refuse(server, {"Action": "DescribeVpcs"})
    server.own_route("console", {"args": ["tag", vpc, "Visited=yes"]})
    server.own_route("log?tail=5")
    server.own_route("clock", {"advance": "10m"})


def measure(driftrig: str, meter: str) -> None:
    rows, calls = [], 0
    with tempfile.NamedTemporaryFile() as counts:
        metered = ["env", f"LD_PRELOAD={Path(meter).resolve()}", f"HEAP_METER={counts.name}"]
        with serving([*metered, driftrig, "serve", "--port"]) as server:
            vpc, subnet = new_subnet(server, 0)
            for checkpoint in CHECKPOINTS:
                while calls < checkpoint:
                    visit(server, vpc)
                    for _ in range(ROUNDS_PER_VISIT):
                        play_round(server, vpc, subnet)
                    calls += ROUNDS_PER_VISIT * CALLS_PER_ROUND
                time.sleep(0.1)  # the last request is freed after its reply has gone
                blocks, size = struct.unpack("2q", Path(counts.name).read_bytes())
                resident = f"{server.memory_mib('RssAnon'):.2f} MiB"
                rows.append([f"{calls:,}", f"{blocks:,}", f"{size:,}", resident])
    print_table("Heap", ["Calls", "Blocks in use", "Their bytes", "Resident"], rows)
