"""The SQL that reads IDs, on the engines that start quickly. tests/engines has ClickHouse and Spark."""

import psycopg
import pytest
from snowmint import Layout, SnowmintError
from sql import databases

pytest.register_assert_rewrite("sql.reading")

from sql.reading import *  # noqa: E402, F403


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
        (["duckdb", "--layout", "time:41,a:5,A:5;tick=1ms;epoch=0ms"], "one name"),
        (["postgresql", "--layout", "time:41,next:5,sequence:5;tick=1ms;epoch=0ms", "--field", "next=1"], "one name"),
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


def test_a_layout_with_a_field_above_time_has_no_floor():
    with pytest.raises(SnowmintError, match="stands above time"):
        Layout("seata").sql("created", "duckdb", part="floor")
