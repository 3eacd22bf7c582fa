"""examples/guestbook, run as its README says: eight processes with the same settings, one table, and Chromium."""

import contextlib
import json
import re
import shutil
import socket
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import children, servers
from harness.places import NODE_MODULES, REPO
from harness.prerequisites import tool
from harness.servers.daemon import HOST, free_port
from snowmint import IdCodec

ROWS, PER_REQUEST = 100_000, 500
KEY = "the guestbook's key, for its tests only"
LINKS = IdCodec("note", KEY)
HOSTILE = '<img src=x onerror=alert(1)>\'); DROP TABLE notes; -- \\ "雪" {a,b} 🌨'

# Times and IDs are worked out here without snowmint, so that it is not its own judge.
EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
MS = timedelta(milliseconds=1)
DAY_START, DAY_END = (datetime.fromisoformat(f"2026-01-{day}T00:00-05:00") for day in (15, 16))
# The nearest IDs on each side of both ends of 15 January in New York.
EDGES = {
    "before": ((DAY_START - EPOCH) // MS << 22) - 1,
    "first": (DAY_START - EPOCH) // MS << 22,
    "last": ((DAY_END - EPOCH) // MS << 22) - 1,
    "after": (DAY_END - EPOCH) // MS << 22,
}
# Exactly one page of notes at noon on 1 February, and exactly two on the next day. The newest come first.
PAGED = [
    ((datetime(2026, 2, day, 17, tzinfo=UTC) - EPOCH) // MS << 22) - place
    for day, count in [(2, 200), (1, 100)]
    for place in range(count)
]
FILTERS = {
    ("2026-01-15", "2026-01-15"): ["last", "first"],
    ("2026-01-14", "2026-01-16"): ["after", "last", "first", "before"],
    ("2026-01-16", "2026-01-16"): ["after"],
    ("", "2026-01-14"): ["before"],
    ("", "2020-01-01"): [],
    ("3000-01-01", ""): [],
}


def ask(port, path, body=None, content_type="application/json"):
    """The status and the text of the answer."""
    body = body.encode() if isinstance(body, str) else body
    request = urllib.request.Request(f"http://{HOST}:{port}{path}", body, {"content-type": content_type})
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        response = direct.open(request, timeout=children.PATIENCE_S)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def post(port, texts):
    """The IDs of new notes, from the public IDs that the server answers with."""
    status, answer = ask(port, "/notes", json.dumps(texts))
    assert status == 201, answer
    return [str(LINKS.decode(link)) for link in json.loads(answer)]


def texts_of(view):
    return [row["text"] for row in view["rows"]]


def ids_of(rows):
    return [LINKS.decode(row["id"]) for row in rows]


def stored(site, text):
    return int(site.database.sql(f"SELECT count(*) FROM notes WHERE text = '{text}'"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "guestbook"
    shutil.copytree(REPO / "examples/guestbook", folder, ignore=shutil.ignore_patterns(".venv", "node_modules"))
    (folder / "node_modules").symlink_to(NODE_MODULES)
    with contextlib.ExitStack() as stack:
        database = stack.enter_context(servers.running("postgres"))
        database.sql((folder / "schema.sql").read_text())
        listener = stack.enter_context(socket.create_server((HOST, 0)))
        ports = {"Python": listener.getsockname()[1], "Node": free_port()}
        env = {"DATABASE_URL": database.url, "SNOWMINT_KEY": KEY, "NODE_PORT": str(ports["Node"])}
        # A lease needs no state folder, so it is the same in a container as outside one.
        env["SNOWMINT_STATE_DIR"] = "/dev/null"

        gunicorn = [sys.executable, "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", "--no-control-socket"]
        stack.enter_context(children.started([*gunicorn, "app:app"], env, cwd=folder, pass_fds=[listener.fileno()]))
        # So that requests fail, rather than queue, if gunicorn has died.
        listener.close()
        node = stack.enter_context(children.started([tool("node"), "cluster.mjs"], env, cwd=folder))
        for _ in range(4):
            assert "listens" in node.stdout.readline()
        yield SimpleNamespace(database=database, ports=ports)


@pytest.fixture(scope="module")
def written(site):
    """The text of each ID that the servers answered with, after taking 100,000 notes by turns and at once."""
    ports = list(site.ports.values())

    def send(number):
        texts = [f"note {number}.{place}" for place in range(PER_REQUEST)]
        return zip(post(ports[number % 2], texts), texts, strict=True)

    # Else Node would be done before gunicorn had started.
    notes = {post(port, ["hello"])[0]: "hello" for port in ports}
    with ThreadPoolExecutor(16) as threads:
        return notes | {id: text for pairs in threads.map(send, range(ROWS // PER_REQUEST)) for id, text in pairs}


@pytest.fixture(scope="module")
def seen(site, written, tmp_path_factory):
    """What Chromium showed."""
    site.database.sql(";".join(f"INSERT INTO notes VALUES ({id}, '{name}', 'test')" for name, id in EDGES.items()))
    site.database.sql("INSERT INTO notes VALUES " + ",".join(f"({id}, 'paged', 'test')" for id in PAGED))
    browser = tool("chromium", "chromium-browser", "google-chrome")
    screenshot = tmp_path_factory.mktemp("screenshots") / "phone.png"
    plan = json.dumps({"filters": list(FILTERS), "note": HOSTILE, "screenshot": str(screenshot)})
    url = f"http://{HOST}:{site.ports['Python']}/"
    shown = json.loads(
        children.run(children.program(Path(__file__).with_name("programs") / "read_page.cjs", browser, url, plan))
    )
    assert shown["errors"] == []
    return shown


def test_both_servers_insert_100000_rows_with_no_conflict(site, written):
    table = site.database.sql("SELECT id, text, server FROM notes WHERE text ~ '^(note|hello)'")
    rows = [line.split("\t") for line in table.splitlines()]
    assert len(rows) == ROWS + 2
    assert {id: text for id, text, _ in rows} == written
    processes = [server.split()[0] for server in {server for *_, server in rows}]
    # The kernel chooses among gunicorn's workers, and need not choose them all.
    assert processes.count("Python") > 1
    assert processes.count("Node") == 4


def test_each_process_leases_a_worker_that_no_other_has(site, written):
    workers = site.database.sql("SELECT name FROM snowmint_leases WHERE namespace = 'guestbook'").split()
    query = "SELECT (id >> 12) & 1023, count(DISTINCT server) FROM notes WHERE text ~ '^note' GROUP BY 1"
    users = dict(line.split("\t") for line in site.database.sql(query).splitlines())
    assert len(users) >= 6
    assert set(users) <= set(workers)
    assert set(users.values()) == {"1"}


def test_the_page_lists_the_newest_notes_by_public_id(seen, written):
    newest = sorted(written, key=int, reverse=True)[:200]
    assert [(row["id"], row["text"]) for row in seen["newest"]] == [(LINKS.encode(id), written[id]) for id in newest]


def test_the_page_shows_each_ids_time(seen):
    for row in seen["newest"]:
        assert datetime.fromisoformat(row["time"]) == EPOCH + (LINKS.decode(row["id"]) >> 22) * MS
    shown = [" ".join(row["shown"].split()) for row in seen["filtered"][0]]
    assert shown == ["Jan 15, 2026, 11:59:59 PM", "Jan 15, 2026, 12:00:00 AM"]


def test_the_filter_picks_exactly_the_rows_of_the_readers_days(seen):
    expected = [[EDGES[name] for name in names] for names in FILTERS.values()]
    assert [ids_of(rows) for rows in seen["filtered"]] == expected


def test_a_reversed_range_is_explained_and_leaves_no_old_rows(seen):
    *backwards, mended = seen["reversed"]
    explanation = "The notes can't be shown. Choose a first day that is not after the last."
    assert [(view["rows"], view["alerts"]) for view in backwards] == [([], [explanation])] * 2
    assert (texts_of(mended), mended["alerts"]) == (["last", "first"], [])


def test_a_slower_reply_does_not_overwrite_a_newer_filter(seen):
    assert (texts_of(seen["slowList"]), seen["slowList"]["alerts"]) == (["after"], [])


def test_back_and_reload_keep_the_filter(seen):
    reloaded, back = seen["history"]["reloaded"], seen["history"]["back"]
    assert (texts_of(reloaded), reloaded["dates"]) == (["after"], ["2026-01-16"] * 2)
    assert (texts_of(back), back["dates"]) == (["last", "first"], ["2026-01-15"] * 2)


def test_paging_goes_both_ways_within_the_filter(seen):
    views = [*seen["paging"]["views"], seen["paging"]["back"]]
    pages = [PAGED[100 * number :][:100] for number in (0, 1, 2, 1, 0, 1)]
    assert [ids_of(view["rows"]) for view in views] == pages


def test_paging_starts_each_page_at_the_top_and_keeps_a_draft(seen):
    assert [(view["scrolled"], view["draft"]) for view in seen["paging"]["views"][1:]] == [(0, "half written")] * 4


def test_paging_never_offers_an_empty_page(seen):
    first, middle, last = ["Older notes"], ["Newer notes", "Older notes"], ["Newer notes"]
    assert [view["pager"] for view in seen["paging"]["views"]] == [first, middle, last, middle, first]
    hundred = seen["paging"]["hundred"]
    assert (len(hundred["rows"]), hundred["pager"]) == (100, [])


def test_links_and_cursors_are_public_ids(seen):
    assert [row["link"] for row in seen["newest"]] == [f"/?note={row['id']}" for row in seen["newest"]]
    assert seen["paging"]["views"][1]["query"].endswith(f"&before={LINKS.encode(PAGED[99])}")


def test_a_link_leads_to_its_note(seen):
    expected = (["last"], f"?note={LINKS.encode(EDGES['last'])}")
    assert [(texts_of(view), view["query"]) for view in seen["link"]] == [expected] * 2


def test_the_page_explains_a_bad_cursor(seen):
    assert seen["badCursor"]["alerts"] == ["The notes can't be shown. This link is not valid."]


def test_a_bad_link_gets_the_page_with_a_way_on(seen):
    refused, followed = seen["badLink"]
    assert (refused["alerts"], refused["pager"]) == (
        ["The notes can't be shown. This link is not valid."],
        ["All notes"],
    )
    assert (len(followed["rows"]), followed["alerts"]) == (100, [])


def test_saved_goes_at_the_next_action(seen):
    assert [view["statuses"] for view in seen["oldNews"]] == [["Your note is saved."], []] * 2


def test_a_server_that_hangs_shows_progress_and_then_a_timeout(seen):
    waiting, after = seen["hung"]["waiting"], seen["hung"]["after"]
    assert (waiting, after["statuses"], after["draft"]) == (["Saving…", "Loading…"], [], "hung")
    assert [alert.endswith("The server took too long to answer.") for alert in after["alerts"]] == [True, True]


def test_a_long_note_is_refused_and_kept_whole(site, seen):
    long, full = seen["refused"]["long"], seen["refused"]["full"]
    assert (long["alerts"], long["draft"]) == (["A note can have 280 characters, and yours has 281."], "L" * 281)
    assert stored(site, "L" * 280) == stored(site, "L" * 281) == 0
    assert (texts_of(full)[0], full["alerts"]) == ("🌨" * 280, [])


def test_a_note_of_spaces_is_refused(site, seen):
    assert seen["refused"]["blank"]["alerts"] == ["A note needs more than spaces."]
    assert stored(site, "   ") == 0


def test_a_failed_save_stands_out_and_can_be_tried_again(site, seen):
    view, style, retried = (seen["failedSave"][part] for part in ("view", "style", "retried"))
    assert view["alerts"] == ["Your note may not have been saved. The server could not be reached."]
    assert (view["statuses"], view["draft"]) == ([], "unsent")
    assert style == {"color": "rgb(176, 0, 32)", "fontWeight": "700"}
    assert (retried["alerts"], retried["draft"], stored(site, "unsent")) == ([], "", 1)


def test_a_save_that_worked_says_so_when_the_list_then_fails(site, seen):
    view = seen["failedList"]
    assert (view["statuses"], view["draft"], stored(site, "unlisted")) == (["Your note is saved."], "", 1)
    assert view["alerts"] == ["The notes can't be shown. The server could not be reached."]


@pytest.mark.usefixtures("seen")
def test_a_double_click_saves_once(site):
    assert stored(site, "only once") == 1


def test_what_is_typed_or_chosen_during_a_save_is_kept(seen):
    assert (seen["slowSave"]["draft"], texts_of(seen["slowSave"])) == ("only once more", ["after"])


def test_what_is_typed_before_the_script_has_loaded_is_kept(seen):
    assert (seen["slowScript"]["draft"], seen["slowScript"]["dates"]) == ("early", ["2026-01-15", ""])


def test_everything_fits_a_phone(seen):
    assert seen["phone"]["idShown"]
    assert seen["phone"]["right"] <= 390


def test_a_note_stays_text_on_the_page(seen):
    assert texts_of(seen["phone"]["signed"])[0] == HOSTILE


@pytest.mark.parametrize("server", ["Python", "Node"])
def test_a_note_stays_text_in_the_table_and_at_its_link(site, server):
    [id] = post(site.ports[server], [HOSTILE])
    _, note = ask(site.ports["Python"], f"/notes/{LINKS.encode(int(id))}")
    assert json.loads(note)["text"] == HOSTILE
    assert site.database.sql(f"DELETE FROM notes WHERE id = {id} RETURNING text") == HOSTILE


@pytest.mark.parametrize("server", ["Python", "Node"])
def test_a_bad_note_gets_400(site, server):
    texts = ["", "   ", "\t\n\x85\u3000", "\0", "a\0", "\ud800", "x" * 281, 1, float("nan")]
    bodies = ["{", *map(json.dumps, [[], "tea", ["x"] * 1001, *([text] for text in texts)])]
    for request in [*((body,) for body in bodies), ('["tea"]', "text/plain"), ('["café"]'.encode("latin-1"),)]:
        assert ask(site.ports[server], "/notes", *request)[0] == 400, request


@pytest.mark.parametrize("server", ["Python", "Node"])
def test_a_chunked_body_is_read_whole(site, server):
    chunks = [bytes([byte]) for byte in f'["雪 {server}"]'.encode()]
    assert ask(site.ports[server], "/notes", iter(chunks))[0] == 201
    assert stored(site, f"雪 {server}") == 1


def test_node_refuses_a_huge_chunked_body(site):
    assert ask(site.ports["Node"], "/notes", iter([b'["tea"]', b" " * 4_000_000]))[0] == 400


def reason(site, path, text):
    """A browser gets the page, which then asks for the reason."""
    return ask(site.ports["Python"], "/")[1] if path == "/?note=" else text


@pytest.mark.parametrize("path", ["/?note=", "/notes/", "/notes?before="])
def test_a_bad_public_id_gets_400(site, path):
    [id] = map(int, post(site.ports["Python"], ["linked"]))
    good = LINKS.encode(id)
    assert ask(site.ports["Python"], path + good)[0] == 200
    refusal = (400, reason(site, path, "This link is not valid."))
    typo = good[:-1] + ("1" if good.endswith("0") else "0")
    others = [IdCodec("note", KEY[::-1]).encode(id), IdCodec("user", KEY).encode(id), IdCodec.plain("note").encode(id)]
    for bad in [id, typo, good[:-1], good.upper(), *others, LINKS.encode(2**63), "%00", "%ff", "x" * 2000]:
        assert ask(site.ports["Python"], f"{path}{bad}") == refusal, bad


@pytest.mark.parametrize("path", ["/?note=", "/notes/"])
def test_a_link_to_no_note_gets_404(site, path):
    for id in (0, 2**63 - 1):
        assert ask(site.ports["Python"], path + LINKS.encode(id)) == (404, reason(site, path, "There is no such note."))


@pytest.mark.parametrize("name", ["start", "end"])
def test_no_bound_gets_500(site, name):
    edges = ["0001-01-01T00:00:00%2B23:00", "9999-12-31T23:59:59-23:00", "0001-01-02T00:00Z", "9999-12-30T00:00Z"]
    for bound in [*edges, "2026-01-15T00:00", 2**64, -1, 1.5, "tea"]:
        assert ask(site.ports["Python"], f"/notes?{name}={bound}")[0] in (200, 400), bound


def test_no_response_has_a_raw_key(site, written):
    port = site.ports["Python"]
    texts = [ask(each, "/notes", '["raw"]')[1] for each in site.ports.values()]
    page = json.loads(ask(port, "/notes")[1])
    paths = ["/notes", f"/notes?before={page['older']}", f"/notes/{page['older']}", "/openapi.json"]
    texts += [ask(port, path)[1] for path in paths]
    assert [number for text in texts for number in re.findall(r"\b[0-9]{15,}", text)] == []


def test_the_key_is_in_nothing_that_a_browser_gets(site):
    for path in ["/", "/page/main.js", "/notes", "/openapi.json"]:
        status, text = ask(site.ports["Python"], path)
        assert (status, KEY in text) == (200, False)


@pytest.mark.usefixtures("written")
def test_no_request_fails_after_postgresql_restarts(site):
    site.database.stop()
    site.database.start()
    with ThreadPoolExecutor(16) as threads:
        made = list(threads.map(lambda port: post(port, ["restarted"]), [*site.ports.values()] * 32))
    assert len(made) == stored(site, "restarted") == 64
