"""`driftrig exec` and `driftrig env`."""

import signal
import subprocess
import sys

import pytest


def test_a_client_needs_no_setting_up(rig):
    code = "import boto3; print(boto3.client('sts').get_caller_identity()['Account'])"
    result = rig.run("exec", "--", sys.executable, "-c", code, AWS_PROFILE="production")
    assert (result.stdout, result.stderr) == ("000000000000\n", "")


def test_inherited_credentials_go_and_the_region_stays(rig):
    result = rig.run("exec", "env", AWS_SESSION_TOKEN="precious", AWS_REGION="eu-west-1")
    assert "precious" not in result.stdout
    assert "AWS_DEFAULT_REGION=eu-west-1\n" in result.stdout
    assert "saw no AWS call" in result.stderr


@pytest.mark.parametrize(
    ("command", "status"),
    [(["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -TERM $$"], 143), (["no-such-program"], 127)],
)
def test_the_exit_status_is_passed_on(rig, command, status):
    assert rig.run("exec", *command, status=status).stdout == ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_reaches_the_command_while_the_server_lives(rig, number):
    code = f"""
import boto3, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [{int(number)}])
print("waiting", flush=True)
signal.sigwait([{int(number)}])
boto3.client("sts").get_caller_identity()
sys.exit(42)
"""
    with rig.start("exec", sys.executable, "-c", code) as process:
        assert process.stdout.readline() == "waiting\n"
        process.send_signal(number)
        assert process.wait() == 42


def test_env_prints_what_a_shell_can_evaluate(rig):
    url = "http://127.0.0.1:1/it's $here"
    lines = rig.run("env", "--endpoint", url, AWS_PROFILE="production", AWS_ACCESS_KEY_ID="AKIAREAL").stdout
    script = f'AWS_PROFILE=production\n{lines}echo "$AWS_ENDPOINT_URL|$AWS_PROFILE|$AWS_ACCESS_KEY_ID"'
    assert subprocess.check_output(["sh", "-c", script], text=True) == f"{url}||driftrig\n"
