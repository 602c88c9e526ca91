"""The server's heap over a million mixed calls: writes, reads and refusals."""

from contextlib import suppress

from peers import LIST, by_id, launch, touch
from report import print_table
from scale import filtered, new_subnet
from servers import Call, Server, serving, texts

CALLS_PER_ROUND = 10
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


def measure(driftrig: str) -> None:
    rows, calls = [], 0
    with serving([driftrig, "serve", "--port"]) as server:
        vpc, subnet = new_subnet(server, 0)
        for checkpoint in CHECKPOINTS:
            while calls < checkpoint:
                play_round(server, vpc, subnet)
                calls += CALLS_PER_ROUND
            rows.append([f"{calls:,}", f"{server.memory_mib('RssAnon'):.2f} MiB"])
    print_table("Heap", ["Calls", "Heap"], rows)
