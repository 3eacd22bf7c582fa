"""examples/guestbook, run as its README says: eight processes on one worker ID, one table, and Chromium."""

import contextlib
import json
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

ROWS, PER_REQUEST, WORKER = 100_000, 500, 7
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
FILTERS = {
    ("2026-01-15", "2026-01-15"): ["last", "first"],
    ("2026-01-14", "2026-01-16"): ["after", "last", "first", "before"],
    ("2026-01-16", "2026-01-16"): ["after"],
    ("", "2026-01-14"): ["before"],
    ("", "2020-01-01"): [],
    ("3000-01-01", ""): [],
}


def post(port, body, content_type="application/json"):
    request = urllib.request.Request(f"http://{HOST}:{port}/notes", body.encode(), {"content-type": content_type})
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=children.PATIENCE_S) as response:
        return json.load(response)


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
        env = {"DATABASE_URL": database.url, "WORKER_ID": str(WORKER), "NODE_PORT": str(ports["Node"])}
        env["SNOWMINT_STATE_DIR"] = str(tmp_path_factory.mktemp("state"))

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
        return zip(post(ports[number % 2], json.dumps(texts)), texts, strict=True)

    # Else Node would be done before gunicorn had started.
    notes = {post(port, '["hello"]')[0]: "hello" for port in ports}
    with ThreadPoolExecutor(16) as threads:
        return notes | {id: text for pairs in threads.map(send, range(ROWS // PER_REQUEST)) for id, text in pairs}


@pytest.fixture(scope="module")
def seen(site, written):
    """What Chromium showed."""
    site.database.sql(";".join(f"INSERT INTO notes VALUES ({id}, '{name}', 'test')" for name, id in EDGES.items()))
    browser = tool("chromium", "chromium-browser", "google-chrome")
    plan = json.dumps({"filters": list(FILTERS), "note": HOSTILE})
    url = f"http://{HOST}:{site.ports['Python']}/"
    shown = json.loads(children.run(children.program(Path(__file__).with_name("read_page.cjs"), browser, url, plan)))
    assert shown["errors"] == []
    return shown


def test_both_servers_insert_100000_rows_on_one_worker_id_with_no_conflict(site, written):
    table = site.database.sql("SELECT id, text, server FROM notes WHERE text ~ '^(note|hello)'")
    rows = [line.split("\t") for line in table.splitlines()]
    assert len(rows) == ROWS + 2
    assert {id: text for id, text, _ in rows} == written
    assert {int(id) >> 12 & 1023 for id in written} == {WORKER}
    processes = [server.split()[0] for server in {server for *_, server in rows}]
    # The kernel chooses among gunicorn's workers, and need not choose them all.
    assert processes.count("Python") > 1
    assert processes.count("Node") == 4


def test_the_page_loses_no_digit(seen, written):
    newest = sorted(written, key=int, reverse=True)[:200]
    assert any(int(float(id)) != int(id) for id in newest)
    assert [(row["id"], row["text"]) for row in seen["newest"]] == [(id, written[id]) for id in newest]


def test_the_page_shows_each_ids_time(seen):
    for row in seen["newest"]:
        assert datetime.fromisoformat(row["time"]) == EPOCH + (int(row["id"]) >> 22) * MS
    shown = [" ".join(row["shown"].split()) for row in seen["filtered"][0]]
    assert shown == ["Jan 15, 2026, 11:59:59 PM", "Jan 15, 2026, 12:00:00 AM"]


def test_the_filter_picks_exactly_the_rows_of_the_readers_days(seen):
    expected = [[str(EDGES[name]) for name in names] for names in FILTERS.values()]
    assert [[row["id"] for row in rows] for rows in seen["filtered"]] == expected


def test_a_note_stays_text_on_the_page(seen):
    assert seen["signed"]["text"] == HOSTILE


@pytest.mark.parametrize("server", ["Python", "Node"])
def test_a_note_stays_text_in_the_table(site, server):
    [id] = post(site.ports[server], json.dumps([HOSTILE]))
    assert site.database.sql(f"DELETE FROM notes WHERE id = {int(id)} RETURNING text") == HOSTILE


@pytest.mark.parametrize("server", ["Python", "Node"])
def test_a_bad_request_gets_422(site, server):
    bodies = ["{", *map(json.dumps, [[], [""], [1], "tea", ["\0"], ["x" * 281], ["x"] * 1001])]
    for request in [*((body,) for body in bodies), ('["tea"]', "text/plain")]:
        with pytest.raises(urllib.error.HTTPError, match="422"):
            post(site.ports[server], *request)
