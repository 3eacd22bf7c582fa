"""The SQL that the range panel offers."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pytest
from snowmint import uuid7

from cli import sql_databases as databases

DISCORD = 175928847299117063
APRIL = {"from": "2016-04-01T00:00:00Z", "to": "2016-05-01T00:00:00Z"}
AWKWARD = "a\"b`c\\d'); --"


@pytest.fixture(params=["postgres", "mysql", "sqlite", "duckdb"])
def database(request, servers):
    if request.param == "postgres":
        with psycopg.connect(servers["postgres"].url, autocommit=True) as connection:
            yield databases.Postgres(connection)
    elif request.param == "mysql":
        yield databases.MySql(servers["mysql"])
    else:
        yield {"sqlite": databases.Sqlite, "duckdb": databases.DuckDb}[request.param]()


def test_a_column_is_named_as_in_a_query(page, database):
    page.load(layout="discord", dialect=database.dialect, **APRIL)
    names = {
        "m.id": "id",
        "ID": "id",
        "m.Order": "order",
        'm."userId"': "userId",
        "`a.b`": "a.b",
        "My $& ID": "My $& ID",
    }
    for typed, name in names.items():
        page.fill("#column", typed)
        database.fill(name, "BIGINT", [DISCORD // 2, DISCORD, DISCORD * 2])
        time, condition = page.facts("#sql")["An ID's time"], page.facts("#bounds")["Query"]
        [[found]] = database.run(f"SELECT {database.show_time(time)} FROM samples m WHERE {condition}")
        assert database.unix_us(str(found)) == 1462015105796000


def test_the_copied_sql_selects_a_row_and_gives_its_time(page):
    page.load(layout="discord", **APRIL)
    page.on("#dialect", "selectOption", "sqlite")
    page.fill("#column", AWKWARD)
    page.load(urlsplit(page.copied_by("#share")).fragment)
    time, condition = page.copied_by("#sql button"), page.copied_by("[aria-label='Copy query']")
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE messages ([{AWKWARD}] INTEGER)")
        database.executemany("INSERT INTO messages VALUES (?)", [[DISCORD // 2], [DISCORD], [DISCORD * 2]])
        query = f"SELECT strftime('%Y-%m-%d %H:%M:%f', {time}) FROM messages WHERE {condition}"
        assert database.execute(query).fetchall() == [("2016-04-30 11:18:25.796",)]


def test_the_condition_quotes_a_name_as_the_library_does(page):
    page.load(layout="discord", column=AWKWARD, **APRIL)
    expressions = set()
    for dialect in ["postgresql", "mysql", "sqlite", "duckdb", "clickhouse", "spark"]:
        page.on("#dialect", "selectOption", dialect)
        name = page.facts("#bounds")["Query"].partition(" >= ")[0]
        assert name[0] == name[-1] and name[0] in '"`'
        assert name in page.facts("#sql")["An ID's time"]
        expressions.add(page.facts("#sql")["An ID's time"])
    assert len(expressions) == 6


def test_a_refused_name_is_explained_once_and_gives_no_sql(page):
    for choice in [{}, APRIL, {"kind": "uuid7", **APRIL}]:
        page.load(layout="discord", column="x" * 64, **choice)
        [message] = page.texts("#range .error")
        assert "63 bytes" in message
        assert page.on("#range code", "count") == 0


def test_a_bound_is_left_out_only_where_the_column_cannot_hold_it(page):
    page.load(layout="discord", **{**APRIL, "to": "2100-01-01"})
    assert "<" not in page.facts("#bounds")["Query"]
    page.on("#dialect", "selectOption", "mysql")
    assert page.facts("#bounds")["Query"].endswith(f"id < {page.facts('#bounds')['High']}")


def test_clickhouse_compares_uuids_as_text(page):
    page.load(kind="uuid7", dialect="clickhouse", **APRIL)
    assert "replace(toString(id), '-', '')" in page.facts("#bounds")["Query"]


def test_the_condition_for_uuids_holds_however_they_are_stored(page):
    page.load(kind="uuid7", dialect="sqlite", **APRIL)
    ids = [uuid7(f"2016-{month:02}-15T00:00:00Z") for month in (3, 4, 5)]
    rows = [(place, form) for place, id in enumerate(ids) for form in (str(id), str(id).upper(), id.hex, id.bytes)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE events (place, id)")
        database.executemany("INSERT INTO events VALUES (?, ?)", rows)
        query = f"SELECT place FROM events WHERE {page.facts('#bounds')['Query']}"
        assert database.execute(query).fetchall() == [(1,)] * 4
