"""What the same calls cost with 1,000, 10,000 and 100,000 instances stored."""

import random
import statistics

from peers import LIST, by_id, launch, touch
from report import duration, print_table
from servers import Call, Server, serving, texts

SIZES = [1_000, 10_000, 100_000]
BATCH = 100
BULK_SUBNETS = 4
FEW = 3
SAMPLES = 200


def new_subnet(server: Server, number: int) -> tuple[str, str]:
    block = f"10.{number}.0.0/16"
    (vpc,) = texts(server.call({"Action": "CreateVpc", "CidrBlock": block}), "vpcId")
    (subnet,) = texts(server.call({"Action": "CreateSubnet", "VpcId": vpc, "CidrBlock": block}), "subnetId")
    return vpc, subnet


def filtered(action: str, name: str, value: str) -> Call:
    return {"Action": action, "Filter.1.Name": name, "Filter.1.Value.1": value}


def unrepeated(call: Call) -> list[Call]:
    """The call with a second value that matches nothing, so that no reply comes from the cache."""
    return [{**call, "Filter.1.Value.2": f"none-{random.random()}"} for _ in range(SAMPLES)]


def measure(server: Server, ids: list[str], vpc: str, subnet: str, bulk: str) -> dict[str, str]:
    def typical(calls: list[Call], expected: bytes = b"instanceId") -> str:
        return duration(statistics.median(server.cost(calls[part::5], expected) for part in range(5)))

    def filter_cost(action: str, name: str, value: str) -> str:
        return typical(unrepeated(filtered(action, name, value)))

    touch(server, vpc)
    figures = {
        "DescribeInstances by ID": typical(by_id(random.sample(ids, 4 * SAMPLES))),
        "Instances by tag": filter_cost("DescribeInstances", "tag:Name", "few"),
        "Instances by VPC": filter_cost("DescribeInstances", "vpc-id", vpc),
        "Instances by subnet": filter_cost("DescribeInstances", "subnet-id", subnet),
        "Volumes by attachment": filter_cost("DescribeVolumes", "attachment.instance-id", ids[0]),
        "A page of 100": duration(server.cost([{**LIST, "MaxResults": 100}])),
        "Heap after that page": f"{server.memory_mib('RssAnon'):.1f} MiB",
        "Full listing": duration(server.cost([LIST])),
    }
    return figures | {"RunInstances": typical([launch(SubnetId=bulk) for _ in range(SAMPLES)])}


def compare(driftrig: str) -> None:
    columns = []
    for size in SIZES:
        with serving([driftrig, "serve", "--port"]) as server:
            vpc, subnet = new_subnet(server, 0)
            few = launch(SubnetId=subnet, MinCount=FEW, MaxCount=FEW) | {
                "TagSpecification.1.Tag.1.Value": "few"
            }
            ids = texts(server.call(few), "instanceId")
            bulk = [new_subnet(server, number + 1)[1] for number in range(BULK_SUBNETS)]
            for batch in range(size // BATCH):
                many = launch(SubnetId=bulk[batch % BULK_SUBNETS], MinCount=BATCH, MaxCount=BATCH)
                ids += texts(server.call(many), "instanceId")
            columns.append(measure(server, ids, vpc, subnet, bulk[0]))
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print_table("Scale", ["Server CPU", *(f"{size:,} instances" for size in SIZES)], rows)
