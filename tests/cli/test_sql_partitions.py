"""`snowmint partitions`, on real servers."""

import json
import re
import subprocess
import uuid
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import psycopg
import pytest
from harness.servers.postgres import postgres_program
from snowmint import Layout, uuid7

STANDARD = Layout("standard")
MS = timedelta(milliseconds=1)
TABLE = 'it\'s "a" `b`; --'


def at(*when, zone=UTC, back=timedelta(0)):
    return STANDARD.compose(datetime(*when, tzinfo=zone) - back, {"worker": 1023, "sequence": 4095})


@pytest.fixture
def postgres(servers):
    schema = f"s{uuid.uuid4().hex[:12]}"
    with psycopg.connect(servers["postgres"].url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}; SET search_path = {schema}")
        connection.execute("CREATE TABLE orders (id bigint PRIMARY KEY) PARTITION BY RANGE (id)")
        yield connection


def homes(postgres, ids, table="orders"):
    insert = f"INSERT INTO {table} VALUES (%s) RETURNING tableoid::regclass::text"
    return [postgres.execute(insert, [id]).fetchone()[0].removeprefix(f"{table}_p") for id in ids]


@pytest.fixture
def partitions(snowmint):
    def written(dialect, every, start, end, *flags, table="orders", layout="standard", status=0):
        arguments = [dialect, table, "--layout", layout, "--every", every, start, end, *flags]
        done = snowmint("partitions", *arguments, status=status)
        return done.errors if status else done.text

    return written


def test_rows_land_in_their_period_and_old_keys_apart_even_at_the_epoch(postgres, partitions):
    postgres.execute(partitions("postgresql", "month", "2026-01-01", "2026-04-01"))
    ids = [
        -1,
        1,
        2**31,
        at(2026, 1, 1, 0, 1),
        at(2026, 2, 1, back=MS),
        at(2026, 2, 1),
        at(2026, 4, 1, back=MS),
        at(2026, 4, 1),
    ]
    assert homes(postgres, ids) == [*["_before"] * 3, "2026_01", "2026_01", "2026_02", "2026_03", "_after"]


def test_days_follow_the_zone_across_a_change_of_clocks(postgres, partitions):
    postgres.execute(partitions("postgresql", "day", "2026-03-28T12:00:00Z", "2026-03-31", "--tz", "Europe/Paris"))
    ids = [at(2026, 3, day, zone=ZoneInfo("Europe/Paris"), back=back) for day in (28, 30) for back in (MS, 0 * MS)]
    assert homes(postgres, ids) == ["_before", "2026_03_28", "2026_03_29", "2026_03_30"]


def test_running_it_again_adds_the_later_partitions(postgres, partitions):
    for start, end in [("2026-06-01", "2027-02-01"), ("2026-06-01", "2029-01-01"), ("2029-01-01", "2030-01-01")]:
        postgres.execute(partitions("postgresql", "year", start, end))
    assert homes(postgres, [at(year, 7, 1) for year in range(2026, 2031)]) == ["2026", "2027", "2028", "2029", "_after"]


def test_a_table_that_only_has_a_partitions_name_is_not_passed_over(postgres, partitions):
    script = partitions("postgresql", "year", "2027-01-01", "2028-01-01")
    postgres.execute(script)
    with pytest.raises(psycopg.errors.RaiseException, match="orders_p2027.* is not this partition"):
        postgres.execute(partitions("postgresql", "year", "2027-01-01", "2029-01-01", "--tz", "America/New_York"))
    postgres.execute("ALTER TABLE orders RENAME TO old; CREATE TABLE orders (id bigint) PARTITION BY RANGE (id)")
    with pytest.raises(psycopg.errors.RaiseException, match="is not this partition"):
        postgres.execute(script)


@pytest.fixture
def psql(servers, postgres, tmp_path):
    """Runs a file in a client that goes on after an error, and gives the errors."""

    def run(script):
        [schema] = postgres.execute("SELECT current_schema()").fetchone()
        (tmp_path / "file.sql").write_text(f"SET search_path = {schema};\n{script}")
        command = [postgres_program("psql"), "-Xq", "-f", tmp_path / "file.sql", servers["postgres"].url]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    return run


def partition_count(postgres, table):
    return postgres.execute("SELECT count(*) FROM pg_inherits WHERE inhparent = %s::regclass", [table]).fetchone()[0]


def test_no_partition_is_added_if_one_cannot_be(postgres, partitions, psql):
    postgres.execute(partitions("postgresql", "year", "2026-01-01", "2027-01-01"))
    assert homes(postgres, [at(2027, 7, 1)]) == ["_after"]
    assert '"orders_p_after" would be violated' in psql(partitions("postgresql", "year", "2026-01-01", "2029-01-01"))
    assert partition_count(postgres, "orders") == 3


def test_uuids_are_partitioned_too(postgres, partitions):
    postgres.execute("CREATE TABLE events (id uuid PRIMARY KEY) PARTITION BY RANGE (id)")
    postgres.execute(partitions("postgresql", "year", "2024-01-01", "2026-01-01", table="events", layout="uuid7"))
    ids = [uuid7(datetime(2025, 1, 1, tzinfo=UTC) - back) for back in (MS, 0 * MS)]
    assert homes(postgres, ids, "events") == ["2024", "2025"]


@pytest.mark.parametrize(("layout", "kind"), [("standard", "text"), ("uuid7", "text"), ("uuid7", "bytea")])
def test_a_key_that_sorts_in_another_way_is_refused(postgres, partitions, psql, layout, kind):
    postgres.execute(f"CREATE TABLE events (id {kind}) PARTITION BY RANGE (id)")
    script = partitions("postgresql", "year", "2027-01-01", "2028-01-01", table="events", layout=layout)
    [hint] = re.findall(r"not partitioned by a column of type .*\nHINT: (.*)", psql(script))
    assert partition_count(postgres, "events") == 0
    postgres.execute(f"DROP TABLE events; {hint} {script}")
    id = at(2027, 7, 1) if layout == "standard" else uuid7(datetime(2027, 7, 1, tzinfo=UTC))
    assert homes(postgres, [id], "events") == ["2027"]


def test_postgres_prunes_by_a_time_filter(postgres, partitions, snowmint):
    postgres.execute(snowmint("sql", "postgresql", "--layout", "standard").text)
    postgres.execute(partitions("postgresql", "month", "2026-01-01", "2027-01-01"))

    def scanned(start, end):
        query = f"EXPLAIN SELECT * FROM orders WHERE id >= snowmint_floor({start}) AND id < snowmint_floor({end})"
        return set(re.findall(r" on orders_p(\d+_\d+|_\w+) ", str(postgres.execute(query).fetchall())))

    assert scanned("'2026-03-01Z'", "'2026-05-01Z'") == {"2026_03", "2026_04"}
    # Here the bound is known only once the query starts.
    assert scanned("'2026-03-10Z'::timestamptz + 0 * (now() - now())", "'2026-03-11Z'") == {"2026_03"}


@pytest.mark.parametrize("kind", ["mysql", "oracle_mysql"])
def test_mysql_keeps_its_rows_and_prunes_by_a_time_filter(servers, partitions, snowmint, kind):
    server, table = servers[kind], "`" + TABLE.replace("`", "``") + "`"
    ids = [5, at(2026, 2, 1, back=MS), at(2026, 2, 1), at(2027, 1, 1)]
    server.sql(
        f"CREATE TABLE {table} (`my id` BIGINT PRIMARY KEY); INSERT INTO {table} VALUES ({'), ('.join(map(str, ids))})"
    )
    server.sql(snowmint("sql", "mysql", "--layout", "standard").text)
    server.sql(partitions("mysql", "month", "2026-01-01", "2027-01-01", "--column", "my id", table=TABLE))
    for id, partition in zip(ids, ["p_before", "p2026_01", "p2026_02", "p_after"], strict=True):
        assert server.sql(f"SELECT * FROM {table} PARTITION ({partition})") == str(id)

    bounds = "SET @low = snowmint_floor('2026-02-01'), @high = snowmint_floor('2026-04-01')"
    explain = "EXPLAIN PARTITIONS" if kind == "mysql" else "EXPLAIN FORMAT=TRADITIONAL"
    plan = server.sql(f"{bounds}; {explain} SELECT * FROM {table} WHERE `my id` >= @low AND `my id` < @high")
    assert plan.split("\t")[3] == "p2026_02,p2026_03"


@pytest.mark.parametrize("kind", ["mysql", "oracle_mysql"])
def test_mysql_refuses_the_keys_that_the_comment_names(servers, partitions, kind):
    server = servers[kind]
    server.sql(
        "CREATE TABLE parent (id BIGINT PRIMARY KEY); CREATE TABLE coded (id BIGINT PRIMARY KEY, code INT UNIQUE);"
        "CREATE TABLE child (id BIGINT PRIMARY KEY, up BIGINT, CONSTRAINT link FOREIGN KEY (up) REFERENCES parent (id))"
    )
    scripts = {
        table: partitions("mysql", "year", "2026-01-01", "2027-01-01", table=table)
        for table in ("parent", "child", "coded")
    }
    for table, cause in [("parent", "foreign key"), ("child", "foreign key"), ("coded", "unique")]:
        assert re.search(f"^-- .*{cause}", scripts[table], re.MULTILINE)
        with pytest.raises(ChildProcessError, match=f"(?i)ERROR [^\n]*{cause}"):
            server.sql(scripts[table])
    server.sql(f"ALTER TABLE child DROP FOREIGN KEY link; {scripts['parent']} {scripts['child']}")


def test_a_tables_name_stays_a_name(postgres, partitions):
    table = '"' + TABLE.replace('"', '""') + '"'
    postgres.execute(f"CREATE TABLE {table} (id bigint) PARTITION BY RANGE (id)")
    postgres.execute(
        json.loads(partitions("postgresql", "year", "2026-01-01", "2027-01-01", "--json", table=TABLE))["sql"]
    )
    assert postgres.execute(f"INSERT INTO {table} VALUES (1) RETURNING id").fetchone() == (1,)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["sqlite", "day", "2026-02-01", "2026-03-01"], {}, "postgresql and mysql"),
        (["mysql", "day", "2026-02-01", "2026-03-01"], {"layout": "ulid"}, "Snowflake"),
        (["mysql", "day", "2026-03-01", "2026-02-01"], {}, "before the end"),
        (["mysql", "day", "2026-01-01", "9000-01-01"], {}, "limit of 8190"),
        (["mysql", "year", "2020-01-01", "2024-01-01"], {}, "layout's years"),
        (["mysql", "year", "2026-01-01", "2100-01-01"], {}, "outgrow a BIGINT"),
        (["mysql", "year", "2026-01-01", "2027-01-01"], {"layout": "seata"}, "above time"),
        (["postgresql", "day", "2026-02-01", "2026-03-01"], {"table": "t" * 55}, "cut it short"),
    ],
)
def test_the_command_names_what_it_cannot_write(partitions, arguments, options, cause):
    assert cause in partitions(*arguments, **options, status=2)
