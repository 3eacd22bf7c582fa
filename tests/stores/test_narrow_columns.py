"""Tables whose columns are too narrow. A value is stored whole or not at all, whatever the server's `sql_mode`."""

import contextlib

import pytest
from harness import children
from harness.fleet import command_line, on_stores

MYSQL = ["mysql", "oracle_mysql"]
INT_MAX = 2**31 - 1
SEGMENTS = """
CREATE TABLE leaf_alloc (
    biz_tag varchar(16) PRIMARY KEY, max_id int NOT NULL, step smallint NOT NULL, update_time timestamp {more}
)
"""


@contextlib.contextmanager
def only_table(server, definition, sql_mode=""):
    server.wipe()
    server.sql(definition)
    if server.family == "mysql":
        server.sql(f"SET GLOBAL sql_mode = '{sql_mode}'")
    try:
        yield
    finally:
        server.wipe()
        if server.family == "mysql":
            server.sql("SET GLOBAL sql_mode = DEFAULT")


@on_stores([*MYSQL, "postgres"], sql_mode=["", "STRICT_TRANS_TABLES"])
def test_the_integers_end_where_the_column_does(fleet, sql_mode):
    with only_table(fleet.server, SEGMENTS.format(more="").replace("smallint", "int"), sql_mode):
        fleet.create_tag(start=INT_MAX - 25, step=10)
        holder = fleet.segments("python")
        refusal = holder.refusal(100)
        assert refusal.code == "sequence_exhausted"
        assert "bigint" in refusal.message
        assert holder.ids.tolist() == list(range(INT_MAX - 25, INT_MAX))
        latecomer = fleet.segments("python")
        assert latecomer.refusal().code == "sequence_exhausted"
        # Its thread may try once more, and would then get the next range.
        latecomer.kill()

        widen = "MODIFY max_id bigint" if fleet.server.family == "mysql" else "ALTER max_id TYPE bigint"
        fleet.server.sql(f"ALTER TABLE leaf_alloc {widen}")
        # PostgreSQL writes the table anew, as it does when it loads a dump.
        skipped = int(fleet.server.family == "postgres")
        children.run(command_line("segments", "advance", fleet.server.url, fleet.name, "--by", skipped))
        assert holder.take(2).tolist() == [INT_MAX + skipped, INT_MAX + skipped + 1]


@on_stores([*MYSQL, "postgres"])
def test_a_tag_whose_start_step_or_name_does_not_fit_is_not_made(fleet):
    with only_table(fleet.server, SEGMENTS.format(more="")):
        for row in ({"start": INT_MAX + 1}, {"step": 100_000}):
            with pytest.raises(AssertionError, match="wider"):
                fleet.create_tag(**row)
        fleet.name = "x" * 17
        with pytest.raises(AssertionError, match="too long"):
            fleet.create_tag()
        assert fleet.server.sql("SELECT count(*) FROM leaf_alloc") == "0"


@on_stores(MYSQL)
def test_a_lease_record_is_not_cut_short(fleet):
    columns = "namespace varbinary(64), name varbinary(32), value varbinary(4), PRIMARY KEY (namespace, name)"
    with only_table(fleet.server, f"CREATE TABLE snowmint_leases ({columns})"):
        with pytest.raises(AssertionError, match="wider"):
            fleet.init()
        assert fleet.server.sql("SELECT count(*) FROM snowmint_leases") == "0"


@on_stores(MYSQL)
def test_a_lenient_server_may_still_fill_in_a_column_that_has_no_default(fleet):
    with only_table(fleet.server, SEGMENTS.format(more=", description varchar(256) NOT NULL")):
        with pytest.raises(AssertionError, match="wider"):
            fleet.create_tag(start=INT_MAX + 1)
        fleet.create_tag(start=7)
        assert fleet.segments("python").take(2).tolist() == [7, 8]
