"""What every test folder needs: the binary under test and the tools that `make test` installs."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def driftrig(pytestconfig: pytest.Config) -> Path:
    binary = Path(os.environ.get("DRIFTRIG_BINARY") or pytestconfig.rootpath / "build/driftrig").resolve()
    assert binary.is_file(), f"{binary} is missing; run `make test`, which builds it"
    return binary


@pytest.fixture(scope="session")
def cache() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("DRIFTRIG_CACHE") or caches / "driftrig")
