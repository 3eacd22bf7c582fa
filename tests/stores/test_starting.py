"""The recipes of "Start and end" in docs/deployment.md, as they are printed, under the real servers."""

import re
import sys
import urllib.request

import pytest
from harness import children
from harness.places import REPO
from harness.servers.daemon import HOST, free_port
from stores.lifetimes import assert_all_released, holders, open_namespace

PAGE = (REPO / "docs" / "deployment.md").read_text()
# A block's first line is a comment that names its file.
FILES = dict(re.findall(r"^```(?:py|javascript)\n(?:#|//) (\S+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
FILES["shop.py"] = re.search(r"^```python\n(.*?)^print", PAGE, re.MULTILINE | re.DOTALL)[1]

FILES["probe.py"] = """
from shop import ids

def application(environ, start_response):
    start_response("200 OK", [])
    return [str(ids.status().ready).encode()]
"""
FILES["web.py"] += """
from snowmint.sqlalchemy import SnowflakeType
from sqlalchemy import Column, MetaData, Table
from sqlalchemy.ext.asyncio import create_async_engine

orders = Table("orders", MetaData(), Column("id", SnowflakeType, primary_key=True, default=ids.next))

@app.get("/")
async def insert():
    will_not_block = ids.status().ready
    engine = create_async_engine("sqlite+aiosqlite://")
    async with engine.begin() as connection:
        await connection.run_sync(orders.create)
        inserted = await connection.execute(orders.insert())
    await engine.dispose()
    return will_not_block and inserted.inserted_primary_key.id > 2**32
"""
FILES["tasks.py"] += """
import os

@app.task(name="take")
def take():
    open(f"{ids.next()}.{os.getpid()}.taken", "x").close()
"""


@pytest.fixture
def fleet(fleet_on):
    return fleet_on("redis")


@pytest.fixture
def project(npm_folder):
    for name, source in FILES.items():
        (npm_folder / name).write_text(source)
    return npm_folder


def new_namespace(fleet):
    """The environment of a program whose first lease waits ten seconds."""
    return {"SNOWMINT_WORKER": fleet.server.url_with(namespace=fleet.name)}


def answers(fleet, port):
    """What a server says to eight requests, once it listens."""
    direct, bodies = urllib.request.build_opener(urllib.request.ProxyHandler({})), []

    def has_answered():
        try:
            with direct.open(f"http://{HOST}:{port}/", timeout=children.PATIENCE_S) as response:
                bodies.append(response.read().decode())
        except urllib.error.URLError as error:
            assert isinstance(error.reason, ConnectionRefusedError)
            return False
        return True

    for _ in range(8):
        fleet.wait_until(has_answered)
    return bodies


def assert_sigterm_releases_all(fleet, server):
    server.terminate()
    server.wait(children.PATIENCE_S)
    assert_all_released(fleet)


def gunicorn(port, *flags):
    return [sys.executable, "-m", "gunicorn", f"--bind={HOST}:{port}", "--no-control-socket", *flags, "probe"]


@pytest.mark.parametrize("flags", [[], ["--preload"]], ids=["plain", "preload"])
def test_every_gunicorn_worker_is_ready_at_its_first_probe(fleet, project, flags):
    port = free_port()
    with children.started(gunicorn(port, "--workers=4", *flags), open_namespace(fleet), cwd=project) as server:
        fleet.wait_until(lambda: len(set(holders(fleet))) == 4)
        assert answers(fleet, port) == ["True"] * 8
        assert_sigterm_releases_all(fleet, server)


def test_gunicorn_starts_without_a_lease_and_is_ready_once_it_can_have_one(fleet, project):
    port, env = free_port(), open_namespace(fleet)
    # Another ttl_ms is refused at once, which saves waiting out the timeout for a store that is away.
    env["SNOWMINT_WORKER"] = fleet.server.url_with(namespace=fleet.name, ttl_ms=200_000)
    with children.started(gunicorn(port), env, cwd=project):
        assert answers(fleet, port) == ["False"] * 8
        fleet.init(ttl_ms=200_000)
        fleet.wait_until(lambda: answers(fleet, port) == ["True"] * 8)


def test_uvicorn_waits_for_a_new_namespace_before_async_sqlalchemy_needs_an_id(fleet, project):
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", f"--host={HOST}", f"--port={port}", "--workers=2", "web:app"]
    with children.started(command, new_namespace(fleet), cwd=project) as server:
        assert answers(fleet, port) == ["true"] * 8
        fleet.wait_until(lambda: len(set(holders(fleet))) == 2)
        assert_sigterm_releases_all(fleet, server)


def test_celerys_children_outlive_the_first_wait_and_give_their_workers_back(fleet, project):
    env = new_namespace(fleet) | {"CELERY_BROKER_URL": fleet.server.url}
    command = [sys.executable, "-m", "celery", "--app=tasks", "worker", "--concurrency=2", "--max-tasks-per-child=1"]
    command += ["--without-mingle", "--without-gossip", "--logfile=log"]
    with children.started(command, env, cwd=project) as server:
        fleet.wait_until(lambda: len(set(holders(fleet))) == 2)
        children.run(
            [sys.executable, "-c", "import tasks\nfor _ in range(2): tasks.take.delay()"], env=env, cwd=project
        )
        fleet.wait_until(lambda: len(list(project.glob("*.taken"))) == 2)
        ids, used_children = zip(*(map(int, path.stem.split(".")) for path in project.glob("*.taken")), strict=True)
        assert len(set(ids)) == len(set(used_children)) == 2
        fleet.wait_until(lambda: len(set(holders(fleet)) - set(used_children)) == 2)
        assert_sigterm_releases_all(fleet, server)
    assert "ERROR" not in (project / "log").read_text()


def test_every_worker_of_nodes_cluster_leases_before_it_listens(fleet, project):
    port = free_port()
    env = open_namespace(fleet) | {"HOST": HOST, "PORT": str(port)}
    with children.started(children.program(project / "server.mjs"), env) as server:
        fleet.wait_until(lambda: len(set(holders(fleet))) == 4)
        assert len(set(map(int, answers(fleet, port)))) == 8
        assert_sigterm_releases_all(fleet, server)
