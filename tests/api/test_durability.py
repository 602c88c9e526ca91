"""Kills, full disks and damaged folders."""

import http.client
import itertools
import json
import random
import re
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest
from emulator import Account, Server, clean_environment
from steps import IMAGE, instances, launch, refused, run_instances

KILLS = 40
MIB = 2**20


def launch_until_killed(account, names, acknowledged, under_way):
    """Each call makes three instances, with their volumes and interfaces."""
    for name in names:
        tag = "TagSpecification.1.ResourceType=instance&TagSpecification.1.Tag.1.Key=Batch"
        body = f"Action=RunInstances&ImageId={IMAGE}&MinCount=3&MaxCount=3&{tag}"
        try:
            status, reply = account.post("ec2", f"{body}&TagSpecification.1.Tag.1.Value={name}")
        except (OSError, http.client.HTTPException):
            return
        finally:
            under_way.set()
        assert status == 200, reply
        acknowledged.update(re.findall(r"<instanceId>(.*?)<", reply.decode()))


def check_whole(account, acknowledged):
    snapshot = account.admin("snapshot")
    region = snapshot["regions"]["us-east-1"]
    made = region["instance"]
    assert acknowledged <= set(made)
    assert len(made) == len(region["volume"]) == len(region["network-interface"])
    assert len(made) == 3 * len({record["Tags"]["Batch"] for record in made.values()})
    changes = [change for entry in account.journal() for change in entry["changes"]]
    assert {change["id"] for change in changes if change["type"] == "instance"} == set(made)
    account.admin("snapshot", snapshot)  # a restore checks every link


def test_every_acknowledged_change_survives_a_kill_and_none_is_half_made(driftrig, tmp_path):
    chance, names, acknowledged = random.Random(1), itertools.count(), {}
    for key in map(str, range(100_000_000_000, 100_000_000_000 + KILLS)):
        server, under_way = Server(driftrig, "--data", tmp_path), Event()
        work = Account(server, key), names, acknowledged.setdefault(key, set()), under_way
        with ThreadPoolExecutor() as pool:
            writers = [pool.submit(launch_until_killed, *work) for _ in range(3)]
            under_way.wait()
            time.sleep(chance.uniform(0, 0.03))
            server.process.kill()
        server.process.communicate()
        server.stderr.close()
        for writer in writers:
            writer.result()

    with Server(driftrig, "--data", tmp_path) as server:
        for key, ids in acknowledged.items():
            assert ids
            check_whole(Account(server, key), ids)


def limit_files(server, size):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.parametrize("room", [0, 5000], ids=["no room", "a write cut short"])
def test_a_full_disk_fails_that_call_alone(driftrig, tmp_path, room):
    with Server(driftrig, "--data", tmp_path) as server:
        account = Account(server)
        ec2 = account.client()
        launch(ec2)
        before = account.admin("snapshot"), account.journal()

        limit_files(server, (tmp_path / "data.mdb").stat().st_size + room)
        with refused("StorageFailure"):
            run_instances(ec2, MinCount=100, MaxCount=100)
        assert (account.admin("snapshot"), account.journal()) == before
        assert len(instances(ec2)) == 1

        limit_files(server, resource.RLIM_INFINITY)
        launch(ec2)
    with Server(driftrig, "--data", tmp_path) as server:
        assert len(instances(Account(server).client())) == 2


def address_space(server):
    """What the server needs apart from its map."""
    total = 0
    for line in Path(f"/proc/{server.process.pid}/maps").read_text().splitlines():
        start, end = (int(address, 16) for address in line.split()[0].split("-"))
        total += 0 if "memfd:driftrig" in line or "data.mdb" in line else end - start
    return total


def flags_of_store_in_memory(server):
    mappings = Path(f"/proc/{server.process.pid}/smaps").read_text()
    return re.search(r"memfd:driftrig.*?VmFlags:([^\n]*)", mappings, re.DOTALL)[1].split()


@pytest.mark.parametrize("limit", ["as", "fsize"])
def test_a_full_map_fails_that_call_alone(pytestconfig, limit):
    plain = pytestconfig.rootpath / "build/driftrig"  # the sanitizers need terabytes of address space
    room = 60 * MIB  # for a map of 32 MiB
    if limit == "as":
        with Server(plain) as server:
            room += address_space(server)

    with Server(plain, under=["prlimit", f"--{limit}={room}"]) as server:
        assert "dd" in flags_of_store_in_memory(server)  # a core dump leaves it out
        account, other = Account(server), Account(server, "111111111111")
        ec2, made = account.client(), 0
        run_instances(other.client(), MinCount=100, MaxCount=100)
        snapshot = other.admin("snapshot")
        for size in 50, 7, 1:  # the store gives out at a different point of a launch each time
            body = f"Action=RunInstances&ImageId={IMAGE}&MinCount={size}&MaxCount={size}"
            while (reply := account.post("ec2", f"{body}&UserData={'QUFB' * 5000}"))[0] == 200:
                made += size
            assert reply[0] == 400 and b"StorageFailure" in reply[1] and b"largest size" in reply[1]
        assert len(instances(ec2)) == len(ec2.describe_volumes()["Volumes"]) == made

        for key in itertools.count(222_222_222_222):  # small records still fit between the large ones
            status, reply = server.request("POST", f"/_driftrig/snapshot?account={key}", json.dumps(snapshot))
            if status != 200:
                break
        assert (status, json.loads(reply)["error"]["code"]) == (400, "StorageFailure")
        assert other.admin("snapshot") == snapshot


def test_a_limit_on_files_below_the_smallest_map_fails_only_the_call_that_passes_it(driftrig):
    with Server(driftrig, under=["prlimit", f"--fsize={MIB}"]) as server:
        ec2 = Account(server).client()
        launch(ec2)
        with refused("StorageFailure"):
            run_instances(ec2, MinCount=500, MaxCount=500)
        assert len(instances(ec2)) == 1


def refusal(driftrig, *flags, **options):
    command = [driftrig, "serve", "--port", "0", *flags]
    done = subprocess.run(
        command, env=clean_environment(), capture_output=True, text=True, timeout=60, **options
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


DAMAGES = {
    "emptied": (lambda whole: b"", "truncated"),
    "one page": (lambda whole: whole[:4096], "truncated"),
    "headers alone": (lambda whole: whole[:8192], "truncated"),
    "half": (lambda whole: whole[: len(whole) // 8192 * 4096], "truncated"),
    "mid-page": (lambda whole: whole[:-100], "truncated"),
    "text": (lambda whole: b"Dear diary,\n" * 5000, "not driftrig's"),
    "other tables": (lambda whole: whole.replace(b"meta", b"mine"), "another program's"),
    "newer": (lambda whole: whole.replace(b"format\x01", b"format\x02"), "format 2.*upgrade"),
}


@pytest.mark.parametrize(("damage", "reason"), DAMAGES.values(), ids=DAMAGES)
def test_a_file_that_cannot_be_used_is_refused_in_one_line_and_left_alone(driftrig, tmp_path, damage, reason):
    with Server(driftrig, "--data", tmp_path) as server:
        run_instances(Account(server).client(), MinCount=50, MaxCount=50)
    file = tmp_path / "data.mdb"
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged)
    assert re.search(f"{re.escape(str(tmp_path))}.*{reason}", refusal(driftrig, "--data", tmp_path))
    assert file.read_bytes() == damaged


def test_a_folder_or_port_in_use_is_refused_in_one_line(driftrig, tmp_path):
    with Server(driftrig, "--data", tmp_path) as server:
        port = server.url.rpartition(":")[2]
        assert f"another driftrig is serving {tmp_path}" in refusal(driftrig, "--data", tmp_path)
        assert re.search(f"{port}.*in use", refusal(driftrig, "--port", port))
        assert launch(Account(server).client())


@pytest.mark.parametrize("room", [0, 4096, 8192])
def test_a_first_start_on_a_full_disk_does_not_spoil_the_folder(driftrig, tmp_path, room):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    refusal(driftrig, "--data", tmp_path, preexec_fn=limit)
    with Server(driftrig, "--data", tmp_path) as server:
        assert launch(Account(server).client())
    assert [file.name for file in tmp_path.iterdir()] == ["data.mdb"]
