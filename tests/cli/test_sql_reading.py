"""The SQL that reads IDs, on the engines that start quickly. tests/integrations/engines has ClickHouse and Spark."""

from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest
from snowmint import Layout, SnowmintError, decode_ulid, ulid, uuid7

from cli import sql_databases as databases

pytest.register_assert_rewrite("cli.sql_reading")

from cli.sql_reading import *  # noqa: E402, F403

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(scope="module", params=["postgres", "mysql", "oracle_mysql", "sqlite", "duckdb"])
def database(request, servers):
    if request.param == "postgres":
        with psycopg.connect(servers["postgres"].url, autocommit=True) as connection:
            yield databases.Postgres(connection)
    elif request.param.endswith("mysql"):
        yield databases.MySql(servers[request.param])
    else:
        yield {"sqlite": databases.Sqlite, "duckdb": databases.DuckDb}[request.param]()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["oracle", "--layout", "standard"], "postgresql, mysql, sqlite"),
        (["postgresql", "--layout", "uuid"], "uuid7"),
        (["postgresql", "--layout", "standard", "--name", ""], "empty"),
        (["postgresql", "--layout", "standard", "--name", "a\nb"], "line break"),
        (["postgresql", "--layout", "standard", "--name", "n" * 56], "cut it short"),
        (["spark", "--layout", "standard", "--column", "${env:HOME}"], "variable"),
        (["duckdb", "--layout", "time:41,a:5,A:5;tick=1ms;epoch=0ms"], "as the field a:"),
        (["sqlite", "--layout", "time:41,floor:5;tick=1ms;epoch=0ms"], "field floor would have the same name in SQL"),
        (["postgresql", "--layout", "time:41,next:5,sequence:5;tick=1ms;epoch=0ms", "--field", "next=1"], "makes IDs"),
        (["mysql", "--layout", "standard", "--storage", "text"], "have no --storage"),
        (["mysql", "--layout", "standard", "--prefix", "user"], "have no --prefix"),
        (["mysql", "--layout", "ulid", "--prefix", "user"], "have no --prefix"),
        (["mysql", "--layout", "typeid"], "needs --prefix"),
        (["mysql", "--layout", "typeid", "--prefix", "it's"], "a-z and _"),
        (["mysql", "--layout", "typeid", "--prefix", "user", "--storage", "uuid"], "one of: text ["),
        (["mysql", "--layout", "objectid", "--storage", "uuid"], "text, upper, bytes"),
        (["mysql", "--layout", "ulid", "--storage", "uuid"], "--storage hex"),
        (["mysql", "--layout", "standard", "--field", "worker=1"], "only postgresql"),
        (["postgresql", "--layout", "ulid", "--field", "worker=1"], "Snowflake"),
        (["postgresql", "--layout", "twitter", "--field", "worker=1"], "datacenter is missing"),
        (["postgresql", "--layout", "standard", "--field", "worker=1024"], "0 to 1023"),
        (["postgresql", "--layout", "standard", "--field", "worker=1", "--field", "worker=2"], "twice"),
        (["postgresql", "--layout", "tiktok", "--field", "opaque=1"], "sequence"),
    ],
)
def test_the_command_names_what_it_cannot_write(snowmint, arguments, cause):
    refused = snowmint("sql", *arguments, status=2)
    assert cause in refused.errors and refused.text == ""


def test_an_engine_without_functions_is_given_the_expressions(snowmint):
    lines = snowmint("sql", "sqlite", "--layout", "discord", "--column", "message").lines
    for part in ["time", "worker", "process", "sequence"]:
        assert lines[lines.index(f"-- {part}") + 1] == Layout("discord").sql("message", "sqlite", part)
    assert lines[lines.index("-- floor") + 1] == Layout("discord").sql("moment", "sqlite", "floor")


@pytest.mark.parametrize("kind", ["mysql", "oracle_mysql"])
def test_mysql_keeps_the_grants_on_released_functions_when_the_file_is_run_again(servers, snowmint, kind):
    server = servers[kind]
    server.sql("CREATE DATABASE released; USE released; " + (FIXTURES / "mysql-1.sql").read_text())
    server.sql("CREATE USER reader; GRANT EXECUTE ON FUNCTION released.snowmint_time TO reader")
    server.sql("USE released; " + snowmint("sql", "mysql", "--layout", "standard").text)
    assert "snowmint_time" in server.sql("SHOW GRANTS FOR reader")


@pytest.mark.parametrize("kind", ["mysql", "oracle_mysql"])
def test_a_second_account_on_mysql_is_told_the_truth_about_the_functions(servers, snowmint, kind):
    server, script = servers[kind], snowmint("sql", "mysql", "--layout", "standard").text
    client = [server._client_program(), "--no-defaults", f"--socket={server.folder / 'socket'}", "--user=second", "-e"]
    server.sql("CREATE USER second")
    server.sql("CREATE DATABASE shared; GRANT ALL ON shared.* TO second; USE shared; " + script)
    server._run(*client, "USE shared; " + script)
    with pytest.raises(ChildProcessError, match="ERROR.*functions differ"):
        server._run(*client, "USE shared; " + snowmint("sql", "mysql", "--layout", "discord").text)

    server.sql("USE shared; " + (FIXTURES / "mysql-1.sql").read_text())
    with pytest.raises(ChildProcessError, match="ERROR.*as the one that made them"):
        server._run(*client, "USE shared; " + script)
    server.sql("USE shared; " + script)


@pytest.mark.parametrize("kind", ["mysql", "oracle_mysql"])
def test_mysql_uses_the_key_for_a_range_of_bytes(servers, snowmint, kind):
    server = servers[kind]
    server.sql(snowmint("sql", "mysql", "--layout", "ulid", "--storage", "bytes", "--name", "ulid").text)
    ids = [decode_ulid(ulid(datetime(year, 1, 1, tzinfo=UTC))).uuid.hex for year in range(2000, 2300)]
    values = ", ".join(f"(X'{id}', 0)" for id in ids)
    server.sql(f"CREATE TABLE events (id BINARY(16) PRIMARY KEY, size INT); INSERT INTO events VALUES {values}")
    floor = "ulid_floor('2093-01-01', (SELECT id FROM events WHERE id IS NOT NULL LIMIT 1))"
    query = f"SELECT count(size) FROM events WHERE id < {floor}"
    count, *reads = server.sql(f"FLUSH STATUS; {query}; SHOW SESSION STATUS LIKE 'Handler_read%next'").splitlines()
    assert count == "93"
    assert 0 < sum(int(line.split()[1]) for line in reads) < 150
    assert server.sql(f"SET @low = {floor}; DELETE FROM events WHERE id < @low; SELECT row_count()") == "93"


def test_mariadbs_own_type_of_uuid_gives_the_right_rows(servers, snowmint):
    server = servers["mysql"]
    values = ", ".join(f"('{uuid7(datetime(year, 1, 1, tzinfo=UTC))}')" for year in range(2000, 2300))
    server.sql(f"CREATE TABLE visits (id UUID PRIMARY KEY); INSERT INTO visits VALUES {values}")
    before = "id < visits_floor('2093-01-01', (SELECT id FROM visits LIMIT 1))"
    server.sql(snowmint("sql", "mariadb", "--layout", "uuid7", "--name", "visits").text)
    assert server.sql(f"SELECT count(*), year(max(visits_time(id))) FROM visits WHERE {before}") == "93\t2092"


def test_postgres_loses_the_released_floor_that_never_looked_at_the_column(servers, snowmint):
    with psycopg.connect(servers["postgres"].url) as connection, connection.transaction(force_rollback=True):
        connection.execute((FIXTURES / "postgresql-ulid-1.sql").read_text())
        connection.execute(snowmint("sql", "postgresql", "--layout", "ulid").text)
        query = "SELECT pronargs FROM pg_proc WHERE proname = 'snowmint_floor' AND pg_function_is_visible(oid)"
        assert connection.execute(query).fetchall() == [(2,)]


def test_a_layout_with_a_field_above_time_has_no_floor():
    with pytest.raises(SnowmintError, match="stands above time"):
        Layout("seata").sql("created", "duckdb", part="floor")
