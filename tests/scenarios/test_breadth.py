"""Each supported resource's life under real Terraform. The scripts in tests/breadth/ hold the assertions."""

from pathlib import Path

import pytest

BREADTH = Path(__file__).resolve().parent.parent / "breadth"
SCRIPTS = sorted(str(path.relative_to(BREADTH)) for path in BREADTH.glob("*/*.drift"))
assert SCRIPTS


@pytest.mark.parametrize("script", SCRIPTS)
def test_script_passes_with_every_parameter_read(rig, script):
    done = rig.run("run", BREADTH / script)
    assert "✓ expect plan empty" in done.stdout
    assert "ignored parameter" not in done.stdout + done.stderr
