"""A whole probe of the twenty resources in bench/probe/."""

import json
import subprocess
import time
from pathlib import Path

from report import duration, print_table

CONFIGURATION = Path(__file__).with_suffix("")


def measure(driftrig: str, terraform: str) -> None:
    command = [driftrig, "probe", "--json", "--terraform", terraform, str(CONFIGURATION)]
    began = time.perf_counter()
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds, trials = time.perf_counter() - began, len(report["results"])
    row = ["20 resources", str(trials), duration(seconds), duration(seconds / trials * 100)]
    print_table("Probe", ["Configuration", "Trials", "From command to exit", "Per 100 trials"], [row])
