"""`driftrig workshop`: its moves over HTTP, and its page in Chromium."""

import json
import socket
import subprocess
import textwrap
import time
import urllib.error
import urllib.request

import pytest
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 180
WITHOUT_TERRAFORM = """
    # <img src=x onerror=alert(1)> is only narration.
    call RunInstances '{"ImageId": "ami-0c3fd0f5d33134a76", "MinCount": 1, "MaxCount": 1}'
    let id = reply Instances[0].InstanceId
    let subnet = reply Instances[0].SubnetId
    console tag $id Name=web
    console stop web
    expect output stopped
    console start web
    console add-interface $subnet stray
    console grow-volume web 50
    console terminate web
    expect cloud $id State.Name = terminated
"""


class Workshop:
    def __init__(self, page):
        self.page = page

    def ask(self, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(self.page.replace("lesson.html", route), data) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as refusal:
            with refusal:
                return json.load(refusal)

    def view(self, after_turn=0):
        """The view once it is the learner's turn. The server is away for a moment when going back."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                view = self.ask("lesson")
                if view["turn"] > after_turn and "busy" not in view:
                    return view
            except OSError:
                pass
            time.sleep(0.02)
        raise AssertionError("the learner's turn never came")

    def play(self, move, **more):
        turn = self.view()["turn"]
        assert "error" not in self.ask("lesson", {"move": move, "turn": turn, **more})
        return self.view(after_turn=turn)

    def by_hand(self, *words):
        assert "summary" in self.ask("console", {"args": words})


@pytest.fixture
def workshop(driftrig, tmp_path):
    processes = []

    def start(scenario="test.drift", *options):
        (tmp_path / "test.drift").write_text(textwrap.dedent(WITHOUT_TERRAFORM).lstrip())
        process = subprocess.Popen(
            [driftrig, "workshop", scenario, *options], cwd=tmp_path, stdout=subprocess.PIPE, text=True
        )
        processes.append(process)
        ready, page = process.stdout.readline().split()
        assert ready == "Ready."
        return Workshop(page)

    yield start
    for process in processes:
        assert process.poll() is None
        with process:
            process.terminate()


def wait(browser, condition):
    passing = [NoSuchElementException, StaleElementReferenceException]
    return WebDriverWait(browser, PATIENCE, 0.05, passing).until(lambda _: condition())


def text_of(browser, selector):
    return browser.execute_script("return document.querySelector(arguments[0])?.innerText ?? ''", selector)


def await_text(browser, selector, text):
    wait(browser, lambda: text in text_of(browser, selector))


def click(browser, label, within="//body"):
    path = f"{within}//*[self::button or self::label][normalize-space()='{label}']"
    wait(browser, lambda: browser.find_element(By.XPATH, path).click() is None)


def advance(browser, label, place):
    click(browser, label)
    await_text(browser, "#lesson-place", place)
    wait(browser, lambda: "Start over" in text_of(browser, "#lesson-offer"))
    return text_of(browser, "#lesson-steps > li:last-child")


def test_a_whole_lesson_with_real_terraform(workshop, browser):
    browser.get(workshop("tag-edited").page)
    await_text(browser, "#lesson-code", 'resource "aws_vpc" "drift_test"')
    assert "override" not in text_of(browser, "#lesson-code")
    browser.execute_script("""
        new MutationObserver(() => window.streamed ||= document.querySelector(".lesson-live")?.textContent)
            .observe(document.body, { childList: true, subtree: true })""")
    assert "1 added" in advance(browser, "Next", "Step 2 of 7")
    assert browser.execute_script("return window.streamed")

    click(browser, "change no resource")
    assert "Right." in advance(browser, "Next", "Step 3 of 7")

    click(browser, "I did it")
    await_text(browser, "#lesson-offer", '"lab", and should be "manual"')
    click(browser, "drift-test-vpc")
    click(browser, "Tag")
    browser.find_element(By.CSS_SELECTOR, "dialog textarea").send_keys("Environment=manual")
    click(browser, "Tag", within="//dialog")
    wait(browser, lambda: not browser.find_elements(By.TAG_NAME, "dialog"))
    assert "you did this" in advance(browser, "I did it", "Step 4 of 7")

    assert "proposes" not in text_of(browser, ".lesson-main")
    click(browser, "replace")
    card = advance(browser, "Next", "Step 5 of 7")
    assert "Not this time." in card and "would update in place" in card and "proposes" in card
    assert "tags.Environment\tlab\tlab\tmanual" in card

    advance(browser, "Next", "Step 6 of 7")
    assert "1 changed" in advance(browser, "Next", "Step 7 of 7")
    advance(browser, "Back", "Step 6 of 7")
    assert "1 changed" in advance(browser, "Next", "Step 7 of 7")
    assert "1 destroyed" in advance(browser, "Next", "Finished")
    assert "1 of 2 plans" in text_of(browser, "#lesson-offer")
    assert "Three things" in advance(browser, "Start over", "Step 1 of 7")


def test_the_keyboard_is_enough_and_markup_is_text(workshop, browser):
    browser.get(workshop().page)
    await_text(browser, "#lesson-offer", "<img src=x onerror=alert(1)>")
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    await_text(browser, "#lesson-offer", "I did it")
    browser.switch_to.active_element.send_keys(Keys.TAB)
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    await_text(browser, "#lesson-place", "Step 3")
    assert browser.find_elements(By.CSS_SELECTOR, ".lesson-main img") == []


def test_each_console_line_can_be_done_by_hand(workshop):
    lesson = workshop()
    view = lesson.play("next")
    while view["at"] < len(view["steps"]):
        at = view["at"]
        view = lesson.play("done")
        assert view["at"] == at and view["shortfalls"]
        lesson.by_hand(*view["errand"])
        view = lesson.play("done")
        assert view["at"] == at + 1, view
        assert view["steps"][at]["result"]["by_hand"]
    assert view["at"] == 7


def test_a_change_too_many_is_named_until_it_is_undone(workshop):
    lesson = workshop()
    lesson.by_hand(*lesson.play("next")["errand"], "Extra=1")
    assert "Extra" in " ".join(lesson.play("done")["shortfalls"])
    lesson.by_hand("untag", "web", "Extra")
    assert lesson.play("next")["steps"][1]["result"]["by_hand"]


def test_going_back_restores_the_cloud(workshop):
    lesson = workshop()
    clouds = []
    for _ in range(4):
        lesson.play("next")
        clouds.append(lesson.ask("snapshot"))
    assert lesson.play("back")["at"] == 3
    assert lesson.ask("snapshot") == clouds[2] != clouds[3]

    view = lesson.play("restart")
    assert view["at"] == 0 and not any("result" in step for step in view["steps"])
    lesson.play("next")
    assert lesson.ask("snapshot") == clouds[0]


def test_a_chosen_port_is_kept_when_going_back(workshop):
    with socket.create_server(("127.0.0.1", 0)) as finder:
        port = finder.getsockname()[1]
    lesson = workshop("test.drift", f"--port={port}")
    assert f":{port}/" in lesson.page
    lesson.play("next")
    assert lesson.play("back")["at"] == 0


def test_a_step_spoilt_by_a_stray_change_can_be_taken_again(workshop):
    lesson = workshop()
    lesson.by_hand("terminate", lesson.play("next")["errand"][1])
    lesson.play("next")
    view = lesson.play("next")
    failed_at = view["at"]
    assert view["steps"][failed_at]["result"]["failure"][0].startswith("test.drift:")
    assert lesson.play("next")["at"] == failed_at
    assert lesson.play("back")["at"] == failed_at
    assert lesson.play("next")["at"] == failed_at + 1


def test_no_text_from_a_browser_is_run(workshop):
    lesson = workshop()
    turn, line = lesson.view()["turn"], 'call CreateVpc \'{"CidrBlock": "10.0.0.0/16"}\''
    for body in [
        {"move": line},
        {"move": f"next\n{line}"},
        {"move": "next done"},
        {"move": ["next"]},
        {"move": "next", "prediction": line},
        {"move": "next", "line": line},
        {"move": "next", "turn": line},
    ]:
        assert lesson.ask("lesson", {"turn": turn, **body})["error"]["code"] == "Usage", body
    assert lesson.view()["turn"] == turn
    assert lesson.ask("log")["entries"] == []


def test_a_turn_is_played_once(workshop):
    lesson = workshop()
    move = {"move": "next", "turn": lesson.view()["turn"]}
    assert "error" not in lesson.ask("lesson", move)
    assert lesson.ask("lesson", move)["error"]["code"] == "OutOfTurn"
    assert lesson.view(after_turn=move["turn"])["at"] == 1
    assert lesson.ask("lesson", move)["error"]["code"] == "OutOfTurn"


@pytest.mark.parametrize(
    ("scripts", "reason"),
    [({"a": "frobnicate"}, "a.drift:1:"), ({"a": "# One", "b": "# Two"}, "a lesson is one script")],
)
def test_what_cannot_be_a_lesson_is_wrong_usage(driftrig, tmp_path, scripts, reason):
    for name, text in scripts.items():
        (tmp_path / f"{name}.drift").write_text(text)
    result = subprocess.run([driftrig, "workshop", tmp_path], capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and reason in result.stderr
