"""The server beside moto, and beside libmicrohttpd answering a fixed reply."""

import itertools
import statistics

from report import duration, print_table
from servers import Call, Server, serving, texts

STORED = 1000
LIST: Call = {"Action": "DescribeInstances"}
LIST_STORED: Call = {**LIST, "MaxResults": STORED}  # moto would otherwise stop at 100
NAMES = itertools.count()


def launch(**more: str | int) -> Call:
    tags = "TagSpecification.1."
    return {
        "Action": "RunInstances",
        "ImageId": "ami-12c6146b",
        "InstanceType": "t3.micro",
        "MinCount": 1,
        "MaxCount": 1,
        tags + "ResourceType": "instance",
        tags + "Tag.1.Key": "Name",
        tags + "Tag.1.Value": f"web-{next(NAMES)}",
        **more,
    }


def by_id(ids: list[str]) -> list[Call]:
    return [{**LIST, "InstanceId.1": each} for each in ids]


def touch(server: Server, resource: str) -> None:
    """A write, after which no reply can come from a cache."""
    server.call(
        {"Action": "CreateTags", "ResourceId.1": resource, "Tag.1.Key": "n", "Tag.1.Value": next(NAMES)}
    )


def measure(command: list[str], rounds: int) -> dict[str, float]:
    starts = []
    for _ in range(rounds):
        with serving(command) as server:
            starts.append(server.start_seconds)
    figures = {"Start to first answer": statistics.median(starts)}

    with serving(command) as server:
        figures["Idle memory"] = server.memory_mib("VmRSS")
        launching = server.cost(launch() for _ in range(STORED))
        ids = texts(server.call(LIST_STORED), "instanceId")
        if len(ids) != STORED:
            raise RuntimeError(f"{command[0]} lists {len(ids)} instances")
        lookups, firsts, repeats = [], [], []
        for _ in range(rounds):
            touch(server, ids[0])
            lookups.append(server.cost(by_id(ids), b"instanceId"))
            firsts.append(server.cost([LIST_STORED]))
            repeats.append(server.cost([LIST_STORED] * rounds))
    return figures | {
        "CPU for DescribeInstances by ID, 1,000 stored": statistics.median(lookups),
        "CPU for listing 1,000, repeatedly": statistics.median(repeats),
        "CPU for listing 1,000, first after a write": statistics.median(firsts),
        "CPU for RunInstances, without `--data`": launching,
    }


def compare(driftrig: str, moto: str, fixed_reply: str) -> None:
    ours = measure([driftrig, "serve", "--port"], rounds=9)
    theirs = measure([moto, "-H", "127.0.0.1", "-p"], rounds=3)
    with serving([fixed_reply]) as server:
        floor = {"Start to first answer": server.start_seconds, "Idle memory": server.memory_mib("VmRSS")}
        floor["CPU for DescribeInstances by ID, 1,000 stored"] = server.cost(by_id(["i-0"] * 5000))

    def shown(name: str, figures: dict[str, float]) -> str:
        if name not in figures:
            return ""
        return f"{figures[name]:.1f} MiB" if "memory" in name else duration(figures[name])

    rows = [
        [
            name,
            shown(name, theirs),
            shown(name, ours),
            f"{theirs[name] / ours[name]:.0f}×",
            shown(name, floor),
        ]
        for name in ours
    ]
    print_table("The server", ["", "moto", "driftrig", "Ratio", "Fixed reply"], rows)
