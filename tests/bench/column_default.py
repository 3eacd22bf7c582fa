"""`snowmint_next()` on PostgreSQL, beside a function in the style of Instagram's, which can repeat an ID."""

import re
import subprocess
from statistics import median

import launch
from figures import Figure, Row
from harness import servers
from harness.servers.postgres import postgres_program

CLIENTS, SECONDS, ROUNDS = 8, 2, 5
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


def measure():
    script = [launch.BINARY, "sql", "postgresql", "--layout=standard", "--field=worker=1"]
    with servers.running("postgres") as server:
        server.administer(f"ALTER ROLE {server.user} SET synchronous_commit = off")
        server.sql(subprocess.check_output(script, text=True) + PEER)
        for detail, rows, target in [("single rows", 1, 0.85), ("1,000 rows each", 1000, 0.4)]:
            rounds = [
                [rows_a_second(server, name, rows) for name in ("snowmint_next", "peer_next")] for _ in range(ROUNDS)
            ]
            ours, theirs = map(median, zip(*rounds, strict=True))
            rates, ratio = [f"{rate:,.0f}/s" for rate in (ours, theirs)], ours / theirs
            yield Figure(rates[0], "Instagram's style", rates[1], ratio, f"≥ {target}x", ratio >= target, detail=detail)


ROWS = [Row("PostgreSQL column default", lambda: list(measure()))]
