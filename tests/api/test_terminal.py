"""Control characters in users' text reach a terminal only as visible escapes."""

import json
import re
import subprocess

import pytest
from steps import launch, tagged

# XML can carry these, so they can be stored: a return, the one-byte CSI, and a change of direction.
STORED = "mark\r\x9b2J\u202e"
TYPED = "mark\x1b]0;title\x07\x9b2J\u202e"


def check_harmless(account, *arguments):
    """Returns what the command printed, whether or not it succeeded."""
    done = subprocess.run(
        [account.server.binary, *arguments], env=account.environment(), capture_output=True, timeout=120
    )
    printed = (done.stdout + done.stderr).decode()
    assert done.returncode in (0, 1, 2, 127) and "Sanitizer" not in printed, printed
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", printed), (arguments, printed)
    return printed


def test_stored_text_is_escaped(alone):
    web = launch(alone.client(), **tagged("instance", Name=STORED))
    check_harmless(alone, "console", "--as", STORED, "tag", web, f"{STORED}=1")
    assert "mark" in check_harmless(alone, "console", "tag", STORED, f"{STORED}={STORED}")
    for command in (["log"], ["log", "--json"], ["snapshot", "save", "-"]):
        assert "mark" in check_harmless(alone, *command)
    assert json.loads(check_harmless(alone, "snapshot", "save", "-")) == alone.admin("snapshot")


@pytest.mark.parametrize(
    "words",
    [
        "@",
        "help @",
        "run @",
        "run --@",
        "probe @",
        "explain @",
        "workshop @",
        "new /dev/null/@",
        "exec -- @",
        "env --endpoint @",
        "serve --port @",
        "serve --port 0 --data /dev/null/@",
        "serve --port 0 --load @",
        "console @",
        "console stop @",
        "log --resource @",
        "log --endpoint @",
        "snapshot restore @",
        "snapshot save /dev/null/@",
        "clock advance @",
        "fault error @ @",
        "reset @",
    ],
)
def test_typed_text_is_escaped(account, words):
    assert check_harmless(account, *(word.replace("@", TYPED) for word in words.split()))


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_the_text_and_name_of_a_script_are_escaped(account, tmp_path, flags):
    text = STORED.replace("\r", "")
    script = tmp_path / f"{TYPED}.drift"
    script.write_text(
        f"""# {text}
        call CreateVpc '{{"CidrBlock": "10.0.0.0/16"}}'  # {text}
        ! console stop '{text}'
        expect output 'not {text}'
        """
    )
    printed = check_harmless(account, "run", *flags, script)
    assert "not mark" in printed, printed
