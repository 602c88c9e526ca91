"""What `make install` and `make deb` deliver. The images have `make image-test`."""

import os
import re
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
COMPLETE = """
source "$1"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_driftrig "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


def output(*command):
    # The flags of an outer `make test` are not meant for these makes.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def commands(binary):
    return re.findall(r"^  (\S+)  ", output(binary, "--help"), re.MULTILINE)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    root = tmp_path_factory.mktemp("with space")
    output("make", "-C", CHECKOUT, "install", f"DESTDIR={root}", "PREFIX=/opt")
    return root / "opt"


@pytest.fixture
def complete(prefix):
    script, binary = prefix / "share/bash-completion/completions/driftrig", prefix / "bin/driftrig"
    return lambda *words: output("bash", "-c", COMPLETE, "-", script, binary, *words).split()


def test_the_package_runs_a_built_in_from_any_folder(rig):
    output("make", "-C", CHECKOUT, "deb")
    version = rig.run("--version").stdout.split()[1]
    [package] = CHECKOUT.glob(f"build/driftrig_{version}_*.deb")
    assert "liblmdb0" in output("dpkg-deb", "--field", package, "Depends")
    root = rig.folder / "root"
    output("dpkg-deb", "--extract", package, root)
    assert {"man/man1/driftrig.1.gz", "doc/driftrig/copyright"} <= files_in(root / "usr/share")

    rig.binary = root / "usr/bin/driftrig"
    assert os.fsencode(CHECKOUT / "scenarios") not in rig.binary.read_bytes()
    assert "1 passed, 0 failed" in rig.run("run", "tag-edited").stdout


def test_uninstall_removes_all_that_install_made(tmp_path):
    output("make", "-C", CHECKOUT, "install", f"PREFIX={tmp_path}")
    assert {"bin/driftrig", "share/doc/driftrig/docs/install.md"} <= files_in(tmp_path)
    output("make", "-C", CHECKOUT, "uninstall", f"PREFIX={tmp_path}")
    assert files_in(tmp_path) == set()


def test_the_man_page_has_every_command_and_option(prefix):
    page = (prefix / "share/man/man1/driftrig.1").read_text().replace("\\-", "-")
    sections = dict(re.findall(r"^\.SS (\S+)\n(.*?)^\.fi", page, re.MULTILINE | re.DOTALL))
    assert list(sections) == commands(prefix / "bin/driftrig")
    assert "--plugin-dir DIR" in sections["run"]
    assert all("Example:" in section for section in sections.values())


def test_completion_offers_every_command_and_option(prefix, complete):
    binary = prefix / "bin/driftrig"
    assert complete("") == [*commands(binary), "--help", "--version"]
    for command in commands(binary):
        options = output(binary, command, "--help").partition("\nOptions")[2].partition("\n\n")[0]
        assert complete(command, "--") == re.findall(r"^  (?:-., )?(--\S+)", options, re.MULTILINE)


def test_completion_knows_operands_from_values(complete):
    assert complete("run", "tag-ed") == ["tag-edited"]
    assert complete("run", "--stock", "tag-ed") == ["tag-edited"]
    assert complete("run", "--junit", "tag-ed") == []
    assert complete("run", "-j", "") == []
    assert complete("console", "termi") == ["terminate"]
    assert complete("fault", "thr") == ["throttle"]
    assert complete("nonsense", "") == []
