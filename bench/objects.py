"""S3's objects beside moto, and one prefix's listing among few objects and among many."""

import statistics
from collections.abc import Iterable

from report import duration, print_table
from servers import HEADERS, Server, serving

BODY = bytes(range(256)) * 4
STORED = 1000
UNDER_PREFIX = 100
CROWDS = (1000, 100_000)
S3_HEADERS = {
    "Authorization": HEADERS["Authorization"].replace("/ec2/", "/s3/"),
    "Content-Type": "application/octet-stream",
}


def send(server: Server, method: str, path: str, body: bytes | None = None) -> bytes:
    server.connection.request(method, f"/bench{path}", body, S3_HEADERS)
    reply = server.connection.getresponse()
    answer = reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{method} {path} failed: {answer[:400]!r}")
    return answer


def cost_of_puts(server: Server, keys: list[str]) -> float:
    before = server.cpu_seconds()
    for key in keys:
        send(server, "PUT", f"/{key}", BODY)
    return (server.cpu_seconds() - before) / len(keys)


def cost_of_gets(server: Server, paths: list[str], expected: bytes, times: int = 1) -> float:
    """Each reply must hold `expected` that many times."""
    before = server.cpu_seconds()
    for path in paths:
        if send(server, "GET", path).count(expected) != times:
            raise RuntimeError(f"the reply to {path} is not what was stored")
    return (server.cpu_seconds() - before) / len(paths)


def cost_of_listing(server: Server, prefix: str, length: int) -> float:
    return cost_of_gets(server, [f"?list-type=2&prefix={prefix}"] * 20, b"<Key>", length)


def keys_under(prefix: str, numbers: Iterable[int]) -> list[str]:
    return [f"{prefix}{number:06}" for number in numbers]


def one_round(server: Server, prefix: str) -> dict[str, float]:
    keys = keys_under(prefix, range(STORED))
    return {
        "CPU for PutObject, 1 KiB": cost_of_puts(server, keys),
        "CPU for GetObject, 1 KiB": cost_of_gets(server, [f"/{key}" for key in keys], BODY),
        "CPU for ListObjectsV2, 1,000 keys": cost_of_listing(server, prefix, STORED),
    }


def compare_peers(driftrig: list[str], moto: list[str]) -> None:
    with serving(moto) as theirs, serving(driftrig) as ours:
        for server in theirs, ours:
            send(server, "PUT", "")
        rounds = [(one_round(theirs, f"{turn}/"), one_round(ours, f"{turn}/")) for turn in range(5)]
    rows = []
    for name in rounds[0][0]:
        pairs = [(slow[name], fast[name]) for slow, fast in rounds]
        costs = [duration(statistics.median(column)) for column in zip(*pairs, strict=True)]
        rows.append([name, *costs, f"{statistics.median(slow / fast for slow, fast in pairs):.1f}×"])
    print_table("Objects", ["", "moto", "driftrig", "Ratio"], rows)


def compare_crowds(command: list[str]) -> None:
    with serving(command) as few, serving(command) as many:
        for server, crowd in zip((few, many), CROWDS, strict=True):
            send(server, "PUT", "")
            others = range((crowd - UNDER_PREFIX) // 2)
            keys = keys_under("a/", others) + keys_under("m/", range(UNDER_PREFIX)) + keys_under("z/", others)
            cost_of_puts(server, keys)
        rounds = [[cost_of_listing(server, "m/", UNDER_PREFIX) for server in (few, many)] for _ in range(15)]
    costs = [duration(statistics.median(column)) for column in zip(*rounds, strict=True)]
    ratio = statistics.median(large / small for small, large in rounds)
    heading = ["", *(f"Among {crowd:,}" for crowd in CROWDS), "Ratio"]
    print_table("One prefix", heading, [[f"CPU for listing {UNDER_PREFIX} keys", *costs, f"{ratio:.2f}"]])


def compare(driftrig: str, moto: str) -> None:
    """In both tables two servers take turns, so that the machine's noise falls on both."""
    command = [driftrig, "serve", "--port"]
    compare_peers(command, [moto, "-H", "127.0.0.1", "-p"])
    compare_crowds(command)
