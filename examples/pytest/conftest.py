"""One emulator for the whole run, and a clean cloud for each test."""

import subprocess

import boto3
import pytest


@pytest.fixture(scope="session")
def endpoint():
    with subprocess.Popen(["driftrig", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]  # Ready. http://127.0.0.1:PORT
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def driftrig(endpoint):
    """Runs a driftrig command, and points boto3 at the emulator."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", endpoint)
        patch.setenv("AWS_ACCESS_KEY_ID", "test")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "test")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        yield lambda *words: subprocess.run(["driftrig", *words], check=True)


@pytest.fixture
def ec2(driftrig, endpoint):
    """A client of an empty cloud."""
    driftrig("reset")
    return boto3.client("ec2", endpoint_url=endpoint)


@pytest.fixture(scope="session")
def fleet_snapshot(driftrig, endpoint, tmp_path_factory):
    """Slow setting up, such as `terraform apply`, goes here and happens once."""
    driftrig("reset")
    boto3.client("ec2", endpoint_url=endpoint).run_instances(
        ImageId="ami-0123456789abcdef0",
        MinCount=1,
        MaxCount=1,
        TagSpecifications=[{"ResourceType": "instance", "Tags": [{"Key": "Name", "Value": "web"}]}],
    )
    path = tmp_path_factory.mktemp("driftrig") / "fleet.json"
    driftrig("snapshot", "save", path)
    return path


@pytest.fixture
def fleet(driftrig, fleet_snapshot, ec2):
    """A client of the cloud as the snapshot has it."""
    driftrig("snapshot", "restore", fleet_snapshot)
    return ec2
