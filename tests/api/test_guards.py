"""Foreign pages and foreign names are kept out of every kind of route."""

import json
import os
import subprocess
import sys

import pytest
from emulator import Account, Server

CREATE = "Action=CreateVpc&CidrBlock=10.9.0.0/16"
ROUTES = [
    ("POST", "/", CREATE, {}),
    ("GET", f"/?{CREATE}", None, {}),
    ("POST", "/", "{}", {"X-Amz-Target": "AmazonSSM.DescribeParameters"}),
    ("GET", "/", None, {"Accept": "text/html"}),
    ("GET", "/_driftrig/", None, {}),
    ("GET", "/_driftrig/health", None, {}),
    ("GET", "/_localstack/health", None, {}),
    ("GET", "/_driftrig/snapshot", None, {}),
    ("POST", "/_driftrig/reset", "{}", {}),
    ("OPTIONS", "/_driftrig/console", None, {}),
]
FOREIGN = [
    {"Origin": "http://site.example"},
    {"Origin": "null"},
    {"Origin": "http://127.0.0.1:1"},
    {"Host": "site.example"},
    {"Host": "site.example:4566", "Origin": "http://site.example:4566"},
    {"Host": "127.0.0.1.site.example"},
    {"Host": "localhost.site.example"},
    {"Host": "notlocalhost"},
    {"Host": "["},
    {"Host": "\xff<b>"},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
]


def health(server, headers):
    return server.request("GET", "/_driftrig/health", headers=headers)[0]


@pytest.mark.parametrize("foreign", FOREIGN, ids=ascii)
def test_a_foreign_request_is_refused_on_every_route_and_changes_nothing(server, foreign):
    for method, path, body, headers in ROUTES:
        status, reply = server.request(method, path, body, headers | foreign)
        assert status == 403 and b"AccessDenied" in reply, (method, path, reply)
    assert Account(server).journal() == []


def test_the_refusal_is_in_the_format_of_the_service(account):
    origin = {"Origin": "http://site.example"}
    assert b"<Errors><Error><Code>AccessDenied" in account.post("ec2", CREATE, origin)[1]
    _, reply = account.post("ssm", "{}", origin | {"X-Amz-Target": "AmazonSSM.DescribeParameters"})
    assert json.loads(reply)["__type"] == "AccessDenied"


@pytest.mark.parametrize("host", ["localhost", "LocalHost.:80", "aws.localhost:1", "127.8.9.1:2", "[::1]:3"])
def test_loopback_names_and_their_own_pages_are_served(server, host):
    assert health(server, {"Host": host}) == 200
    assert health(server, {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}) == 200


def test_a_link_from_another_site_opens_a_page_but_runs_no_action(server):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert health(server, link) == 200
    assert server.request("GET", f"/?{CREATE}", headers=link)[0] == 403


def test_a_proxys_name_can_be_allowed(driftrig):
    with Server(driftrig, "--allow-host", "Lab.example", "--allow-host", "other.example:8443") as server:
        assert health(server, {"Host": "lab.example", "Origin": "https://lab.example"}) == 200
        assert health(server, {"Host": "other.example:8443"}) == 200
        assert health(server, {"Host": "third.example"}) == 403


IN_A_CONTAINER = """
import fcntl, http.client, socket, struct, subprocess, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
with subprocess.Popen([sys.argv[1], "serve", "--host", "0.0.0.0"], stdout=subprocess.PIPE) as server:
    try:
        server.stdout.readline()
        for origin in "http://driftrig:4566", "http://site.example":
            connection = http.client.HTTPConnection("127.0.0.1:4566")
            connection.request("GET", "/_driftrig/health", None, {"Host": "driftrig:4566", "Origin": origin})
            print(connection.getresponse().status)
    finally:
        server.terminate()
"""


def test_off_loopback_a_services_name_works_and_a_foreign_origin_does_not(driftrig):
    """It runs in a network namespace of its own, where 0.0.0.0 is open to nobody."""
    as_root = ["--map-root-user"] if os.geteuid() else []  # which a chroot forbids, even to root
    command = ["unshare", *as_root, "--net", sys.executable, "-c", IN_A_CONTAINER, driftrig]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["200", "403"], done.stderr
