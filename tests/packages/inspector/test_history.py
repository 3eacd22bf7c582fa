"""Getting back what was typed, and links to it."""

import functools
import http.server
import threading

import pytest
from harness.places import DIST

DISCORD = "175928847299117063"
SPEC = "time:41,shard:10,sequence:12;tick=1ms;epoch=2015-01-01"
TOO_MANY = "1499074940\n" * 501


@pytest.fixture
def hosted():
    """The page's address on a web server."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=DIST)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/inspector.html"
        server.shutdown()


def go(page, steps):
    page.evaluate(f"new Promise(done => {{ onpopstate = () => done(); history.go({steps}); }})")


def test_a_typed_spec_outlives_picking_a_preset(page):
    page.load()
    page.fill("#spec", SPEC)
    for preset in ["twitter", "", "discord"]:
        page.on("#preset", "selectOption", preset)
    page.on("#preset", "selectOption", {"label": "Your own spec"})
    assert page.on("#spec", "inputValue") == SPEC


def test_only_editing_a_typed_spec_changes_it(page):
    page.load(layout=SPEC)
    page.on("#spec", "press", "ControlOrMeta+End")
    page.press("Backspace", "2")
    edited = SPEC[:-1] + "2"
    page.paste("#spec", SPEC.replace("shard", "region"))
    page.on("#preset", "selectOption", "twitter")
    page.on("#spec", "pressSequentially", "x")
    page.evaluate("new Promise(done => { onpopstate = () => done(); location.hash = 'layout=time:9'; })")
    assert page.on("#preset option:has-text('Your own spec')", "count") == 4
    page.on("#preset", "selectOption", {"label": "Your own spec"})
    assert page.on("#spec", "inputValue") == edited


@pytest.mark.parametrize(("box", "name", "first"), [("#ids", "ids", DISCORD), ("#spec", "layout", SPEC)])
def test_back_undoes_a_paste_or_a_deleted_selection_but_not_each_key(page, box, name, first):
    page.load(**{name: first})
    page.paste(box, "14990749")
    page.press("4", "0", "ControlOrMeta+v", "ControlOrMeta+a", "Delete")
    for text in ["149907494014990749", "1499074940", first]:
        go(page, -1)
        assert page.on(box, "inputValue") == text


@pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)
def test_back_undoes_a_preset_and_clear(page):
    page.load()
    page.fill("#ids", TOO_MANY)
    page.fill("#spec", SPEC)
    page.on("#preset", "selectOption", "twitter")
    page.on("#clear", "click")
    assert page.on("#ids", "inputValue") == ""
    go(page, -1)
    assert [page.on(control, "inputValue") for control in ["#ids", "#preset"]] == [TOO_MANY, "twitter"]
    go(page, -1)
    assert page.on("#spec", "inputValue") == SPEC
    go(page, 2)
    assert page.on("#ids", "inputValue") == ""


def test_clear_is_undone_by_its_button_or_the_keyboard(page):
    page.load(ids=DISCORD)
    page.on("#clear", "click")
    page.on("#clear:text-is('Undo')", "click")
    assert page.on("#ids", "inputValue") == DISCORD
    page.on("#clear:text-is('Clear')", "click")
    page.press("ControlOrMeta+z")
    assert page.on("#ids", "inputValue") == DISCORD


def test_only_a_link_that_others_can_use_is_called_copied(page, hosted):
    page.load(address=hosted, ids=DISCORD)
    assert page.copied_by("#share") == f"{hosted}#ids={DISCORD}"
    page.until("document.querySelector('#share').textContent === 'Copied'")
    assert page.text("#share-notice") == ""

    page.load(address=hosted, ids=TOO_MANY)
    page.on("#share", "click")
    assert "No link was made" in page.text("#share-notice")
    assert page.text("#share") == "Copy link"
    assert page.evaluate("navigator.clipboard.readText()") == f"{hosted}#ids={DISCORD}"

    page.load(ids=DISCORD)
    assert page.copied_by("#share").startswith("file:")
    assert "only on this computer" in page.text("#share-notice")
    assert page.text("#share") == "Copy link"
