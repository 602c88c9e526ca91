"""Headless Chromium. Whatever a page logs as an error, a policy violation included, fails the test."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.utils import is_url_connectable

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]


class Driver(webdriver.ChromeService):
    """Reached by its address, as a fresh root has no /etc/hosts to say what localhost is."""

    @property
    def service_url(self):
        return f"http://127.0.0.1:{self.port}"

    def is_connectable(self):
        return is_url_connectable(self.port, "127.0.0.1")


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; run `tools/setup.sh test`"
    return path


def is_complaint(entry):
    """Chromium also logs each refusal by the API, which a page shows, and a server that has ended."""
    return entry["level"] == "SEVERE" and (entry["source"] != "network" or ".js " in entry["message"])


@pytest.fixture
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, Driver(program("chromedriver"))) as browser:
        small_laptop = {"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", small_laptop)
        yield browser
        assert [entry["message"] for entry in browser.get_log("browser") if is_complaint(entry)] == []
