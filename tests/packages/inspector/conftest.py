"""The built inspector page in one Chromium and one Firefox, loaded afresh by each test."""

import contextlib
import json
import time
from pathlib import Path
from urllib.parse import urlencode

import pytest
from harness import children
from harness.places import DIST
from harness.prerequisites import missing, tool
from harness.servers.fixtures import servers  # noqa: F401

PAGE = DIST / "inspector.html"


class Page:
    """Talks to a browser's driver, a line of JSON each way."""

    def __init__(self, process):
        self._process = process

    def ask(self, *command):
        print(json.dumps(command), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, f"the driver ended with status {self._process.wait()}"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply.get("value")

    def load(self, fragment="", width=1280, address=None, **parameters):
        self.ask("load", f"{address or PAGE.as_uri()}#{fragment or urlencode(parameters)}", width)

    def on(self, selector, method, *arguments):
        """Call a method of Playwright's `Locator`."""
        return self.ask("on", selector, method, *arguments)

    def fill(self, selector, text):
        self.on(selector, "fill", text)

    def press(self, *keys):
        for key in keys:
            self.ask("press", key)

    def paste(self, selector, text):
        """Paste over all that a box holds."""
        self.evaluate(f"navigator.clipboard.writeText({json.dumps(text)})")
        self.on(selector, "focus")
        self.press("ControlOrMeta+a", "ControlOrMeta+v")

    def evaluate(self, expression):
        return self.ask("evaluate", expression)

    def text(self, selector):
        return self.on(selector, "textContent")

    def texts(self, selector):
        return self.on(selector, "allTextContents")

    def facts(self, selector):
        """The names and values listed inside an element, without their buttons and asides."""
        values = f"[...document.querySelectorAll('{selector} dd')].map(dd => dd.firstChild)"
        values += ".map(value => (value.firstChild ?? value).textContent.trim())"
        return dict(zip(self.texts(f"{selector} dt"), self.evaluate(values), strict=True))

    def until(self, expression):
        deadline = time.monotonic() + children.PATIENCE_S
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, f"never true: {expression}"
            time.sleep(0.02)

    def copied_by(self, selector):
        self.evaluate("navigator.clipboard.writeText('')")
        self.on(selector, "click")
        self.until("navigator.clipboard.readText()")
        return self.evaluate("navigator.clipboard.readText()")


@contextlib.contextmanager
def driven(driver, *programs):
    if not PAGE.exists():
        missing("dist/inspector.html, from `cargo xtask build inspector`")
    with children.started(children.program(Path(__file__).with_name(driver), tool(*programs))) as process:
        yield Page(process)
        # A browser has a process group of its own, so the driver must be left to close it.
        process.communicate(timeout=children.PATIENCE_S)


@pytest.fixture(scope="module")
def chromium():
    with driven("drive_chromium.mjs", "chromium", "chromium-browser", "google-chrome") as page:
        yield page


@pytest.fixture(scope="module")
def firefox():
    with driven("drive_firefox.mjs", "firefox-esr", "firefox") as page:
        yield page


@pytest.fixture
def page(request):
    """Every test also fails on a network request, an exception or a breach of the page's policy."""
    browser = request.getfixturevalue(getattr(request, "param", "chromium"))
    yield browser
    assert browser.ask("incidents") == []
