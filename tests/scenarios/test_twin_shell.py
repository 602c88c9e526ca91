"""`twin --shell`: real Terraform commands in a scratch copy, kept as a runbook and a script."""

import os
import select
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from small_twin import APP, SECRET

pytestmark = pytest.mark.xdist_group("small twin")
REHEARSAL = f"""
    set -e
    terraform init
    ! echo no | terraform apply
    ! terraform -chdir=.. plan
    sed -i 's/= 7/= 30/' ../modules/logs/main.tf
    sed -i 's/{SECRET}/another-long-phrase/' main.tf
    echo 'locals {{}}' > more.tf
    driftrig console tag {APP} Team=data
    terraform apply -auto-approve -var phrase=abc
    terraform plan -var 'phrase=$two
lines'
    driftrig log
    terraform state pull > pulled.json
    exit 3
"""


def test_a_rehearsal_is_shown_and_saved_and_replays(rig, twin):
    before = rig.files("twin")
    done = rig.run("twin", "--shell", "twin", "--", "sh", rig.write("rehearse.sh", REHEARSAL), status=3)
    assert "+  retention_in_days = 30" in done.stderr and "the plan is empty" in done.stderr
    assert "terraform apply -auto-approve -var 'phrase=(sensitive)'" in done.stderr
    assert SECRET not in done.stderr and "pulled.json" not in done.stderr
    assert "TagResource" in done.stdout

    after = rig.files("twin")
    assert {path: text for path, text in after.items() if path.parts[0] != "rehearsals"} == before
    runbook = (twin / "rehearsals/1/runbook.md").read_text()
    assert "+++ b/modules/logs/main.tf" in runbook and runbook.count("terraform apply") == 1
    assert "-auto-approve" not in runbook
    script = (twin / "rehearsals/1/rehearsal.drift").read_text()
    assert r"terraform plan -var $'phrase=\$two\nlines'" in script.splitlines()
    replay = rig.run("run", "twin/rehearsals/1/rehearsal.drift").stdout
    assert "tagged Team=data" in replay and "✓ expect plan empty" in replay


def thread_states(group):
    states = set()
    for process in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):  # it has ended
            if os.getpgid(int(process)) == group:
                threads = Path("/proc", process, "task").iterdir()
                states |= {(each / "stat").read_text().rpartition(") ")[2][0] for each in threads}
    return states


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.unread = descriptor, b""

    def type(self, keys, until):
        os.write(self.descriptor, keys.encode())
        while until.encode() not in self.unread:
            assert select.select([self.descriptor], [], [], 60)[0], self.unread.decode()
            self.unread += os.read(self.descriptor, 65536)
        self.unread = self.unread.partition(until.encode())[2]


def test_prompts_ctrl_c_and_job_control_work_on_a_terminal(rig, twin):
    ours, theirs = os.openpty()
    command = ["setsid", "--ctty", rig.binary, "twin", "--shell", "twin"]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, cwd=rig.folder, env=rig.environment, **streams) as shell:
        try:
            terminal = Terminal(ours)
            terminal.type("", "twin$ ")
            terminal.type("kill -INT -$$\n", "twin$ ")  # as Ctrl-C at the prompt does
            terminal.type("terraform apply\n", "Enter a value")
            terminal.type("\x03", "twin$ ")
            terminal.type("terraform apply\n", "Enter a value")
            job = os.tcgetpgrp(ours)
            terminal.type("\x1a", "twin$ ")
            # The prompt can return before Terraform has stopped, and it would take the next line.
            rig.wait_until(lambda: thread_states(job) - {"Z"} == {"T"})
            terminal.type("fg\nyes\n", "1 changed")
            terminal.type("", "twin$ ")
            terminal.type("exit\n", "To replay")
            assert shell.wait() == 0
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)
    script = (twin / "rehearsals/1/rehearsal.drift").read_text()
    assert "# Interrupted: terraform apply\nterraform apply\n" in script
