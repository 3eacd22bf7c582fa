"""The built inspector page in one Chromium, loaded afresh by each test."""

import json
from pathlib import Path
from urllib.parse import urlencode

import pytest
from harness import children
from harness.places import DIST
from harness.prerequisites import missing, tool

PAGE = DIST / "inspector.html"


class Page:
    """Drives `drive_chromium.mjs`, a line of JSON each way."""

    def __init__(self, process):
        self._process = process

    def ask(self, *command):
        print(json.dumps(command), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, f"the driver ended with status {self._process.wait()}"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply.get("value")

    def load(self, fragment="", width=1280, **parameters):
        self.ask("load", f"{PAGE.as_uri()}#{fragment or urlencode(parameters)}", width)

    def on(self, selector, method, *arguments):
        """Call a method of Playwright's `Locator`."""
        return self.ask("on", selector, method, *arguments)

    def fill(self, selector, text):
        self.on(selector, "fill", text)

    def press(self, *keys):
        for key in keys:
            self.ask("press", key)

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

    def copied_by(self, selector):
        self.on(selector, "click")
        self.on(f"{selector}:text-is('Copied')", "waitFor")
        return self.evaluate("navigator.clipboard.readText()")


@pytest.fixture(scope="module")
def chromium():
    if not PAGE.exists():
        missing("dist/inspector.html, from `cargo xtask build inspector`")
    browser = tool("chromium", "chromium-browser", "google-chrome")
    with children.started(children.program(Path(__file__).with_name("drive_chromium.mjs"), browser)) as process:
        yield Page(process)
        # Chromium has a process group of its own, so the driver must be left to close it.
        process.communicate(timeout=children.PATIENCE_S)


@pytest.fixture
def page(chromium):
    """Every test also fails on a network request, an exception or a breach of the page's policy."""
    yield chromium
    assert chromium.ask("incidents") == []
