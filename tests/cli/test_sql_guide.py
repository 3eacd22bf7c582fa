"""The parts of docs/sql.md that need a server."""

import contextlib
import json
import os
import re
import sqlite3
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from harness import children
from harness import servers as all_servers
from harness.places import REPO
from harness.servers.daemon import HOST
from harness.servers.postgres import postgres_program
from snowmint import Layout, ulid

PAGE = (REPO / "docs" / "sql.md").read_text()
USE = """
import django
django.setup()
from shop.models import Note
note = Note()
note.full_clean()
note.save()
saved = [note, Note.objects.create()]
Note.objects.bulk_create([Note(), Note()])
notes = list(Note.objects.order_by("pk"))
assert notes[:2] == saved
print(*(note.pk for note in notes))
"""


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)


@pytest.fixture
def server(tmp_path):
    """An empty server, and in `tmp_path` the files that the page's commands write."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    children.run(["bash", "-ec", "".join(blocks("sh"))], cwd=tmp_path, env={"PATH": path})
    with all_servers.running("postgres") as server:
        yield server


def test_its_sql_runs_and_the_plan_reads_one_partition(server, tmp_path):
    select, stored, _, default, partitions = blocks("sql")[:5]
    psql = [postgres_program("psql"), "-XqAt", "--set=ON_ERROR_STOP=1", server.url, "-f", "snowmint.sql", "-f", "-"]
    id, *plan = children.run(psql, stored + default + partitions + select, cwd=tmp_path).splitlines()
    assert Layout("standard").decode(id).fields["worker"] == 1023
    assert set(re.findall(r"orders_p\d+_\d+|orders_p_[a-z]+", " ".join(plan))) == {"orders_p2026_03"}


def test_its_query_for_sqlite_uses_the_index(snowmint):
    [expressions] = snowmint("sql", "sqlite", "--layout", "ulid", "--json").values
    query = blocks("sql")[2].replace("FLOOR", expressions["floor"])
    rows = [(ulid(datetime(2026, month, 1, tzinfo=UTC)),) for month in (2, 3, 4)]
    with contextlib.closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE events (id TEXT PRIMARY KEY)")
        connection.executemany("INSERT INTO events VALUES (?)", rows)
        assert connection.execute(query).fetchall() == rows[1:]
        assert re.match(r"SEARCH events .*\(id>\?\)", connection.execute(f"EXPLAIN QUERY PLAN {query}").fetchone()[-1])
        connection.execute("UPDATE events SET id = lower(id)")
        with pytest.raises(sqlite3.OperationalError, match="--storage lower"):
            connection.execute(query)


def test_django_takes_its_keys_from_the_database(server, tmp_path):
    migrations = tmp_path / "shop" / "migrations"
    migrations.mkdir(parents=True)
    (migrations / "__init__.py").touch()
    (tmp_path / "snowmint.sql").rename(migrations / "snowmint.sql")
    for file, source in zip(
        [tmp_path / "shop" / "models.py", migrations / "0001_snowmint.py"], blocks("py"), strict=True
    ):
        file.write_text(source)
    database = {"ENGINE": "django.db.backends.postgresql", "HOST": HOST, "PORT": server.port, "NAME": "ids"}
    database |= {"USER": server.user, "PASSWORD": server.password}
    (tmp_path / "settings.py").write_text(f"INSTALLED_APPS = ['shop']\nDATABASES = {json.dumps({'default': database})}")

    def python(*arguments):
        return children.run([sys.executable, *arguments], cwd=tmp_path, env={"DJANGO_SETTINGS_MODULE": "settings"})

    for command in ["makemigrations shop", "migrate", "makemigrations --check"]:
        python("-m", "django", *command.split())
    assert [Layout("standard").decode(id).fields["worker"] for id in python("-c", USE).split()] == [1023] * 4
