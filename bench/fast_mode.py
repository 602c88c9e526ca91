"""Fast mode beside stock Terraform."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from report import duration, print_table

SCENARIO = "stop-then-terminate/stop-then-terminate.drift"
PLANS = 7


def whole_scenario(driftrig: str, *options: str, cache: str | None = None) -> float:
    environment = os.environ | ({"DRIFTRIG_CACHE": cache} if cache else {})
    began = time.perf_counter()
    subprocess.run([driftrig, "run", *options, SCENARIO], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def warm_plan(driftrig: str, *options: str) -> float:
    """The median time between the starts of successive `terraform plan` lines, on one instance."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([driftrig, "new", "stop-then-terminate", folder], check=True, capture_output=True)
        script = Path(folder) / "plans.drift"
        script.write_text("terraform apply\n" + "terraform plan\n" * (PLANS + 1))
        with subprocess.Popen(
            [driftrig, "run", *options, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as run:
            starts = [time.perf_counter() for line in run.stdout or [] if line.startswith("$ terraform plan")]
    if run.returncode:
        raise RuntimeError("the plans failed")
    return statistics.median(later - earlier for earlier, later in zip(starts, starts[1:], strict=False))


def compare(driftrig: str, terraform: str) -> None:
    tools = ("--terraform", terraform)
    with tempfile.TemporaryDirectory() as empty:
        first_ever = whole_scenario(driftrig, *tools, cache=empty)
    whole_scenario(driftrig, *tools)
    fast = statistics.median(whole_scenario(driftrig, *tools) for _ in range(3))
    stock = whole_scenario(driftrig, "--stock", *tools)
    figures = {
        "A warm plan": (warm_plan(driftrig, "--stock", *tools), warm_plan(driftrig, *tools)),
        "`stop-then-terminate`, from command to exit": (stock, fast),
        "The same, before the schema is cached": (stock, first_ever),
    }
    rows = [
        [name, duration(slow), duration(quick), f"{slow / quick:.0f}×"]
        for name, (slow, quick) in figures.items()
    ]
    print_table("Fast mode", ["", "Stock", "Fast", "Ratio"], rows)
