"""Each engine behind one small interface, so that the same checks run on all of them."""

import sqlite3
from datetime import UTC, datetime, timedelta

import duckdb

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Database:
    """A subclass gives `dialect` and `run`, which returns the rows of one statement."""

    signed = "BIGINT"
    unsigned = None
    text = "TEXT"
    uuid = None
    binary = "BLOB"
    has_functions = True
    # The finest time that it reads, and the years that it holds.
    resolution_us = 1
    years = (1, 9999)

    def quote(self, name):
        return '"' + name.replace('"', '""') + '"'

    def install(self, script):
        self.run(script)

    def fill(self, column, kind, literals):
        """Makes the table `samples`, which has each of these values and its `place`."""
        self.run("DROP TABLE IF EXISTS samples")
        self.run(f"CREATE TABLE samples (place INTEGER, {self.quote(column)} {kind})")
        self.run("INSERT INTO samples VALUES " + ", ".join(f"({at}, {value})" for at, value in enumerate(literals)))

    def select(self, expressions, column, kind, literals):
        """The expressions on each of these values, as a table's column. Every result is text or None."""
        self.fill(column, kind, literals)
        return self._texts(f"SELECT place, {', '.join(expressions)} FROM samples ORDER BY place")

    def _texts(self, query):
        return [[None if cell in (None, "") else str(cell) for cell in row[1:]] for row in self.run(query)]

    def time_literal(self, time):
        return f"'{time.isoformat(' ', 'microseconds')}'"

    def bytes_literal(self, raw):
        return f"X'{raw.hex()}'"

    def unix_us(self, text):
        """The instant that `show_time` gave."""
        return int(text)


class _Printed(Database):
    """An engine whose times come back as text, in UTC."""

    def time_literal(self, time):
        return f"'{time.replace(tzinfo=None).isoformat(' ', 'microseconds')}'"

    def show_time(self, expression):
        return expression

    def unix_us(self, text):
        return (datetime.fromisoformat(text).replace(tzinfo=UTC) - EPOCH) // timedelta(microseconds=1)

    def quote(self, name):
        return "`" + name.replace("`", "``") + "`"


class Postgres(Database):
    dialect, time, uuid, binary = "postgresql", "timestamptz", "uuid", "bytea"

    def __init__(self, connection):
        self.connection = connection
        # No result may depend on the session's zone.
        self.run("SET TIME ZONE 'America/New_York'")

    def run(self, statement):
        cursor = self.connection.execute(statement)
        return cursor.fetchall() if cursor.description else []

    def bytes_literal(self, raw):
        return f"decode('{raw.hex()}', 'hex')"

    def show_time(self, expression):
        return f"CAST(extract(epoch FROM {expression}) * 1000000 AS bigint)"


class MySql(_Printed):
    dialect, time, unsigned, binary = "mysql", "DATETIME(6)", "BIGINT UNSIGNED", "BINARY({length})"

    def __init__(self, server):
        self.server = server

    def run(self, statement):
        lines = self.server.sql(f"SET NAMES utf8mb4; SET time_zone = '-05:00'; {statement}").splitlines()
        return [[None if cell == "NULL" else cell for cell in line.split("\t")] for line in lines]


class Sqlite(_Printed):
    dialect, time, has_functions, resolution_us = "sqlite", "TEXT", False, 1000

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")
        if sqlite3.sqlite_version_info < (3, 41):
            self.connection.create_function("unhex", 1, lambda digits: digits and bytes.fromhex(digits))

    def run(self, statement):
        return self.connection.execute(statement).fetchall()


class DuckDb(Database):
    dialect, time, unsigned, uuid = "duckdb", "TIMESTAMPTZ", "UBIGINT", "UUID"

    def __init__(self):
        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.run("SET TimeZone = 'America/New_York'")

    def run(self, statement):
        return self.connection.execute(statement).fetchall()

    def bytes_literal(self, raw):
        return f"unhex('{raw.hex()}')"

    def show_time(self, expression):
        return f"epoch_us({expression})"


class ClickHouse(_Printed):
    dialect, time, uuid, years = "clickhouse", "DateTime64(6, 'UTC')", "UUID", (1900, 2299)
    signed, unsigned, text, binary = "Int64", "UInt64", "String", "FixedString({length})"
    bytes_literal = DuckDb.bytes_literal

    def __init__(self, session):
        self.session = session

    def quote(self, name):
        return super().quote(name.replace("\\", "\\\\"))

    def run(self, statement):
        lines = self.session.query(statement, "TSV").bytes().decode().splitlines()
        return [[None if cell == "\\N" else cell for cell in line.split("\t")] for line in lines]

    def fill(self, column, kind, literals):
        self.run(
            f"CREATE OR REPLACE TABLE samples (place Int32, {self.quote(column)} Nullable({kind})) ENGINE = Memory"
        )
        self.run("INSERT INTO samples VALUES " + ", ".join(f"({at}, {value})" for at, value in enumerate(literals)))


class Spark(Database):
    dialect, time, text, binary, has_functions = "spark", "TIMESTAMP", "STRING", "BINARY", False
    quote = _Printed.quote

    def __init__(self, session):
        self.session = session

    def run(self, statement):
        return self.session.sql(statement).collect()

    def fill(self, column, kind, literals):
        rows = ", ".join(f"({at}, CAST({value} AS {kind}))" for at, value in enumerate(literals))
        # The hint keeps Spark from working the rows out while it plans, so they go through its generated code.
        table = f"SELECT /*+ REPARTITION(1) */ * FROM VALUES {rows} AS samples(place, {self.quote(column)})"
        self.run(f"CREATE OR REPLACE TEMPORARY VIEW samples AS {table}")

    def show_time(self, expression):
        return f"unix_micros({expression})"
