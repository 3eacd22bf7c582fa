"""A cost that has no target: the speed of the PostgreSQL column default."""

import re
import subprocess
import sys
from collections.abc import Iterator
from statistics import median

import launch
from harness import servers
from harness.servers.postgres import postgres_program

HEADINGS = ["cost", "snowmint", "beside"]
CLIENTS, SECONDS, ROUNDS = 8, 1, 5
# A function in the style of Instagram's, which can repeat an ID.
PEER = """
CREATE SEQUENCE peer_count;
CREATE FUNCTION peer_next() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  count bigint;
  now_ms bigint;
BEGIN
  count := nextval('peer_count') % 4096;
  now_ms := floor(date_part('epoch', clock_timestamp()) * 1000);
  RETURN (now_ms - 1767225600000) << 22 | (1 << 12) | count;
END $$;
"""


def rows_a_second(server, function, rows):
    # With no key and no wait for the disk, the function is as large a part of an insert as it can be.
    server.sql(f"DROP TABLE IF EXISTS orders; CREATE TABLE orders (id bigint NOT NULL DEFAULT {function}())")
    values = "DEFAULT VALUES" if rows == 1 else f"SELECT FROM generate_series(1, {rows})"
    flags = ["--no-vacuum", "--protocol=prepared", f"--client={CLIENTS}", f"--time={SECONDS}", "--file=-"]
    command = [postgres_program("pgbench"), *flags, server.url]
    report = subprocess.check_output(command, input=f"INSERT INTO orders {values}", text=True)
    return float(re.search(r"tps = ([\d.]+)", report)[1]) * rows


def lines() -> Iterator[list[str]]:
    script = [sys.executable, "-m", "snowmint", "sql", "postgresql", "--layout=standard", "--field=worker=1"]
    with servers.running("postgres") as server:
        server.administer(f"ALTER ROLE {server.user} SET synchronous_commit = off")
        server.sql(launch.output(script) + PEER)
        for inserts, rows in [("single rows", 1), ("1,000 rows an insert", 1000)]:
            rounds = [
                [rows_a_second(server, name, rows) for name in ("snowmint_next", "peer_next")] for _ in range(ROUNDS)
            ]
            ours, theirs = (f"{median(rates):,.0f} rows/s" for rates in zip(*rounds, strict=True))
            yield [f"PostgreSQL column default, {inserts}", ours, f"{theirs} in Instagram's style"]
