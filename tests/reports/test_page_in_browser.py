"""The HTML page in headless Chromium, driven through its DevTools pipe."""

import json
import os
import subprocess

import pytest
from made_up import HOSTILE, build, report, save, save_hostile

pytestmark = [pytest.mark.full, pytest.mark.filterwarnings("ignore:Glyph")]

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
)


class Browser:
    def __init__(self, process):
        self.process, self.events, self.session, self.unread = process, [], {}, b""
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            data = self.process.stdout.read(65536)
            assert data, "Chromium has ended"
            self.unread += data
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, **parameters):
        message = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        self.evaluate(
            "new Promise((done) => document.readyState == 'complete' ? done() : onload = () => done())"
        )

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]


@pytest.fixture
def browser(tmp_path):
    flags = [
        *FLAGS.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    command = ["sh", "-c", 'exec timeout 300 chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()


def test_the_page_sorts_filters_and_needs_nothing_else(browser, tmp_path):
    db, page = tmp_path / "db", tmp_path / "page.html"
    save_hostile(db)
    save(db, "0", [build("b", 9_000), build("c", 10_000), build("a", 1_000_000)])
    report(db, "-o", page)
    browser.open(page)

    def shown():
        rows = "[...document.querySelector('tbody').rows].filter((row) => row.checkVisibility())"
        return "".join(browser.evaluate(f"{rows}.map((row) => row.cells[1].textContent)"))

    def sorted_by(name):
        browser.evaluate(
            f"[...document.querySelectorAll('button')].find((b) => b.textContent == '{name}').click()"
        )
        return shown()

    assert [shown(), *map(sorted_by, ("primitive", "cycles", "cycles"))] == ["bca", "abc", "bca", "acb"]
    assert browser.evaluate("[...document.images].map((image) => image.naturalWidth > 0)").count(True) >= 6
    assert set(browser.evaluate("[...document.querySelectorAll('td')].map((c) => c.textContent)")) >= set(
        HOSTILE
    )
    browser.evaluate("document.querySelector('input').focus()")
    browser.call("Input.insertText", text="ASM 10,000")
    assert shown() == "c"
    assert browser.evaluate("document.querySelector('output').value").startswith("1 of ")
    assert not browser.seen("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled")
    requests = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
    assert {url for url in requests if not url.startswith("data:")} == {page.as_uri()}
